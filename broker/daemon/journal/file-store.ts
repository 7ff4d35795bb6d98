import { randomUUID } from 'node:crypto';
import { createReadStream, statSync } from 'node:fs';
import { appendFile, mkdir, open, readdir, rename, rm, stat, utimes } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import { FILE_CHUNK_BYTES, MAX_FILE_BYTES } from '../../../shared/limits.js';
import type { Upload } from '../../../shared/wire/ask.js';
import type { Params } from '../../../shared/wire/methods.js';
import type { StoredFile } from '../../../shared/wire/provider/command-parts.js';
import { MADE_FOLDER, MadeFiles } from './made-files.js';
import type { TurnRecord } from './records.js';
import { type Bytes, writeDurably } from './write-durably.js';

/** A file is stored a moment before the turn that uses it is journaled. */
const UNCLAIMED_GRACE_MS = 10 * 60_000;

function checkSize(name: string, size: number): void {
  if (size === 0) throw new TabtetherError('file_empty', `${name} is empty.`);
  if (size > MAX_FILE_BYTES) throw new TabtetherError('file_too_large', `${name} is over the limit of 100 MB.`);
}

const cannotStore = (name: string, error: unknown): TabtetherError =>
  new TabtetherError('journal_write_failed', `${name} cannot be stored: ${(error as Error).message}.`);

async function* readSource(path: string): AsyncGenerator<Buffer> {
  if (!isAbsolute(path)) throw new TabtetherError('invalid_request', `The upload path ${path} is not absolute.`);
  try {
    const source = await stat(path);
    if (!source.isFile()) throw new TabtetherError('file_unreadable', `${path} is not a regular file.`);
    checkSize(path, source.size);
    yield* createReadStream(path, { end: MAX_FILE_BYTES, highWaterMark: FILE_CHUNK_BYTES });
  } catch (error) {
    if (error instanceof TabtetherError) throw error;
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT') throw new TabtetherError('file_missing', `${path} does not exist.`);
    throw new TabtetherError('file_unreadable', `${path} cannot be read (${code}).`);
  }
}

/** The bytes of uploads, by digest. A turn sends what its request held, however the file changes later. */
export class FileStore {
  readonly made: MadeFiles;
  private receiving: Promise<unknown> = Promise.resolve();

  constructor(private readonly dir: string) {
    this.made = new MadeFiles(dir);
  }

  async storeUpload(upload: Upload): Promise<StoredFile> {
    if ('sha256' in upload) {
      const { name, mimeType, sha256: digest } = upload;
      const size = await this.claim(digest);
      if (size) return { name, mimeType, size, digest };
      throw new TabtetherError('file_missing', `${name} has not been written to the broker.`, {
        fix: 'Repeat the call.',
      });
    }
    const bytes = 'path' in upload ? readSource(upload.path) : [Buffer.from(upload.base64, 'base64')];
    return this.store(upload.name, upload.mimeType, bytes);
  }

  /** Takes a piece of an upload, and gives the offset of the next. A piece at another offset is ignored. */
  receive(piece: Params<'file_write'>): Promise<number> {
    const received = this.receiving.then(() => this.append(piece));
    this.receiving = received.catch(() => undefined);
    return received;
  }

  private async append({ sha256, size, offset, base64 }: Params<'file_write'>): Promise<number> {
    checkSize('The upload', size);
    if ((await this.claim(sha256)) === size) return size;
    const part = join(this.dir, `${sha256}.part`);
    let received = (await stat(part).catch(() => undefined))?.size ?? 0;
    if (offset === received) {
      const bytes = Buffer.from(base64, 'base64');
      await mkdir(this.dir, { recursive: true, mode: 0o700 })
        .then(() => appendFile(part, bytes))
        .catch((error: unknown) => Promise.reject(cannotStore('The upload', error)));
      received += bytes.length;
    }
    if (received < size) return received;
    const { digest } = await this.store('The upload', '', createReadStream(part)).finally(() =>
      rm(part, { force: true }),
    );
    if (digest === sha256) return size;
    throw new TabtetherError('file_unreadable', 'The upload does not match its digest.', { fix: 'Repeat the call.' });
  }

  /** The size of a stored file. It counts as new again, so that no sweep takes it before its turn is journaled. */
  private async claim(digest: string): Promise<number | undefined> {
    const [path, now] = [join(this.dir, digest), new Date()];
    return utimes(path, now, now).then(
      async () => (await stat(path)).size,
      () => undefined,
    );
  }

  async store(name: string, mimeType: string, bytes: Bytes): Promise<StoredFile> {
    const draft = join(this.dir, randomUUID());
    try {
      await mkdir(this.dir, { recursive: true, mode: 0o700 });
      const { size, digest } = await writeDurably(draft, bytes);
      checkSize(name, size);
      await rename(draft, join(this.dir, digest));
      // Windows syncs no folder, and needs none: NTFS logs the rename.
      const folder = process.platform === 'win32' ? undefined : await open(this.dir);
      await folder?.sync().finally(() => folder.close());
      return { name, mimeType, size, digest };
    } catch (error) {
      await rm(draft, { force: true });
      throw error instanceof TabtetherError ? error : cannotStore(name, error);
    }
  }

  async chunk(digest: string, start: number): Promise<string> {
    const file = await open(join(this.dir, digest)).catch(() => {
      throw new TabtetherError('upload_failed', "The attachment is no longer in the home's files folder.");
    });
    const { buffer, bytesRead } = await file
      .read({ buffer: Buffer.allocUnsafe(FILE_CHUNK_BYTES), position: start })
      .finally(() => file.close());
    return buffer.toString('base64', 0, bytesRead);
  }

  async remove(digest: string): Promise<void> {
    await rm(join(this.dir, digest), { force: true });
  }

  /** Removes the files that no turn uses. */
  async sweep(isUsed: (digest: string) => boolean, turnAt: (seq: number) => TurnRecord | undefined): Promise<void> {
    await this.made.sweep(turnAt);
    await mkdir(this.dir, { recursive: true, mode: 0o700 });
    for (const name of await readdir(this.dir)) {
      if (name === MADE_FOLDER || isUsed(name)) continue;
      const path = join(this.dir, name);
      const writtenAt = statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? Date.now();
      if (Date.now() - writtenAt > UNCLAIMED_GRACE_MS && !isUsed(name)) await rm(path, { force: true });
    }
  }
}
