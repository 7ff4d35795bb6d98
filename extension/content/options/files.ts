import type { StoredFile } from '../../../shared/wire/provider/command-parts.js';
import { FileChunk } from '../../../shared/wire/provider/replies.js';
import { refuse } from '../refuse.js';
import type { WorkerLink } from '../worker-link.js';

function decode(base64: string): Uint8Array<ArrayBuffer> {
  const { fromBase64 } = Uint8Array as { fromBase64?(base64: string): Uint8Array<ArrayBuffer> };
  if (fromBase64) return fromBase64(base64);
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

/**
 * One piece at a time, so that another tab's permit never waits behind a whole file. It is also the cheaper way:
 * with four in flight, Chromium's own process took about three times the CPU.
 */
export async function fetchFile(link: WorkerLink, { name, mimeType, size, digest }: StoredFile): Promise<File> {
  const pieces: Blob[] = [];
  for (let offset = 0; offset < size; ) {
    const bytes = decode(FileChunk.parse(await link.call('file_chunk', { digest, offset })).base64);
    if (bytes.length === 0) refuse('upload_failed', `The stored copy of ${name} is cut short.`);
    pieces.push(new Blob([bytes]));
    offset += bytes.length;
  }
  return new File(pieces, name, { type: mimeType });
}
