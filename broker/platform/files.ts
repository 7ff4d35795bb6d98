import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  mkdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname } from 'node:path';

const BUSY_TRIES = 20;
const BUSY_PAUSE_MS = 100;

export const codeOf = (error: unknown): string => (error as NodeJS.ErrnoException).code ?? '';

export function blockFor(ms: number): void {
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

/** macOS refuses other programs a browser's profile with EPERM, which shows that there is one. */
export function isThere(path: string): boolean {
  try {
    statSync(path);
    return true;
  } catch (error) {
    return codeOf(error) === 'EPERM';
  }
}

export function holds(path: string, content: string | Buffer): boolean {
  return existsSync(path) && readFileSync(path).equals(Buffer.from(content));
}

/** Has `write` make the file under another name, and then puts it in place in one step. */
export function replaceFile(path: string, write: (draft: string) => void): void {
  mkdirSync(dirname(path), { recursive: true });
  const draft = `${path}.${process.pid}.tmp`;
  try {
    write(draft);
    for (let tries = 1; ; tries++) {
      try {
        renameSync(draft, path);
        return;
      } catch (error) {
        // Windows refuses for as long as a browser or a virus scanner has the file open.
        if (!['EBUSY', 'EPERM'].includes(codeOf(error)) || tries === BUSY_TRIES) throw error;
        blockFor(BUSY_PAUSE_MS);
      }
    }
  } finally {
    rmSync(draft, { force: true });
  }
}

/** A browser may read the file at any moment, so it is replaced in one step, and only if it differs. */
export function putFile(path: string, content: string | Buffer, mode = 0o644): void {
  if (holds(path, content)) chmodSync(path, mode);
  else replaceFile(path, (draft) => writeFileSync(draft, content, { mode }));
}

export function putJson(path: string, value: unknown, mode?: number): void {
  putFile(path, `${JSON.stringify(value, null, 2)}\n`, mode);
}

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** Nothing for a missing or damaged file: set-up writes either anew. */
export function readJson(path: string): unknown {
  return existsSync(path) ? parseJson(readFileSync(path, 'utf8')) : undefined;
}
