import { createHash } from 'node:crypto';
import { readFile, stat } from 'node:fs/promises';
import { isAbsolute } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import { FILE_CHUNK_BYTES, MAX_FILE_BYTES } from '../../../shared/limits.js';
import type { Upload } from '../../../shared/wire/ask.js';
import type { Channel } from '../channel.js';
import { cannotRead } from './refusals.js';

export type GivenUpload = Exclude<Upload, { sha256: string }>;

/** An upload as the caller has it, which may be bytes in memory. */
export type LocalUpload = GivenUpload | { name: string; mimeType: string; content: Buffer };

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

/** It sends only what the broker lacks, so a repeat, or a link that was cut, costs little. */
export async function sendUpload(channel: Channel, upload: LocalUpload): Promise<Upload> {
  if ('base64' in upload) return upload;
  const bytes = await readUpload(upload);
  const [sha256, size] = [createHash('sha256').update(bytes).digest('hex'), bytes.length];
  for (let offset = 0; offset < size; ) {
    const base64 = bytes.toString('base64', offset, offset + FILE_CHUNK_BYTES);
    offset = (await channel.call('file_write', { sha256, size, offset, base64 })).received;
  }
  return { name: upload.name, mimeType: upload.mimeType, sha256 };
}
