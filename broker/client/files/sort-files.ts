import { isUtf8 } from 'node:buffer';
import { closeSync, openSync, readFileSync, readSync } from 'node:fs';
import { MAX_FILE_BYTES } from '../../../shared/limits.js';
import { bundledBytes } from './bundle.js';
import { isDocument } from './mime-types.js';
import { cannotRead, checkBundleSize, checkUploadCount } from './refusals.js';
import type { SelectedFile } from './select.js';

const HEAD_BYTES = 8192;
/** With its line numbers, a larger text might not fit in the bundle, though it is within the limit for a file. */
const MAX_BUNDLED_BYTES = MAX_FILE_BYTES / 2;

/** With `text` it goes into the bundle, and without it is uploaded as it is. */
export interface SortedFile extends SelectedFile {
  text?: string;
}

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
    return file.content ?? read(file.path);
  } catch (error) {
    throw cannotRead(file.label, error);
  }
}

export const readWhole = (file: SelectedFile): Buffer => readWith((path) => readFileSync(path), file);

/** Tells text from the rest. The limits are checked from sizes and first bytes, before any file is read whole. */
export function sortFiles(files: SelectedFile[], otherUploads: number): SortedFile[] {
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
  const texts: { file: SelectedFile; text: string; size: number }[] = [];
  for (const file of files.filter((each) => !uploads.has(each))) {
    const bytes = readWhole(file);
    const text = isUtf8(bytes) && !bytes.includes(0) ? new TextDecoder().decode(bytes) : undefined;
    if (text === undefined) upload(file);
    else texts.push({ file, text, size: bundledBytes({ label: file.label, text }) });
  }
  // Numbers can make a text of short lines several times its size. The largest then go as they are.
  let total = texts.reduce((sum, { size }) => sum + size, 0);
  const bundled = new Map<SelectedFile, string>();
  for (const { file, text, size } of texts.sort((one, other) => other.size - one.size)) {
    if (total <= MAX_FILE_BYTES) bundled.set(file, text);
    else {
      upload(file);
      total -= size;
    }
  }
  return files.map((file) => ({ ...file, text: bundled.get(file) }));
}
