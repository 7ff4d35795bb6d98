import { createReadStream } from 'node:fs';
import type { Readable } from 'node:stream';
import { TabtetherError } from '../../../shared/errors.js';
import { MAX_PROMPT_BYTES } from '../../../shared/limits.js';
import { cannotRead } from '../../client/files/refusals.js';

const BYTE_ORDER_MARK_BYTES = 3;

/** Stops reading as soon as the limit is passed, so an endless source is refused too. */
async function readText(source: Readable, name: string): Promise<string> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of source as AsyncIterable<Buffer>) {
      chunks.push(chunk);
      size += chunk.length;
      if (size > MAX_PROMPT_BYTES + BYTE_ORDER_MARK_BYTES) break;
    }
  } catch (error) {
    throw cannotRead(name, error);
  }
  if (size > MAX_PROMPT_BYTES + BYTE_ORDER_MARK_BYTES) {
    throw new TabtetherError('prompt_too_large', `${name} is over the limit of 4 MB for a prompt.`);
  }
  try {
    return new TextDecoder('utf-8', { fatal: true }).decode(Buffer.concat(chunks));
  } catch {
    throw new TabtetherError('prompt_invalid', `${name} is not UTF-8 text.`);
  }
}

/** The prompt, from the argument, the file or standard input. */
export async function readPrompt(argument: string | undefined, file: string | undefined): Promise<string> {
  if (argument !== undefined && file !== undefined) {
    throw new TabtetherError('invalid_request', 'There is both a prompt and a --prompt-file.', {
      fix: 'Give one of them; --file attaches a file to a prompt. Put quotes around a glob.',
    });
  }
  if (argument === '-' || file === '-') return readText(process.stdin, 'Standard input');
  if (argument !== undefined) return argument;
  if (file !== undefined) return readText(createReadStream(file), `The prompt file ${file}`);
  if (!process.stdin.isTTY) return readText(process.stdin, 'Standard input');
  throw new TabtetherError('prompt_required', 'There is no prompt.', {
    fix: 'Give it as an argument, with --prompt-file, or on standard input.',
  });
}
