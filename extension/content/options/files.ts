import { FILE_CHUNK_BYTES } from '../../../shared/limits.js';
import type { StoredFile } from '../../../shared/wire/command-parts.js';
import { FileChunk } from '../../../shared/wire/provider-replies.js';
import { refuse } from '../refuse.js';
import type { WorkerLink } from '../worker-link.js';

/** Enough to keep every process on the way busy, and so few that another tab's permit never waits long behind them. */
const PIECES_IN_FLIGHT = 4;

function decode(base64: string): Uint8Array<ArrayBuffer> {
  const { fromBase64 } = Uint8Array as { fromBase64?(base64: string): Uint8Array<ArrayBuffer> };
  if (fromBase64) return fromBase64(base64);
  const binary = atob(base64);
  const bytes = new Uint8Array(binary.length);
  for (let index = 0; index < bytes.length; index++) bytes[index] = binary.charCodeAt(index);
  return bytes;
}

export async function fetchFile(link: WorkerLink, { name, mimeType, size, digest }: StoredFile): Promise<File> {
  const pieces: Blob[] = [];
  let next = 0;
  async function fetchPieces(): Promise<void> {
    while (next * FILE_CHUNK_BYTES < size) {
      const index = next++;
      const offset = index * FILE_CHUNK_BYTES;
      const bytes = decode(FileChunk.parse(await link.call('file_chunk', { digest, offset })).base64);
      if (bytes.length !== Math.min(FILE_CHUNK_BYTES, size - offset))
        refuse('upload_failed', `The stored copy of ${name} is cut short.`);
      pieces[index] = new Blob([bytes]);
    }
  }
  await Promise.all(Array.from({ length: PIECES_IN_FLIGHT }, fetchPieces)).finally(() => {
    next = Infinity;
  });
  return new File(pieces, name, { type: mimeType });
}
