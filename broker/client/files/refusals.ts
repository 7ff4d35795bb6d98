import { TabtetherError } from '../../../shared/errors.js';
import { MAX_FILE_BYTES, MAX_UPLOADS } from '../../../shared/limits.js';

export function isAbsent(error: unknown): boolean {
  return ['ENOENT', 'ENOTDIR', 'ENAMETOOLONG'].includes((error as NodeJS.ErrnoException).code ?? '');
}

/** Names the file that the system would not give. */
export function cannotRead(name: string, error: unknown): TabtetherError {
  const advice = { fix: 'Check the path.' };
  if (isAbsent(error)) return new TabtetherError('file_missing', `${name} does not exist.`, advice);
  const { code, message } = error as NodeJS.ErrnoException;
  if (code === 'EISDIR') return new TabtetherError('file_unreadable', `${name} is a folder.`, advice);
  const cause = code === 'EACCES' ? 'permission is denied' : message;
  return new TabtetherError('file_unreadable', `${name} cannot be read: ${cause}.`);
}

export function checkUploadCount(count: number): void {
  if (count <= MAX_UPLOADS) return;
  throw new TabtetherError('too_many_uploads', `There are at least ${count} uploads; the limit is ${MAX_UPLOADS}.`);
}

export function checkBundleSize(bytes: number): void {
  if (bytes <= MAX_FILE_BYTES) return;
  throw new TabtetherError('file_too_large', 'The bundle of the text files is over the limit of 100 MB.', {
    fix: 'Attach fewer text files; `!pattern` leaves some out.',
  });
}
