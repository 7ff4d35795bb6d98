import { realpathSync } from 'node:fs';
import { refuseSecrets, type SecretFile } from './screen.js';
import { findSecretInBytes } from './screen-bytes.js';
import { secretByName } from './secret-names.js';
import { findSecret, type Secret } from './secrets.js';
import { readWhole, type SortedFile } from './sort-files.js';
import { type LocalUpload, readUpload } from './uploads.js';

/** A link or an upload with a harmless name may lead to a file that is secret by its own. */
function secretAtSource(path: string, bytes: Buffer): Secret | undefined {
  const kind = secretByName(realpathSync(path), bytes.toString('latin1', 0, 200));
  return kind ? { kind, line: 1 } : undefined;
}

async function secretIn(file: SortedFile): Promise<Secret | undefined> {
  const { path, text, isNamed, content } = file;
  const secret = await (text === undefined ? findSecretInBytes(readWhole(file), path) : findSecret(text, path));
  return secret ?? (isNamed && !content ? secretAtSource(path, readWhole(file)) : undefined);
}

/** Leaves out the files with a secret that a folder or glob swept in. One that was named outright is only reported. */
export async function screenFiles(
  files: SortedFile[],
  allowSecrets: boolean,
): Promise<{ kept: SortedFile[]; secrets: SecretFile[] }> {
  const kept: SortedFile[] = [];
  const secrets: SecretFile[] = [];
  for (const file of files) {
    const secret = await secretIn(file);
    const leftOut = secret !== undefined && !file.isNamed && !allowSecrets;
    if (secret) secrets.push({ path: file.label, ...secret, leftOut });
    if (!leftOut) kept.push(file);
  }
  if (kept.length === 0) refuseSecrets(secrets);
  return { kept, secrets };
}

export async function screenUploads(uploads: LocalUpload[]): Promise<SecretFile[]> {
  const secrets: SecretFile[] = [];
  for (const upload of uploads) {
    const bytes = await readUpload(upload);
    const secret =
      (await findSecretInBytes(bytes, upload.name)) ??
      ('path' in upload ? secretAtSource(upload.path, bytes) : undefined);
    if (secret) secrets.push({ path: upload.name, ...secret, leftOut: false });
  }
  return secrets;
}
