import { randomUUID } from 'node:crypto';
import { TabtetherError } from '../../../shared/errors.js';
import { MAX_TYPED_CHARACTERS } from '../../../shared/limits.js';
import { normalizePrompt } from '../../../shared/prompt.js';
import type { Params } from '../../../shared/wire/methods.js';
import type { StoredFile } from '../../../shared/wire/provider/command-parts.js';
import type { Turn } from '../../../shared/wire/turn.js';
import type { TurnRequest } from '../journal/records.js';
import { digestOf, journalOnce, mintMarker, PLAIN_REQUEST } from '../turns/keys.js';
import { standInFor } from '../turns/resends.js';
import type { Services } from './services.js';

type Uses = Pick<Services, 'journal' | 'views' | 'files'>;

/** Queues a message that is added to a running turn. */
export async function steer({ journal, views, files: store }: Uses, params: Params<'steer'>): Promise<Turn> {
  const prompt = normalizePrompt(params.prompt);
  if (prompt.length > MAX_TYPED_CHARACTERS)
    throw new TabtetherError('prompt_too_large', 'The message is too long to type into a running turn.', {
      fix: 'Shorten it.',
    });
  const files: StoredFile[] = [];
  for (const upload of params.uploads ?? []) files.push(await store.storeUpload(upload));
  const running = standInFor(journal.turns, journal.turns.get(params.key));
  const { clientId, temporary, model } = running.request;
  const digest = digestOf(prompt, {
    steers: params.key,
    files: files.length > 0 ? files.map(({ name, digest }) => [name, digest]) : undefined,
  });
  const key = params.newKey ?? journal.turns.unsettled().find((turn) => turn.digest === digest)?.key ?? randomUUID();
  const request: TurnRequest = {
    ...PLAIN_REQUEST,
    draft: 'fail',
    files,
    marker: mintMarker(),
    steers: running.key,
    clientId,
    temporary,
    // The page sets no option for a steer. This says whose cap holds it.
    model,
  };
  const { owner, fingerprint } = running;
  const identity = temporary ? running.identity : undefined;
  const { isRepeat } = journalOnce(journal, { key, digest, request, identity, owner, fingerprint, attempt: 1 }, prompt);
  // The scheduler's pass comes first, so that the reply can say why it cannot go.
  await Promise.resolve();
  return { ...views.whole(journal.turns.get(key)), replayed: isRepeat || undefined };
}
