import { extname } from 'node:path';
import type { Artifact } from '../shared/wire/answer.js';
import { plainFileName } from './client/answers/plain-name.js';
import { extensionFor } from './client/files/mime-types.js';

/** The name under which an image or file that ChatGPT made is kept and saved. */
export function fileNameOf({ kind, name, ref, mimeType }: Artifact): string {
  const given = name ?? (ref.startsWith('sandbox:') ? ref : '');
  const plain = plainFileName(given.split(/[/\\]/).at(-1) ?? '') || kind;
  const extension = extname(plain);
  // An image's name is often its description, which may hold a full stop.
  const lacksExtension = kind === 'image' ? !/^\.(png|jpe?g|gif|webp|avif|svg|bmp)$/i.test(extension) : plain === kind;
  return lacksExtension ? plain + extensionFor(mimeType) : plain;
}

/** `report.csv`, `report-2.csv`, `report-3.csv` and so on. */
export function numbered(name: string, copy: number): string {
  const extension = extname(name);
  return copy === 1 ? name : `${name.slice(0, name.length - extension.length)}-${copy}${extension}`;
}
