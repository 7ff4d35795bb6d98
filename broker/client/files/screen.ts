import { TabtetherError } from '../../../shared/errors.js';
import { decodeText } from '../../decode-text.js';
import { isDocument } from './mime-types.js';
import { findSecret, type Secret } from './secrets.js';
import { readWhole, type SortedFile } from './sort-files.js';

export interface SecretFile extends Secret {
  path: string;
  /** False if it is sent all the same: it was named outright, or secrets are allowed. */
  leftOut: boolean;
}

function textOf(file: SortedFile): string {
  if (file.text !== undefined) return file.text;
  return isDocument(file.path) ? '' : decodeText(readWhole(file), { fatal: false });
}

/** Leaves out the files with a secret that a folder or glob swept in. */
export async function screenFiles(
  files: SortedFile[],
  allowSecrets: boolean,
): Promise<{ kept: SortedFile[]; secrets: SecretFile[] }> {
  const kept: SortedFile[] = [];
  const secrets: SecretFile[] = [];
  for (const file of files) {
    const secret = await findSecret(file.path, textOf(file));
    const leftOut = secret !== undefined && !file.isNamed && !allowSecrets;
    if (secret) secrets.push({ path: file.label, ...secret, leftOut });
    if (!leftOut) kept.push(file);
  }
  if (kept.length > 0) return { kept, secrets };
  const named = secrets.slice(0, 5).map(({ path, line, kind }) => `${path}:${line} holds ${kind}`);
  throw new TabtetherError('file_missing', `Every file is left out: ${named.join('; ')}.`, {
    fix: 'To send such a file, name it outright or give --allow-secrets.',
  });
}
