import { TabtetherError } from '../../../shared/errors.js';
import { type CodeBlock, codeBlocksIn } from './code-blocks.js';

/** `code:python` takes only blocks in that language. `:last` or `:all` at the end chooses among several. */
export type Extract = 'json' | 'code' | `code:${string}`;

const hasText = ({ text }: CodeBlock): boolean => text.trim() !== '';

function isJson(text: string): boolean {
  try {
    JSON.parse(text);
    return true;
  } catch {
    return false;
  }
}

/** A list counts only on lines of its own, since `[1]` in a sentence is a citation. */
function jsonInProse(markdown: string): string[] {
  const start = markdown.search(/\{|^[ \t]*\[/m);
  const end = markdown.lastIndexOf(markdown[start] === '{' ? '}' : ']');
  const isOwnLine = markdown[start] === '{' || /^[ \t]*(\n|$)/.test(markdown.slice(end + 1));
  return start >= 0 && isOwnLine ? [markdown.slice(start, end + 1)] : [];
}

function extractJson(markdown: string): string {
  if (isJson(markdown)) return markdown.trim();
  const blocks = codeBlocksIn(markdown).filter(hasText);
  const labelled = blocks.filter(({ language }) => language === 'json');
  const fenced = (labelled.length > 0 ? labelled : blocks.filter(({ language }) => !language)).map(({ text }) => text);
  const candidates = new Set((blocks.length > 0 ? fenced : jsonInProse(markdown)).map((text) => text.trim()));
  // A broken block that says it is JSON may be the one that was meant.
  const [only, ...others] = [...candidates].filter((text) => labelled.length > 0 || isJson(text));
  if (others.length > 0) throw new TabtetherError('extract_failed', `The answer has ${others.length + 1} JSON blocks.`);
  if (only === undefined || !isJson(only))
    throw new TabtetherError('extract_failed', 'The answer holds no valid JSON.');
  return only;
}

function refuse(cause: string, choices: string): never {
  throw new TabtetherError('extract_failed', cause, {
    fix: `Run \`tabtether wait KEY --extract\` with ${choices}. Without --extract, it gives the whole answer.`,
  });
}

function extractCode(markdown: string, selector: string): string {
  const [, wanted = '', which] = /^(.*?)(?:(?:^|:)(last|all))?$/.exec(selector) ?? [];
  const all = codeBlocksIn(markdown).filter((block) => hasText(block) || block.isDoubtful);
  if (all.length === 0) throw new TabtetherError('extract_failed', 'The answer has no code block.');
  const matching = all.filter(({ language }) => !wanted || language === wanted);
  const chosen = which === 'last' ? matching.slice(-1) : matching;
  if (chosen.some(({ isDoubtful }) => isDoubtful))
    throw new TabtetherError('extract_failed', "The answer's fences do not show where its code block ends.");
  const texts = chosen.map(({ text }) => text);
  if (texts.length > 0 && which === 'all') return texts.join('\n\n');
  const [only, ...others] = new Set(texts);
  if (only !== undefined && others.length === 0) return only;

  const languages = [...new Set(all.map(({ language }) => language || 'no named language'))];
  if (only === undefined) refuse(`The answer has code only in ${languages.join(', ')}.`, 'code:LANGUAGE');
  const kind = wanted ? `code:${wanted}` : 'code';
  const byLanguage = !wanted && languages.length > 1 ? 'code:LANGUAGE, ' : '';
  refuse(
    `The answer has ${chosen.length} code blocks in ${wanted || languages.join(', ')}.`,
    `${byLanguage}${kind}:last or ${kind}:all`,
  );
}

/** That part of an answer as it was written, with a line end. It throws rather than guess among several. */
export function extractPart(markdown: string, part: Extract): string {
  return `${part === 'json' ? extractJson(markdown) : extractCode(markdown, part.slice('code:'.length).toLowerCase())}\n`;
}
