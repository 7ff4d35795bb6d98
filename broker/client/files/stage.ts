// On macOS the broker may not read the person's protected folders, so it is handed a copy inside its home.
import { constants } from 'node:fs';
import { copyFile, mkdir, mkdtemp, readdir, readFile, rm, stat, writeFile } from 'node:fs/promises';
import { isAbsolute, join } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import { MAX_FILE_BYTES } from '../../../shared/limits.js';
import type { Upload } from '../../../shared/wire/ask.js';
import { createHome, type Home } from '../../home.js';
import { cannotRead } from './refusals.js';

/** An upload as the caller has it, which may be bytes in memory. */
export type LocalUpload = Upload | { name: string; mimeType: string; content: Buffer };

const ABANDONED_AFTER_MS = 60 * 60_000;

/** Removes the copies that a killed caller left behind. */
async function removeAbandoned(parent: string): Promise<void> {
  for (const name of await readdir(parent)) {
    const folder = join(parent, name);
    const stats = await stat(folder).catch(() => undefined);
    if (stats && Date.now() - stats.mtimeMs > ABANDONED_AFTER_MS) await rm(folder, { recursive: true, force: true });
  }
}

function cannotStage(error: NodeJS.ErrnoException): never {
  throw new TabtetherError('journal_write_failed', `An upload cannot be copied to the home: ${error.message}.`);
}

async function checkSource(source: string): Promise<void> {
  if (!isAbsolute(source)) throw new TabtetherError('invalid_request', `The upload path ${source} is not absolute.`);
  const stats = await stat(source).catch((error: unknown) => Promise.reject(cannotRead(source, error)));
  if (!stats.isFile()) throw new TabtetherError('file_unreadable', `${source} is not a regular file.`);
  if (stats.size === 0) throw new TabtetherError('file_empty', `${source} is empty.`);
  if (stats.size > MAX_FILE_BYTES) throw new TabtetherError('file_too_large', `${source} is over the limit of 100 MB.`);
}

export async function readUpload(upload: LocalUpload): Promise<Buffer> {
  if ('content' in upload) return upload.content;
  if ('base64' in upload) return Buffer.from(upload.base64, 'base64');
  await checkSource(upload.path);
  return readFile(upload.path).catch((error: unknown) => Promise.reject(cannotRead(upload.path, error)));
}

async function copy(source: string, path: string): Promise<void> {
  await checkSource(source);
  await copyFile(source, path, constants.COPYFILE_FICLONE).catch((error: NodeJS.ErrnoException) =>
    error.code === 'ENOSPC' ? cannotStage(error) : Promise.reject(cannotRead(source, error)),
  );
}

/** Gives `use` a function that copies uploads into the home. The copies live until `use` ends. */
export async function withStaging<Value>(
  home: Home,
  use: (stage: (uploads: LocalUpload[]) => Promise<Upload[]>) => Promise<Value>,
): Promise<Value> {
  createHome(home);
  const parent = join(home.dir, 'staging');
  await mkdir(parent, { recursive: true }).catch(cannotStage);
  await removeAbandoned(parent);
  const folder = await mkdtemp(join(parent, 'ask-')).catch(cannotStage);
  const stageOne = async (upload: LocalUpload): Promise<Upload> => {
    if ('base64' in upload) return upload;
    const path = join(folder, crypto.randomUUID());
    await ('content' in upload ? writeFile(path, upload.content).catch(cannotStage) : copy(upload.path, path));
    return { name: upload.name, mimeType: upload.mimeType, path };
  };
  try {
    return await use(async (uploads) => {
      const staged: Upload[] = [];
      for (const upload of uploads) staged.push(await stageOne(upload));
      return staged;
    });
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
