import type { StoredFile } from '../../../shared/wire/command-parts.js';
import { FileChunk } from '../../../shared/wire/provider-replies.js';
import { refuse } from '../refuse.js';
import type { WorkerLink } from '../worker-link.js';

/** One piece at a time, so that another tab's permit never waits behind a whole file. */
export async function fetchFile(link: WorkerLink, { name, mimeType, size, digest }: StoredFile): Promise<File> {
  const pieces: Blob[] = [];
  for (let offset = 0; offset < size; ) {
    const binary = atob(FileChunk.parse(await link.call('file_chunk', { digest, offset })).base64);
    if (!binary) refuse('upload_failed', `The stored copy of ${name} is cut short.`);
    const bytes = new Uint8Array(binary.length);
    for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
    pieces.push(new Blob([bytes]));
    offset += bytes.length;
  }
  return new File(pieces, name, { type: mimeType });
}
