import { extname } from 'node:path';

/** File systems take 255 bytes. The rest is room for a number and an extension. */
const MAX_NAME_BYTES = 200;
const MAX_EXTENSION_LENGTH = 12;

/** Someone else's text as the name of one visible file: never a path, a dotfile or an option. It may be empty. */
export function plainFileName(text: string): string {
  const plain = text
    .replace(/[\p{Cc}\p{Cs}\p{Bidi_Control}/\\:*?"<>|]/gu, '_')
    .replace(/[.\s]+$/, '')
    .trim()
    .replace(/^[.-]/, '_');
  if (Buffer.byteLength(plain) <= MAX_NAME_BYTES) return plain;
  const extension = extname(plain).length <= MAX_EXTENSION_LENGTH ? extname(plain) : '';
  const { read } = new TextEncoder().encodeInto(plain, new Uint8Array(MAX_NAME_BYTES - Buffer.byteLength(extension)));
  return plain.slice(0, read) + extension;
}
