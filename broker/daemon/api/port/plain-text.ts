// Supervisors match an answer's lines as the page shows them, so an observation has no Markdown.

import { Lexer, type MarkedToken, type Token } from 'marked';
import type { Observation } from '../../../../shared/wire/page-reports.js';

/** Unmatched emphasis marks take quadratic time, so a longer paragraph is left as it is. */
const MAX_PARAGRAPH_LENGTH = 10_000;
const MAX_REMEMBERED_LENGTH = 2_000_000;
const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", nbsp: '\u00a0' };

class BoundedLexer extends Lexer {
  override inlineTokens(source: string, tokens: Token[] = []): Token[] {
    if (source.length <= MAX_PARAGRAPH_LENGTH) return super.inlineTokens(source, tokens);
    tokens.push({ type: 'text', raw: source, text: source });
    return tokens;
  }
}

function decode(text: string): string {
  return text.replace(/&(amp|lt|gt|quot|apos|nbsp|#\d{2,5}|#x[\da-f]{2,5});/g, (_, name: string) => {
    return ENTITIES[name] ?? String.fromCodePoint(Number(`0${name.slice(1)}`));
  });
}

const inline = (tokens: Token[]): string => tokens.map(textOf).join('');
const blocks = (tokens: Token[], gap: string): string => tokens.map(textOf).filter(Boolean).join(gap);

function textOf(given: Token): string {
  const token = given as MarkedToken;
  switch (token.type) {
    case 'space':
    case 'hr':
    case 'def':
    case 'checkbox':
      return '';
    case 'br':
      return '\n';
    case 'blockquote':
      return blocks(token.tokens, '\n\n');
    case 'list':
      return token.items.map((item) => blocks(item.tokens, '\n')).join('\n');
    case 'table':
      return [token.header, ...token.rows].map((row) => row.map((cell) => inline(cell.tokens)).join('\t')).join('\n');
    case 'html':
      // ChatGPT shows a tag as text.
      return token.raw.trimEnd();
    case 'del':
      return token.raw.startsWith('~~') ? inline(token.tokens) : `~${inline(token.tokens)}~`;
    case 'text':
      return token.tokens ? inline(token.tokens) : decode(token.raw);
    default:
      return 'tokens' in token && token.tokens ? inline(token.tokens) : token.text;
  }
}

export function plainText(markdown: string): string {
  try {
    return blocks(new BoundedLexer().lex(markdown), '\n\n');
  } catch (error) {
    // It is nested too deeply to parse.
    if (error instanceof RangeError) return markdown;
    throw error;
  }
}

/** The same answers are observed every second. */
const remembered = new Map<string, string>();
let rememberedLength = 0;

function rememberedText(markdown: string): string {
  const known = remembered.get(markdown);
  if (known !== undefined) return known;
  if (rememberedLength > MAX_REMEMBERED_LENGTH) {
    remembered.clear();
    rememberedLength = 0;
  }
  const text = plainText(markdown);
  remembered.set(markdown, text);
  rememberedLength += markdown.length;
  return text;
}

export function inPlainText(observation: Observation): Observation {
  return {
    ...observation,
    latestAssistantResponse: rememberedText(observation.latestAssistantResponse),
    assistantMessages: observation.assistantMessages?.map(rememberedText),
  };
}
