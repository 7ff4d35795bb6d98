import { gunzipSync } from 'node:zlib';
import { unzipSync } from 'fflate';
import { MAX_FILE_BYTES } from '../../../shared/limits.js';
import { decodeText } from '../../decode-text.js';
import { secretByFirstBytes } from './secret-names.js';
import { findSecret, type Secret } from './secrets.js';

/** By name, the members of a zip or gzip archive, up to the size of one upload in all. Office documents are zips. */
function membersOf(bytes: Buffer, path: string): Record<string, Uint8Array> | undefined {
  const start = bytes.toString('hex', 0, 4);
  let size = 0;
  const fits = ({ originalSize }: { originalSize: number }): boolean => {
    if (size + originalSize > MAX_FILE_BYTES) return false;
    size += originalSize;
    return true;
  };
  try {
    if (start === '504b0304') return unzipSync(bytes, { filter: fits });
    if (!start.startsWith('1f8b')) return undefined;
    return { [path.replace(/^.*[\\/]|\.gz$/gi, '')]: gunzipSync(bytes, { maxOutputLength: MAX_FILE_BYTES }) };
  } catch {
    // A damaged, encrypted or oversized archive is screened as the bytes that it is.
    return undefined;
  }
}

async function findSecretInPlainBytes(bytes: Buffer, path: string): Promise<Secret | undefined> {
  const kind = secretByFirstBytes(bytes);
  return kind ? { kind, line: 1 } : findSecret(decodeText(bytes, { encoding: 'latin1', fatal: false }), path);
}

/** The first secret in a file that is uploaded as it is. */
export async function findSecretInBytes(bytes: Buffer, path: string): Promise<Secret | undefined> {
  for (const [name, member] of Object.entries(membersOf(bytes, path) ?? {})) {
    const secret = await findSecretInPlainBytes(Buffer.from(member.buffer, member.byteOffset, member.length), name);
    if (secret) return { ...secret, kind: `${secret.kind}, in ${name}` };
  }
  return findSecretInPlainBytes(bytes, path);
}
