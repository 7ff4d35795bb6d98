import { getBOMEncoding, TextDecoder } from '@exodus/bytes/encoding-lite.js';

/** A byte-order mark decides the encoding, as in a browser. With `fatal`, it throws for bytes that are not such text. */
export function decodeText(bytes: Uint8Array, { encoding = 'utf-8', fatal = true } = {}): string {
  return new TextDecoder(getBOMEncoding(bytes) ?? encoding, { fatal }).decode(bytes);
}
