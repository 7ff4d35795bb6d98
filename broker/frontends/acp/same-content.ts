import { createHash } from 'node:crypto';
import { readUpload } from '../../client/files/uploads.js';
import { buildRequest } from '../../client/request.js';
import type { TurnReport } from '../../index.js';
import type { PromptContent } from './content.js';

/**
 * Whether a stored request has this text and these files. Its options are not compared, since the broker fills in
 * defaults and what a conversation has had. Nothing is sent, so secrets need not be refused.
 */
export async function hasSameContent(
  stored: NonNullable<TurnReport['request']>,
  content: PromptContent,
): Promise<boolean> {
  const { params, uploads } = await buildRequest({ ...content, allowSecrets: true });
  if (params.prompt !== stored.prompt || uploads.length !== stored.files.length) return false;
  for (const [at, upload] of uploads.entries()) {
    const digest = createHash('sha256')
      .update(await readUpload(upload))
      .digest('hex');
    if (stored.files[at]?.name !== upload.name || stored.files[at].digest !== digest) return false;
  }
  return true;
}
