import {
  accessSync,
  chmodSync,
  constants,
  existsSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { type ErrorCode, TabtetherError } from '../../../shared/errors.js';

const REASONS: Record<string, string> = {
  ENOENT: 'its folder does not exist',
  ENOTDIR: 'its folder does not exist',
  EACCES: 'permission is denied',
  ENOSPC: 'the disk is full',
};

/** Writes beside the target and renames, so that a reader sees the old file or the whole new one. */
function replace(path: string, text: string | undefined): void {
  const existing = statSync(path, { throwIfNoEntry: false });
  if (existing?.isDirectory() || path === '' || path.endsWith('/')) throw new Error('it names a folder');
  if (existing) accessSync(path, constants.W_OK);
  // Renaming over a device or a named pipe would destroy it.
  if (existing && !existing.isFile()) {
    if (text !== undefined) writeFileSync(path, text);
    return;
  }
  const target = existing ? realpathSync(path) : path;
  const temporary = join(dirname(target), `.tabtether-${crypto.randomUUID()}.tmp`);
  try {
    writeFileSync(temporary, text ?? '', { flag: 'wx', flush: true, mode: existing?.mode });
    if (existing) chmodSync(temporary, existing.mode);
    if (text !== undefined) renameSync(temporary, target);
  } finally {
    rmSync(temporary, { force: true });
  }
}

function cannotWrite(path: string, error: unknown, code: ErrorCode, fix?: string): TabtetherError {
  const { code: cause = '', message } = error as NodeJS.ErrnoException;
  return new TabtetherError(code, `${path} cannot be written: ${REASONS[cause] ?? message}.`, { fix });
}

function replaceOrExplain(path: string, text: string | undefined, code: ErrorCode, fix?: string): void {
  try {
    replace(path, text);
  } catch (error) {
    throw cannotWrite(path, error, code, fix);
  }
}

/** Tries every step but the last, so that a bad path is found before anything is sent. */
export function checkOutputFile(path: string): void {
  replaceOrExplain(path, undefined, 'invalid_request', 'Choose another path.');
}

export function writeOutputFile(path: string, text: string): void {
  replaceOrExplain(path, text, 'output_unwritable');
}

/** It must be a folder that can be written, or one that can be made. */
export function checkOutputFolder(path: string): void {
  try {
    let existing = resolve(path);
    while (!existsSync(existing)) existing = dirname(existing);
    if (!statSync(existing).isDirectory()) throw new Error(`${existing} is a file`);
    accessSync(existing, constants.W_OK);
  } catch (error) {
    throw cannotWrite(path, error, 'invalid_request', 'Choose another folder.');
  }
}
