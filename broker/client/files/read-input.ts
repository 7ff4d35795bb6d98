import { createReadStream } from 'node:fs';
import { type ErrorCode, TabtetherError } from '../../../shared/errors.js';
import { MAX_PROMPT_BYTES } from '../../../shared/limits.js';
import { cannotRead } from './refusals.js';

/** A file, or standard input for `-`. Undefined as soon as the limit is passed, so an endless source is refused too. */
export async function readUpTo(path: string, limit: number, name: string): Promise<Buffer | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > limit) return undefined;
    }
  } catch (error) {
    throw cannotRead(name, error);
  }
  return Buffer.concat(chunks);
}

export async function readPromptFile(path: string): Promise<string> {
  const name = path === '-' ? 'Standard input' : `The prompt file ${path}`;
  const refusal = (code: ErrorCode, why: string) => new TabtetherError(code, `${name} ${why}.`);
  // UTF-16 takes two bytes for a letter, and two for its byte-order mark.
  const bytes = await readUpTo(path, 2 * MAX_PROMPT_BYTES + 2, name);
  if (!bytes) throw refusal('prompt_too_large', 'is over the limit of 4 MB for a prompt');
  const { decodeText } = await import('../../decode-text.js');
  try {
    return decodeText(bytes);
  } catch {
    throw refusal('prompt_invalid', 'is not UTF-8 text, nor UTF-16 with a byte-order mark');
  }
}
