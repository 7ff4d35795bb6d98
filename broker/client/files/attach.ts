import { basename } from 'node:path';
import { MAX_KEY_LENGTH, MAX_TYPED_CHARACTERS } from '../../../shared/limits.js';
import { bundleOf } from './bundle.js';
import type { AttachedFile, Message } from './message.js';
import { mimeTypeOf } from './mime-types.js';
import { checkUploadCount } from './refusals.js';
import { screenFiles } from './screen-files.js';
import { type SelectedFile, type SelectOptions, selectFiles } from './select.js';
import { sortFiles } from './sort-files.js';
import type { LocalUpload } from './uploads.js';

export const BUNDLE_NAME = 'attached-files.txt';
const ROOM_FOR_MARKER = 64;

export interface AttachOptions extends SelectOptions {
  cwd: string;
  allowSecrets: boolean;
  zip?: boolean;
}

const bundles = new WeakSet<LocalUpload>();
export const isBundle = (upload: LocalUpload): boolean => bundles.has(upload);

export function bundleUpload(text: string): LocalUpload {
  const upload = { name: BUNDLE_NAME, mimeType: 'text/plain', content: Buffer.from(text) };
  bundles.add(upload);
  return upload;
}

/** ChatGPT shows only a file's name, so files that share one are named by their whole path. */
function uploadsOf(files: SelectedFile[]): LocalUpload[] {
  return files.map(({ path, label, content }) => {
    const isShared = files.some((other) => other.path !== path && basename(other.path) === basename(path));
    const whole = isShared ? label.replace(/^([a-z]:)?[./]+/i, '').replaceAll('/', '-') : basename(path);
    const name = whole.slice(-MAX_KEY_LENGTH).replace(/[\p{Cc}\p{Cs}]/gu, '_');
    return { name, mimeType: mimeTypeOf(path), ...(content ? { content } : { path }) };
  });
}

/** Adds the files that the patterns name to a message. Digests are made from this layout, so it must never change. */
export async function attachFiles(message: Message, patterns: string[], options: AttachOptions): Promise<Message> {
  const selected = await selectFiles(patterns, options.cwd, options);
  if (options.zip) return (await import('./zip.js')).attachAsZip(message, selected, options.allowSecrets);
  const sorted = sortFiles(selected, message.uploads.length);
  const { kept, secrets: inFiles } = await screenFiles(sorted, options.allowSecrets);
  const secrets = [...message.secrets, ...inFiles];
  const uploads = [...message.uploads, ...uploadsOf(kept.filter(({ text }) => text === undefined))];
  const texts = kept.flatMap(({ label, text }) => (text === undefined ? [] : { label, text }));
  const bundle = bundleOf(texts);
  const prompt = bundle ? `${message.prompt.trimEnd()}\n\n${bundle}` : message.prompt;
  const isTyped = !bundle || prompt.length + ROOM_FOR_MARKER <= MAX_TYPED_CHARACTERS;
  const textGoesIn = isTyped ? 'prompt' : 'bundle';
  const files = kept.map(
    ({ label, bytes, text }): AttachedFile => ({
      path: label,
      bytes,
      sentAs: text === undefined ? 'upload' : textGoesIn,
    }),
  );
  if (isTyped) return { prompt, uploads, files, secrets, texts };

  checkUploadCount(uploads.push(bundleUpload(bundle)));
  return { prompt: message.prompt, uploads, files, secrets, texts };
}
