import { extname } from 'node:path';

const OFFICE = 'application/vnd.openxmlformats-officedocument';

/** Kinds that ChatGPT opens with a reader of their own. They are uploaded even when their bytes pass for text. */
const DOCUMENT_TYPES: Record<string, string> = {
  '.png': 'image/png',
  '.jpg': 'image/jpeg',
  '.jpeg': 'image/jpeg',
  '.gif': 'image/gif',
  '.webp': 'image/webp',
  '.bmp': 'image/bmp',
  '.heic': 'image/heic',
  '.avif': 'image/avif',
  '.tif': 'image/tiff',
  '.tiff': 'image/tiff',
  '.pdf': 'application/pdf',
  '.rtf': 'application/rtf',
  '.doc': 'application/msword',
  '.xls': 'application/vnd.ms-excel',
  '.ppt': 'application/vnd.ms-powerpoint',
  '.docx': `${OFFICE}.wordprocessingml.document`,
  '.xlsx': `${OFFICE}.spreadsheetml.sheet`,
  '.pptx': `${OFFICE}.presentationml.presentation`,
  '.odt': 'application/vnd.oasis.opendocument.text',
  '.ods': 'application/vnd.oasis.opendocument.spreadsheet',
  '.epub': 'application/epub+zip',
  '.zip': 'application/zip',
  '.gz': 'application/gzip',
  '.tar': 'application/x-tar',
  '.mp3': 'audio/mpeg',
  '.m4a': 'audio/mp4',
  '.wav': 'audio/wav',
  '.mp4': 'video/mp4',
  '.mov': 'video/quicktime',
  '.webm': 'video/webm',
};

/** For text that is very large or not UTF-8, and so goes as it is. */
const TEXT_TYPES: Record<string, string> = {
  '.txt': 'text/plain',
  '.log': 'text/plain',
  '.md': 'text/markdown',
  '.csv': 'text/csv',
  '.tsv': 'text/tab-separated-values',
  '.html': 'text/html',
  '.xml': 'application/xml',
  '.json': 'application/json',
};

const extensionOf = (path: string): string => extname(path).toLowerCase();

export const isDocument = (path: string): boolean => extensionOf(path) in DOCUMENT_TYPES;

export function mimeTypeOf(path: string): string {
  return DOCUMENT_TYPES[extensionOf(path)] ?? TEXT_TYPES[extensionOf(path)] ?? 'application/octet-stream';
}

/** With its dot, or empty for a type that is not listed. */
export function extensionFor(mimeType: string | undefined): string {
  const known = Object.entries({ ...DOCUMENT_TYPES, ...TEXT_TYPES, '.svg': 'image/svg+xml' });
  return known.find(([, type]) => type === mimeType?.split(';')[0])?.[0] ?? '';
}

const FIRST_BYTES = { '.png': '\x89PNG', '.jpg': '\xff\xd8\xff', '.gif': 'GIF8', '.pdf': '%PDF-' };

/** For piped bytes, which come without a name. */
export function extensionOfBytes(bytes: Buffer): string {
  const head = bytes.toString('latin1', 0, 8);
  return Object.entries(FIRST_BYTES).find(([, first]) => head.startsWith(first))?.[0] ?? '';
}
