// Lays a large request out. Typed text is read whole, and an attachment may only be searched, so as much as fits is typed.

import { createHash } from 'node:crypto';
import { hasCode } from '../../shared/errors.js';
import { MAX_TYPED_CHARACTERS } from '../../shared/limits.js';
import type { GivenContent } from '../../shared/wire/ask.js';
import { unmarked } from './answers/export.js';
import { asMarkdown } from './answers/export-text.js';
import type { Channel } from './channel.js';
import { BUNDLE_NAME, bundleUpload, isBundle } from './files/attach.js';
import { bundleOf } from './files/bundle.js';
import type { AttachedFile } from './files/message.js';
import { checkUploadCount } from './files/refusals.js';
import { readUpload } from './files/uploads.js';
import type { Request } from './request.js';
import { typingLimitFor } from './typing-limit.js';

/** For the marker, and the line that names the bundle. */
const SPARE = { tokens: 100, characters: 300 };
const REST_IS_ATTACHED = `The rest is in the attached file ${BUNDLE_NAME}. Read all of it.`;

interface Section {
  text: string;
  label: string;
}

export async function givenContentOf({ params, uploads }: Request): Promise<GivenContent> {
  const files: GivenContent['files'] = [];
  for (const upload of uploads) {
    files.push({
      name: upload.name,
      digest: createHash('sha256')
        .update(await readUpload(upload))
        .digest('hex'),
    });
  }
  return { prompt: params.prompt, files };
}

async function contextOf(channel: Channel, { context = [], account }: Request['params']): Promise<Section[]> {
  const sections: Section[] = [];
  for (const conversation of context) {
    // A conversation that tabtether knows has its own account, which may differ from the request's.
    const transcript = await channel.call('read', { conversation }).catch((error: unknown) => {
      if (!account || !hasCode(error, 'account_ambiguous')) throw error;
      return channel.call('read', { conversation, account });
    });
    const text = asMarkdown({ conversation: unmarked(transcript) }, true);
    sections.push({ label: conversation, text: `<earlier-conversation>\n${text}</earlier-conversation>` });
  }
  return sections;
}

/** `isRepeat`: the broker has the key's request already, so the context need not be read again. */
export async function fit(channel: Channel, request: Request, isRepeat = false): Promise<Request> {
  const { params, typed, texts } = request;
  const [limit, { tokensIn }] = await Promise.all([typingLimitFor(channel, params), import('./files/count-tokens.js')]);
  const context = isRepeat ? [] : await contextOf(channel, params);
  const sections = [...context, ...texts.map((file) => ({ label: file.label, text: bundleOf([file]) }))];

  let tokens = tokensIn(typed);
  const room = {
    tokens: limit.tokens - SPARE.tokens - tokens,
    characters: limit.characters - SPARE.characters - typed.length,
  };
  const isTyped =
    room.tokens >= 0 && (room.characters >= 0 || (sections.length === 0 && typed.length <= MAX_TYPED_CHARACTERS));
  const [inPrompt, inBundle]: [Section[], Section[]] = [[], []];
  const counts = new Map<string, number>();
  for (const section of sections) {
    const count = tokensIn(section.text) + 1;
    const fits = count <= room.tokens && section.text.length + 2 <= room.characters;
    if (fits)
      Object.assign(room, { tokens: room.tokens - count, characters: room.characters - section.text.length - 2 });
    (fits ? inPrompt : inBundle).push(section);
    counts.set(section.label, count);
    tokens += count;
  }

  const joined = (some: Section[]): string => some.map(({ text }) => text).join('\n\n');
  const uploads = request.uploads.filter((upload) => !isBundle(upload));
  if (inBundle.length > 0) uploads.push(bundleUpload(joined(inBundle)));
  checkUploadCount(uploads.length + Number(!isTyped));
  const parts = [joined(inPrompt), inBundle.length > 0 && REST_IS_ATTACHED].filter(Boolean);
  const prompt = parts.length > 0 ? [typed.trimEnd(), ...parts].join('\n\n') : typed;
  const bundled = new Set(inBundle.map(({ label }) => label));
  const read = context.map(
    ({ label, text }): AttachedFile => ({ path: label, bytes: Buffer.byteLength(text), sentAs: 'prompt' }),
  );
  const files = [...read, ...request.files].map(
    (file): AttachedFile =>
      counts.has(file.path)
        ? { ...file, tokens: counts.get(file.path), sentAs: bundled.has(file.path) ? 'bundle' : 'prompt' }
        : file,
  );
  const fitted = { given: await givenContentOf(request), tokens, isTyped };
  return { ...request, files, uploads, params: { ...params, prompt, fitted } };
}
