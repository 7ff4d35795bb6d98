import { fields, text } from '../../../json.js';
import { type Findings, link } from '../findings.js';
import { type Message, metadataOf, textOf } from '../message.js';
import { attributesOf, headersOf } from './blocks.js';
import type { Citations } from './citations.js';
import { fenced, replaceOutsideCode, withoutCode } from './code.js';

// An opening tag alone proves little (`List<String>`), and Markdown carries inline HTML as it is.
const COMPONENT =
  /<\/(?!(?:[abiu]|em|strong|su[bp]|kbd)>)([a-z][\w.-]*)>|<(?![bh]r\b)([a-z][\w.-]*)(?:\s(?:=>|[^<>])*)?\/>|<(box|Cite|Entity|Link|CodeBlock|WritingBlock)\s+\w+=|\{(@body|#each|#if)\s/gi;
const TAG = String.raw`((?:\s(?:"[^"\n]*"|[^<>"])*?)?)`;
/** The components that are text and nothing more. A writing block's two tags are taken singly: it holds others. */
const TEXT_COMPONENT = new RegExp(
  String.raw`<(Cite|Entity|Link|CodeBlock|escape)${TAG}(?:/>|>((?:(?!<\1[\s>])[\s\S])*?)</\1>)|<WritingBlock${TAG}(?<!/)>\n?|\n?</WritingBlock>`,
  'g',
);

const componentsIn = (source: string): string[] =>
  [...withoutCode(source).matchAll(COMPONENT)].map((match) => text(match.slice(1).find(Boolean)));

/** Undefined where the Markdown would not say all that the component does. */
function markdownOf(match: RegExpMatchArray, citations: Citations): string | undefined {
  const { 1: name, 2: tag = '', 3: inner = '', 4: blockTag, index = 0, input = '' } = match;
  const attributes = attributesOf(blockTag ?? tag);
  const body = inner.replace(/<\/?escape>/g, '');
  if (!name) return headersOf(attributes);
  if (name === 'escape') return inner.replace(/[<{]/g, '\\$&');
  if (name === 'Entity') return body || attributes.get('value');
  if (name === 'Link') return link({ url: attributes.get('url'), title: body || attributes.get('title') }) || undefined;
  if (name === 'Cite') {
    const refs = tag.match(/turn\d+[a-z_]+\d+/g) ?? [];
    const links = refs.every((ref) => citations.knows(ref)) && citations.linksTo(refs);
    return links ? (input[index - 1] === '!' ? ' ' : '') + body + links : undefined;
  }
  // Code in braces is an expression, which is never run.
  if (!body.trim() || /^\s*\{\s*(`|"(?:\\.|[^"\\])*"\s*\}|[\w.]+\s*\})/.test(body)) return undefined;
  const apart = (neighbour = '\n'): string => (neighbour === '\n' ? '' : '\n');
  const block = fenced(body.replace(/^\n/, ''), attributes.get('language') ?? '');
  return apart(input[index - 1]) + block + apart(input[index + match[0].length]);
}

/**
 * A message's text with its components as Markdown. Where one has no such form it is the server's tag-free rendering,
 * which adds escapes and drops content, and `isFaithful` is false.
 */
export function withoutComponents(message: Message, citations: Citations, findings: Findings) {
  const source = textOf(message);
  const { model_dil_v2 } = metadataOf(message);
  const fallback = text(fields(model_dil_v2).fallbackMarkdown);
  const isLiteral = !model_dil_v2 || fallback.replaceAll('\\', '') === source.replaceAll('\\', '');
  if (isLiteral || componentsIn(source).length === 0) return { markdown: source, isFaithful: true };
  const markdown = replaceOutsideCode(source, TEXT_COMPONENT, (match) => markdownOf(match, citations) ?? match[0]);
  const left = componentsIn(markdown);
  if (left.length === 0) return { markdown, isFaithful: true };
  if (fallback) findings.lack("The answer has components, and this is ChatGPT's plain rendering.");
  for (const name of left) findings.unread('component', name);
  return { markdown: fallback || markdown, isFaithful: false };
}
