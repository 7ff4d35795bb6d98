import { fstatSync, type Stats, statSync } from 'node:fs';
import { TabtetherError } from '../../../shared/errors.js';
import { MAX_FILE_BYTES } from '../../../shared/limits.js';

const input = () => import('../../client/files/read-input.js');

/** The prompt, from the argument, the file or standard input. */
export async function readPrompt(argument: string | undefined, file: string | undefined): Promise<string> {
  if (argument !== undefined && file !== undefined) {
    throw new TabtetherError('invalid_request', 'There is both a prompt and a --prompt-file.', {
      fix: 'Give one of them; --file attaches a file to a prompt. Put quotes around a glob.',
    });
  }
  if (argument !== undefined && argument !== '-') return argument;
  const path = argument ?? file ?? (process.stdin.isTTY ? undefined : '-');
  if (path !== undefined) return (await input()).readPromptFile(path);
  throw new TabtetherError('prompt_required', 'There is no prompt.', {
    fix: 'Give it as an argument, with --prompt-file, or on standard input.',
  });
}

export async function readAttachedInput(): Promise<Buffer> {
  const bytes = await (await input()).readUpTo('-', MAX_FILE_BYTES, 'Standard input');
  if (!bytes) throw new TabtetherError('file_too_large', 'Standard input is over the limit of 100 MB.');
  return bytes;
}

/** Reading an input that the parent shares, as in a shell's `while read` loop, would take the parent's lines. */
function isOursAlone({ ino }: Stats): boolean {
  try {
    return statSync(`/proc/${process.ppid}/fd/0`).ino !== ino;
  } catch {
    return false;
  }
}

/** Tells if something is piped in. `stop` ends the look, so an input that stays open holds nothing up. */
export function watchForInput(onInput: () => void): { stop(): void } {
  const stats = fstatSync(0);
  const isPiped = stats.isFIFO() || ((stats.isFile() || stats.isSocket()) && stats.size > 0);
  if (isPiped) onInput();
  if (isPiped || !stats.isSocket() || !isOursAlone(stats)) return { stop: () => undefined };
  // Programs that start us give a socket whether or not they write to it. Only bytes tell.
  process.stdin.once('data', onInput).on('error', () => undefined);
  return { stop: () => void process.stdin.destroy() };
}
