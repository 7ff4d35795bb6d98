import {
  accessSync,
  closeSync,
  constants,
  existsSync,
  fchmodSync,
  fsyncSync,
  openSync,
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

/** Written beside the target and then renamed, so that a reader sees the old file or the whole new one. */
class Draft {
  private readonly target: string;
  /** Absent for a device or a named pipe, which a rename would destroy. */
  private readonly temporary?: string;
  private descriptor?: number;

  constructor(path: string) {
    const existing = statSync(path, { throwIfNoEntry: false });
    if (existing?.isDirectory() || path === '' || path.endsWith('/')) throw new Error('it names a folder');
    if (existing) accessSync(path, constants.W_OK);
    this.target = existing?.isFile() ? realpathSync(path) : path;
    if (existing && !existing.isFile()) return;
    this.temporary = join(dirname(this.target), `.tabtether-${crypto.randomUUID()}.tmp`);
    this.descriptor = openSync(this.temporary, 'wx', existing?.mode);
    if (existing) fchmodSync(this.descriptor, existing.mode);
  }

  append(text: string): void {
    // Opening a named pipe waits for its reader, so it is left until there is something to write.
    this.descriptor ??= openSync(this.target, 'w');
    writeFileSync(this.descriptor, text);
  }

  publish(): void {
    if (this.temporary === undefined || this.descriptor === undefined) return;
    fsyncSync(this.descriptor);
    this.close();
    renameSync(this.temporary, this.target);
  }

  discard(): void {
    this.close();
    if (this.temporary !== undefined) rmSync(this.temporary, { force: true });
  }

  private close(): void {
    if (this.descriptor !== undefined) closeSync(this.descriptor);
    this.descriptor = undefined;
  }
}

function cannotWrite(path: string, error: unknown, code: ErrorCode, fix?: string): TabtetherError {
  const { code: cause = '', message } = error as NodeJS.ErrnoException;
  return new TabtetherError(code, `${path} cannot be written: ${REASONS[cause] ?? message}.`, { fix });
}

function writing<Value>(path: string, step: () => Value): Value {
  try {
    return step();
  } catch (error) {
    throw cannotWrite(path, error, 'output_unwritable');
  }
}

/** Tries every step but the last, so that a bad path is found before anything is sent. */
export function checkOutputFile(path: string): void {
  try {
    new Draft(path).discard();
  } catch (error) {
    throw cannotWrite(path, error, 'invalid_request', 'Choose another path.');
  }
}

export function writeOutputFile(path: string, text: string): void {
  const draft = writing(path, () => new Draft(path));
  try {
    writing(path, () => draft.append(text));
    writing(path, () => draft.publish());
  } finally {
    draft.discard();
  }
}

/** Holds one piece in memory at a time. If there is none, or `pieces` throws, the file is left as it was. */
export async function writeOutputPieces(path: string, pieces: AsyncIterable<string>): Promise<void> {
  const draft = writing(path, () => new Draft(path));
  let isEmpty = true;
  try {
    for await (const piece of pieces) {
      writing(path, () => draft.append(piece));
      isEmpty = false;
    }
    if (!isEmpty) writing(path, () => draft.publish());
  } finally {
    draft.discard();
  }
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
