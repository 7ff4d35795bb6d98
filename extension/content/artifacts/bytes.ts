import { MAX_FILE_BYTES } from '../../../shared/limits.js';
import { Refused, refuse } from '../refuse.js';
import type { WorkerLink } from '../worker-link.js';

/** A multiple of three, so that it is 1 MiB as base64. */
const PIECE_BYTES = 768 * 1024;
export const READ_DEADLINE_MS = 200_000;

export const refuseExpired = (): never => refuse('file_expired', 'ChatGPT no longer has this file.');

export function checkSize(size = 0): void {
  if (size > MAX_FILE_BYTES) refuse('file_too_large', 'The file is over the limit of 100 MB.');
}

/** An answer's text can name any address, such as one that holds the session's token. Only files are ever read. */
export function isFileAddress(address: string): boolean {
  if (!URL.canParse(address)) return false;
  const { protocol, origin, hostname, pathname } = new URL(address);
  if (protocol === 'blob:' || protocol === 'data:') return true;
  if (origin === location.origin) return /^\/backend-\w+\/estuary\/content$/.test(pathname);
  return protocol === 'https:' && hostname.endsWith('.oaiusercontent.com');
}

/** It starts at once, before the page can revoke a blob's address. No message quotes the address, which is signed. */
export async function readAddress(address: string): Promise<Blob> {
  if (!isFileAddress(address)) refuse('file_unavailable', "The file is not at one of ChatGPT's own addresses.");
  const abort = new AbortController();
  const deadline = setTimeout(() => abort.abort(), READ_DEADLINE_MS);
  try {
    const response = await fetch(address, { signal: abort.signal });
    if (response.status === 404 || response.status === 410) refuseExpired();
    if (!response.ok) refuse('file_unavailable', `ChatGPT answered the download with HTTP ${response.status}.`);
    checkSize(Number(response.headers.get('content-length')));
    const blob = await response.blob();
    checkSize(blob.size);
    return blob;
  } catch (error) {
    abort.abort();
    if (error instanceof Refused) throw error;
    return refuse('file_unavailable', 'The download broke off.');
  } finally {
    clearTimeout(deadline);
  }
}

function base64Of(piece: Blob): Promise<string> {
  return new Promise((resolve, reject) => {
    const reader = new FileReader();
    reader.onload = () => resolve(String(reader.result).slice(String(reader.result).indexOf(',') + 1));
    reader.onerror = () => reject(reader.error);
    reader.readAsDataURL(piece);
  });
}

/** One piece at a time, so that neither side holds more than that. */
export async function sendBytes(link: WorkerLink, transferId: string, blob: Blob): Promise<void> {
  for (let offset = 0; offset < blob.size; offset += PIECE_BYTES)
    await link.call('put_chunk', {
      transferId,
      offset,
      base64: await base64Of(blob.slice(offset, offset + PIECE_BYTES)),
    });
}
