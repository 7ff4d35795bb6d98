// Standard input beside a prompt. A program that starts us often leaves it open and never writes to it.
import { fstatSync, lstatSync, readdirSync, readFileSync, readlinkSync, type Stats } from 'node:fs';
import { TabtetherError } from '../../../shared/errors.js';
import { MAX_FILE_BYTES } from '../../../shared/limits.js';
import { EXIT } from './exit-codes.js';
import type { Output } from './terminal/output.js';
import { note } from './views/turn.js';

/** A program that has input for us writes it as it starts us. */
const SILENCE_MS = 2000;
const OWNER_MAY_WRITE = 0o200;

/** Only Linux has /proc, and it hides the processes of other users. */
function fromProc<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const procNumber = (path: string, field: string): number =>
  Number(fromProc(() => new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(readFileSync(path, 'utf8'))?.[1]) ?? 0);

/** In a shell's pipeline the writer is a sibling process. An ancestor that holds the writing end may only have left it open. */
function isWrittenByAncestor({ ino }: Stats): boolean {
  const isWritingEnd = (link: string) =>
    fromProc(() => readlinkSync(link) === `pipe:[${ino}]` && (lstatSync(link).mode & OWNER_MAY_WRITE) !== 0);
  for (let pid = process.ppid; pid > 0; pid = procNumber(`/proc/${pid}/status`, 'PPid')) {
    const folder = `/proc/${pid}/fd`;
    if (fromProc(() => readdirSync(folder))?.some((name) => isWritingEnd(`${folder}/${name}`))) return true;
  }
  return false;
}

/** Says so when `reading` takes a while, so that an input which stays open never holds the command without a word. */
export async function tellIfSlow<Value>(output: Output, reading: Promise<Value>, advice = ''): Promise<Value> {
  const timer = setTimeout(() => output.say(note(`Waiting for standard input to end.${advice}`)), SILENCE_MS);
  return reading.finally(() => clearTimeout(timer));
}

export async function readWholeInput(): Promise<Buffer> {
  const { readUpTo } = await import('../../client/files/read-input.js');
  const bytes = await readUpTo('-', MAX_FILE_BYTES, 'Standard input');
  if (!bytes) throw new TabtetherError('file_too_large', 'Standard input is over the limit of 100 MB.');
  return bytes;
}

/** Whether standard input has neither a byte nor its end within this time. It consumes nothing. */
function staysSilent(forMs: number | undefined): Promise<boolean> {
  return new Promise((resolve) => {
    const settle = (isSilent: boolean): void => {
      clearTimeout(timer);
      process.stdin.off('readable', hear).off('error', hear);
      resolve(isSilent);
    };
    const hear = (): void => settle(false);
    const timer = forMs === undefined ? undefined : setTimeout(settle, forMs, true);
    process.stdin.on('readable', hear).on('error', hear);
  });
}

/** Bytes that come after all were meant for the prompt, so the command must not end as if they had gone. */
function goOnWithout(output: Output): undefined {
  output.say(note('Standard input is open but silent, so it is not sent. --file - waits for it; --no-stdin skips it.'));
  process.stdin.on('error', () => undefined).unref();
  process.stdin.once('data', () => {
    output.say(note('Standard input came too late, and is not in the prompt. --file - waits for it.'));
    process.once('exit', () => {
      process.exitCode ||= EXIT.lossy;
    });
  });
}

/** In `while read line; do …; done < list`, the rest of the list is the shell's, and no part of the prompt. */
async function readRedirectedFile({ size }: Stats): Promise<Buffer | undefined> {
  if (procNumber('/proc/self/fdinfo/0', 'pos') > 0) return undefined;
  const bytes = await readWholeInput();
  if (bytes.length === 0 || bytes.length >= size) return bytes;
  throw new TabtetherError('invalid_request', 'Standard input is a file of which another command has read a part.', {
    fix: 'Give --no-stdin to leave it alone, or --file - to send the rest.',
  });
}

async function readPipe(output: Output, stats: Stats, timeoutMs: number | undefined): Promise<Buffer | undefined> {
  // Node and its kin give a child a socket, whether or not they have input for it.
  const mayBeLeftOpen = stats.isSocket() || isWrittenByAncestor(stats);
  if (mayBeLeftOpen && (await staysSilent(SILENCE_MS))) return goOnWithout(output);
  const read = async (): Promise<Buffer> => {
    if (mayBeLeftOpen || !(await staysSilent(timeoutMs && Math.min(Math.max(timeoutMs, SILENCE_MS), 2 ** 31 - 1)))) {
      return readWholeInput();
    }
    process.stdin.destroy();
    throw new TabtetherError(
      'invalid_request',
      'Standard input stayed silent until the timeout, so nothing is queued.',
      {
        fix: 'Give --no-stdin to ask without it, or --file - to wait for it.',
      },
    );
  };
  return tellIfSlow(output, read(), ' --no-stdin asks without it.');
}

/** What is piped or redirected in, if anything is. A shell's pipeline is waited for, however slow it is. */
export async function readPipedInput(output: Output, timeoutMs?: number): Promise<Buffer | undefined> {
  const stats = fstatSync(0);
  if (stats.isCharacterDevice() || stats.isDirectory()) return undefined;
  const bytes = await (stats.isFile() ? readRedirectedFile(stats) : readPipe(output, stats, timeoutMs));
  if (bytes?.some((byte) => !' \t\r\n'.includes(String.fromCharCode(byte)))) return bytes;
  if (bytes && !stats.isSocket()) output.say(note('Standard input is empty, so the prompt goes without it.'));
  return undefined;
}
