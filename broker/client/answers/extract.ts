import { lexer, type Tokens, walkTokens } from 'marked';
import { TabtetherError } from '../../../shared/errors.js';

/** `code:python` takes only the blocks in that language. */
export type Extract = 'json' | 'code' | `code:${string}`;

interface Block {
  language: string;
  text: string;
}

function codeBlocksIn(markdown: string): Block[] {
  const blocks: Block[] = [];
  walkTokens(lexer(markdown), (token) => {
    if (token.type !== 'code') return;
    const { lang = '', text, codeBlockStyle } = token as Tokens.Code;
    if (codeBlockStyle !== 'indented' && text.trim())
      blocks.push({ language: lang.replace(/\s.*/, '').toLowerCase(), text });
  });
  return blocks;
}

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
  const blocks = codeBlocksIn(markdown);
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

function extractCode(markdown: string, wanted: string): string {
  const all = codeBlocksIn(markdown);
  const blocks = all.filter(({ language }) => !wanted || language === wanted);
  const languages = [...new Set(all.map(({ language }) => language))];
  if (blocks.length > 0 && (wanted || languages.length === 1)) return blocks.map(({ text }) => text).join('\n\n');
  if (all.length === 0) throw new TabtetherError('extract_failed', 'The answer has no code block.');
  const names = languages.map((language) => language || 'no named language').join(', ');
  throw new TabtetherError('extract_failed', `The answer has code in ${names}.`, {
    fix: 'Choose one with `tabtether wait KEY --extract code:LANGUAGE`. Without --extract, it gives the whole answer.',
  });
}

/** That part of an answer as it was written, with a line end. It throws rather than guess among several. */
export function extractPart(markdown: string, part: Extract): string {
  return `${part === 'json' ? extractJson(markdown) : extractCode(markdown, part.slice('code:'.length).toLowerCase())}\n`;
}
