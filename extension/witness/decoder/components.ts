import { fields, text } from '../../json.js';
import { type Message, metadataOf, textOf } from './message.js';

const CODE =
  /^[ \t>*+\d.-]*(`{3,}|~{3,})[^`\n]*\n[\s\S]*?(?:^[ \t>]*\1[`~]*\s*?$|(?![\s\S]))|(`+)(?:.|\n(?!\n))*?\2|\\./gm;
// An opening tag alone proves little (`List<String>`), and Markdown carries inline HTML as it is.
const COMPONENT =
  /<\/(?!(?:[abiu]|em|strong|su[bp]|kbd)>)[a-z][\w.-]*>|<(?![bh]r\b)[a-z][\w.-]*(?:\s(?:=>|[^<>])*)?\/>|<(?:box|Cite|Entity|Link|CodeBlock|WritingBlock)\s+\w+=|\{(?:@body|#each|#if)\s/i;

/** The server's tag-free rendering, if the message holds components. It adds escapes, so plain text is better off without. */
export function fallbackOf(message: Message): string {
  const fallback = text(fields(metadataOf(message).model_dil_v2).fallbackMarkdown);
  const source = textOf(message);
  const isSame = fallback.replaceAll('\\', '') === source.replaceAll('\\', '');
  return fallback && !isSame && COMPONENT.test(source.replace(CODE, '')) ? fallback : '';
}
