import { createHash } from 'node:crypto';
import { mkdtempSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { toErrorInfo } from '../../shared/errors.js';
import type { Artifact, Client } from '../index.js';

/** What models take as an image. */
const IMAGE_TYPE = /^image\/(png|jpeg|gif|webp)$/;
/** Some clients refuse a message over 1 MB, and base64 adds a third. */
const INLINE_BYTES = 700_000;
const INLINE_IMAGES = 4;

export interface InlineImage {
  type: 'image';
  mimeType: string;
  data: string;
}

let scratch: string | undefined;

/** For a caller that named no folder. It is private, and outlives the process, as the paths given out must. */
function scratchFolderFor(key: string): string {
  scratch ??= mkdtempSync(join(tmpdir(), 'tabtether-files-'));
  return join(scratch, createHash('sha256').update(key).digest('hex').slice(0, 12));
}

/** Writes an answer's images and files to a folder. Each comes back with its `path` or its `problem`. */
export async function saveMadeFiles(
  client: Client,
  key: string,
  listed: Artifact[],
  { folder, timeoutMs }: { folder?: string; timeoutMs: number },
): Promise<Artifact[]> {
  const unsaved = (problem: string) => listed.map((artifact) => ({ problem, ...artifact }));
  try {
    const saving = client.files(key, { save: folder ?? scratchFolderFor(key) });
    const saved = await Promise.race([saving, pause(timeoutMs, undefined, { ref: false })]);
    return saved?.artifacts ?? unsaved('It is still being fetched.');
  } catch (error) {
    // The text of the answer is worth having without them.
    return unsaved(toErrorInfo(error).message);
  }
}

/** The saved images that are small enough to go inside one message. */
export async function inlineImages(artifacts: Artifact[]): Promise<Map<Artifact, InlineImage>> {
  const images = new Map<Artifact, InlineImage>();
  let room = INLINE_BYTES;
  for (const artifact of artifacts) {
    const { path, mimeType = '', size = Infinity } = artifact;
    if (!path || !IMAGE_TYPE.test(mimeType) || size > room || images.size === INLINE_IMAGES) continue;
    room -= size;
    images.set(artifact, { type: 'image', mimeType, data: await readFile(path, 'base64') });
  }
  return images;
}
