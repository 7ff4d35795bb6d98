import { isUtf8 } from 'node:buffer';
import { open, readFile } from 'node:fs/promises';
import type { TextFile } from './bundle.js';
import { isDocument } from './mime-types.js';
import { cannotRead, checkBundleSize, checkUploadCount } from './refusals.js';
import type { SelectedFile } from './select.js';

const HEAD_BYTES = 8192;

async function headOf(path: string): Promise<Buffer> {
  const file = await open(path);
  try {
    const { buffer, bytesRead } = await file.read(Buffer.alloc(HEAD_BYTES), 0, HEAD_BYTES, 0);
    return buffer.subarray(0, bytesRead);
  } finally {
    await file.close();
  }
}

function readWith(read: (path: string) => Promise<Buffer>, file: SelectedFile): Promise<Buffer> {
  return read(file.path).catch((error: unknown) => {
    throw cannotRead(file.label, error);
  });
}

/** Tells text from the rest. The limits are checked from sizes and first bytes, before any file is read whole. */
export async function sortFiles(
  files: SelectedFile[],
  otherUploads: number,
): Promise<{ texts: TextFile[]; uploads: SelectedFile[] }> {
  const uploads = new Set<SelectedFile>();
  const upload = (file: SelectedFile): void => checkUploadCount(uploads.add(file).size + otherUploads);
  let textBytes = 0;
  for (const file of files) {
    const head = await readWith(headOf, file);
    if (file.bytes > 0 && (isDocument(file.path) || head.includes(0))) upload(file);
    else textBytes += file.bytes;
    checkBundleSize(textBytes);
  }
  const texts: TextFile[] = [];
  for (const file of files.filter((each) => !uploads.has(each))) {
    const bytes = await readWith((path) => readFile(path), file);
    if (isUtf8(bytes) && !bytes.includes(0)) texts.push({ label: file.label, text: new TextDecoder().decode(bytes) });
    else upload(file);
  }
  return { texts, uploads: files.filter((file) => uploads.has(file)) };
}
