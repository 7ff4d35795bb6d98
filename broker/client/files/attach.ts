import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { MAX_KEY_LENGTH, MAX_TYPED_CHARACTERS } from '../../../shared/limits.js';
import type { AskParams, Upload } from '../../../shared/wire/ask.js';
import { bundleOf } from './bundle.js';
import { mimeTypeOf } from './mime-types.js';
import { checkUploadCount } from './refusals.js';
import { type SelectedFile, selectFiles } from './select.js';
import { sortFiles } from './sort-files.js';

const BUNDLE_NAME = 'attached-files.txt';
const ROOM_FOR_MARKER = 64;

export interface AttachedFile {
  path: string;
  bytes: number;
  /** As numbered text in the prompt, as numbered text in the uploaded bundle, or uploaded as it is. */
  sentAs: 'prompt' | 'bundle' | 'upload';
}

/** ChatGPT shows only a file's name, so files that share one are named by their whole path. */
function uploadsOf(files: SelectedFile[]): Upload[] {
  return files.map(({ path, label }) => {
    const isShared = files.some((other) => other.path !== path && basename(other.path) === basename(path));
    const name = isShared ? label.replace(/^[./]+/, '').replaceAll('/', '-') : basename(path);
    return { name: name.slice(-MAX_KEY_LENGTH).replace(/[\p{Cc}\p{Cs}]/gu, '_'), mimeType: mimeTypeOf(path), path };
  });
}

/** Adds the files that the patterns name to a request, and hands it to `use`. */
export async function withFiles<Value>(
  params: AskParams,
  patterns: string[],
  cwd: string,
  use: (params: AskParams, files: AttachedFile[]) => Promise<Value>,
): Promise<Value> {
  const selected = await selectFiles(patterns, cwd);
  const sorted = sortFiles(selected, params.uploads?.length ?? 0);
  const uploads = [...(params.uploads ?? []), ...uploadsOf(sorted.uploads)];
  const bundle = bundleOf(sorted.texts);
  const prompt = bundle ? `${params.prompt.trimEnd()}\n\n${bundle}` : params.prompt;
  const isTyped = !bundle || prompt.length + ROOM_FOR_MARKER <= MAX_TYPED_CHARACTERS;
  const textGoesIn = isTyped ? 'prompt' : 'bundle';
  const files = selected.map(
    (file): AttachedFile => ({
      path: file.label,
      bytes: file.bytes,
      sentAs: sorted.uploads.includes(file) ? 'upload' : textGoesIn,
    }),
  );
  if (isTyped) return use({ ...params, prompt, uploads: uploads.length > 0 ? uploads : undefined }, files);

  checkUploadCount(uploads.length + 1);
  const folder = await mkdtemp(join(tmpdir(), 'tabtether-'));
  try {
    const path = join(folder, BUNDLE_NAME);
    await writeFile(path, bundle);
    return await use({ ...params, uploads: [...uploads, { name: BUNDLE_NAME, mimeType: 'text/plain', path }] }, files);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}
