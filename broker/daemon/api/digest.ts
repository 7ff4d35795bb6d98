import { targetIdOf } from '../../../shared/identity.js';
import { placeOf } from '../../../shared/place.js';
import type { AskParams } from '../../../shared/wire/ask.js';
import { OPTION_ROWS } from '../../../shared/wire/ask-options.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { StoredFile } from '../../../shared/wire/provider/command-parts.js';
import { digestOf } from '../turns/keys.js';

const DIGESTED_OPTIONS = OPTION_ROWS.flatMap(([name, { digest }]) =>
  typeof digest === 'number' ? { name, digest } : [],
)
  .sort((one, other) => one.digest - other.digest)
  .map(({ name }) => name as keyof AskParams);

const isOff = (value: unknown): boolean => value === false || (Array.isArray(value) && value.length === 0);

/** Tells a repeat of a request from another request. An option that is absent or off adds nothing to it. */
export function digestOfAsk(
  sent: string,
  params: AskParams,
  identity: Identity | undefined,
  stored: StoredFile[],
): string {
  const { prompt, files } = params.fitted?.given ?? { prompt: sent, files: stored };
  const isNewChat = identity?.namespace === 'chatgpt.bootstrap';
  return digestOf(prompt, {
    place: isNewChat ? (placeOf(identity.projectUrl).projectId ?? '') : identity && targetIdOf(identity),
    files: files.map(({ name, digest }) => [name, digest]),
    current: (!identity && params.conversation !== undefined) || undefined,
    continues: params.continue ? (params.folder ?? '') : undefined,
    unmarked: params.marker === false || undefined,
    ...Object.fromEntries(DIGESTED_OPTIONS.map((name) => [name, isOff(params[name]) ? undefined : params[name]])),
  });
}
