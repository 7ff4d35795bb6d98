import { createHash } from 'node:crypto';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { tokensInBytes } from '../../../shared/tokens.js';

/** The tokenizer is slow on a very long word, so it gets the text in pieces. Each cut adds a token at most. */
const PIECE_LENGTH = 2000;
/** Far beyond any limit, where an exact figure is not worth its seconds. */
const MOST_COUNTED = 4_000_000;
/** The rows of a batch often share their files. */
const known = new Map<string, number>();
const MOST_KNOWN = 200;

/** With the tokenizer of ChatGPT's models. Loading this file takes a third of a second, so import it late. */
export function tokensIn(text: string): number {
  if (text.length > MOST_COUNTED) return tokensInBytes(Buffer.byteLength(text));
  const name = createHash('sha1').update(text).digest('base64');
  let tokens = known.get(name) ?? 0;
  if (known.has(name)) return tokens;
  for (let at = 0; at < text.length; at += PIECE_LENGTH) {
    // Without this option, a file that quotes a special token would throw.
    tokens += countTokens(text.slice(at, at + PIECE_LENGTH), { disallowedSpecial: new Set() });
  }
  if (known.size >= MOST_KNOWN) known.clear();
  known.set(name, tokens);
  return tokens;
}
