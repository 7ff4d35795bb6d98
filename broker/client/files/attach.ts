import { basename } from 'node:path';
import { MAX_KEY_LENGTH, MAX_TYPED_CHARACTERS } from '../../../shared/limits.js';
import { bundleOf } from './bundle.js';
import { mimeTypeOf } from './mime-types.js';
import { checkUploadCount } from './refusals.js';
import type { SecretFile } from './screen.js';
import { screenFiles } from './screen-files.js';
import { type SelectedFile, type SelectOptions, selectFiles } from './select.js';
import { sortFiles } from './sort-files.js';
import type { LocalUpload } from './uploads.js';

const BUNDLE_NAME = 'attached-files.txt';
const ROOM_FOR_MARKER = 64;

export interface AttachedFile {
  path: string;
  bytes: number;
  /** As numbered text in the prompt, as numbered text in the uploaded bundle, or uploaded as it is. */
  sentAs: 'prompt' | 'bundle' | 'upload';
}

/** A prompt with what goes beside it. */
export interface Message {
  prompt: string;
  uploads: LocalUpload[];
  files: AttachedFile[];
  secrets: SecretFile[];
}

export interface AttachOptions extends SelectOptions {
  cwd: string;
  allowSecrets: boolean;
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

/** Adds the files that the patterns name to a message. */
export async function attachFiles(message: Message, patterns: string[], options: AttachOptions): Promise<Message> {
  const sorted = sortFiles(await selectFiles(patterns, options.cwd, options), message.uploads.length);
  const { kept, secrets: inFiles } = await screenFiles(sorted, options.allowSecrets);
  const secrets = [...message.secrets, ...inFiles];
  const uploads = [...message.uploads, ...uploadsOf(kept.filter(({ text }) => text === undefined))];
  const bundle = bundleOf(kept.flatMap(({ label, text }) => (text === undefined ? [] : { label, text })));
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
  if (isTyped) return { prompt, uploads, files, secrets };

  checkUploadCount(uploads.push({ name: BUNDLE_NAME, mimeType: 'text/plain', content: Buffer.from(bundle) }));
  return { prompt: message.prompt, uploads, files, secrets };
}
