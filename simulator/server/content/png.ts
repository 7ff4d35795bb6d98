import { createHash } from 'node:crypto';
import { deflateSync } from 'node:zlib';

// `zlib.crc32` is missing from early releases of Node 20.
function crc32(bytes: Buffer): number {
  let crc = ~0;
  for (const byte of bytes) {
    crc ^= byte;
    for (let bit = 0; bit < 8; bit++) crc = (crc >>> 1) ^ (crc & 1 ? 0xedb88320 : 0);
  }
  return ~crc >>> 0;
}

function word(value: number): Buffer {
  const bytes = Buffer.alloc(4);
  bytes.writeUInt32BE(value);
  return bytes;
}

function chunk(type: string, ...data: Buffer[]): Buffer {
  const body = Buffer.concat([Buffer.from(type), ...data]);
  return Buffer.concat([word(body.length - 4), body, word(crc32(body))]);
}

const signature = Buffer.from('89504e470d0a1a0a', 'hex');

/** A square PNG of noise, of about `3 * side * side` bytes, that is the same for the same seed. */
export function makeImage(seed: string | number = '', side = 64): Buffer {
  const rowLength = side * 3 + 1;
  const rows = createHash('shake256', { outputLength: rowLength * side })
    .update(String(seed))
    .digest();
  for (let row = 0; row < side; row++) rows[row * rowLength] = 0;
  const header = chunk('IHDR', word(side), word(side), Buffer.from([8, 2, 0, 0, 0]));
  return Buffer.concat([signature, header, chunk('IDAT', deflateSync(rows)), chunk('IEND')]);
}

/** Bytes that are no PNG get the site's usual size. */
export function imageSize(bytes: Buffer): { width: number; height: number } {
  const isPng = bytes.length >= 24 && bytes.subarray(0, 8).equals(signature);
  return isPng ? { width: bytes.readUInt32BE(16), height: bytes.readUInt32BE(20) } : { width: 1024, height: 1024 };
}
