import { buffer } from 'node:stream/consumers';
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

/** Fetches an answer's missing files, and copies all to `folder` if there is one. Each gets a `path` or a `problem`. */
export async function saveMadeFiles(
  client: Client,
  key: string,
  listed: Artifact[],
  { folder, timeoutMs }: { folder?: string; timeoutMs: number },
): Promise<Artifact[]> {
  const unsaved = (problem: string) =>
    listed.map(({ path, ...artifact }) => (path && !folder ? { ...artifact, path } : { problem, ...artifact }));
  try {
    const saving = client.files(key, { save: folder, fetch: true });
    const saved = await Promise.race([saving, pause(timeoutMs, undefined, { ref: false })]);
    return saved?.artifacts ?? unsaved('It is still being fetched.');
  } catch (error) {
    // The text of the answer is worth having without them.
    return unsaved(toErrorInfo(error).message);
  }
}

/** The fetched images that are small enough to go inside one message. */
export async function inlineImages(
  client: Client,
  key: string,
  artifacts: Artifact[],
): Promise<Map<Artifact, InlineImage>> {
  const images = new Map<Artifact, InlineImage>();
  let room = INLINE_BYTES;
  for (const artifact of artifacts) {
    const { sha256, mimeType = '', size = Infinity } = artifact;
    if (!sha256 || !IMAGE_TYPE.test(mimeType) || size > room || images.size === INLINE_IMAGES) continue;
    room -= size;
    images.set(artifact, {
      type: 'image',
      mimeType,
      data: (await buffer(client.readFile(key, artifact))).toString('base64'),
    });
  }
  return images;
}
