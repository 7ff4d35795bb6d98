import { createHash } from 'node:crypto';
import { open } from 'node:fs/promises';

export type Bytes = AsyncIterable<Buffer> | Buffer[];

/** Resolves once the bytes are on the disk. */
export async function writeDurably(path: string, bytes: Bytes): Promise<{ size: number; digest: string }> {
  const hash = createHash('sha256');
  let size = 0;
  const file = await open(path, 'w', 0o600);
  try {
    for await (const piece of bytes) {
      hash.update(piece);
      size += piece.length;
      await file.appendFile(piece);
    }
    await file.sync();
  } finally {
    await file.close();
  }
  return { size, digest: hash.digest('hex') };
}
