import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { MAX_FILE_BYTES } from '../../../shared/limits.js';
import type { TextFile } from './bundle.js';
import { isDocument } from './mime-types.js';
import { cannotRead, checkBundleSize, checkUploadCount } from './refusals.js';
import type { SelectedFile } from './select.js';

const HEAD_BYTES = 8192;
/** With its line numbers, a larger text might not fit in the bundle, though it is within the limit for a file. */
const MAX_BUNDLED_BYTES = MAX_FILE_BYTES / 2;

function headOf(path: string): Buffer {
  const descriptor = openSync(path, 'r');
  try {
    const head = Buffer.allocUnsafe(HEAD_BYTES);
    return head.subarray(0, readSync(descriptor, head));
  } finally {
    closeSync(descriptor);
  }
}

/** Synchronous, since over thousands of small files the thread pool costs several times the reading. */
function readWith(read: (path: string) => Buffer, file: SelectedFile): Buffer {
  try {
    return read(file.path);
  } catch (error) {
    throw cannotRead(file.label, error);
  }
}

/** Tells text from the rest. The limits are checked from sizes and first bytes, before any file is read whole. */
export function sortFiles(files: SelectedFile[], otherUploads: number): { texts: TextFile[]; uploads: SelectedFile[] } {
  const uploads = new Set<SelectedFile>();
  const upload = (file: SelectedFile): void => checkUploadCount(uploads.add(file).size + otherUploads);
  let textBytes = 0;
  for (const file of files) {
    const head = readWith(headOf, file);
    const goesAsItIs = isDocument(file.path) || head.includes(0) || file.bytes > MAX_BUNDLED_BYTES;
    if (file.bytes > 0 && goesAsItIs) upload(file);
    else textBytes += file.bytes;
    checkBundleSize(textBytes);
  }
  const texts: TextFile[] = [];
  for (const file of files.filter((each) => !uploads.has(each))) {
    const bytes = readWith((path) => readFileSync(path), file);
    if (isUtf8(bytes) && !bytes.includes(0)) texts.push({ label: file.label, text: new TextDecoder().decode(bytes) });
    else upload(file);
  }
  return { texts, uploads: files.filter((file) => uploads.has(file)) };
}
