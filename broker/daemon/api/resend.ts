// The two verbs that make a new turn out of an earlier one.

import { randomUUID } from 'node:crypto';
import { describeError, TabtetherError } from '../../../shared/errors.js';
import { MAX_TYPED_CHARACTERS } from '../../../shared/limits.js';
import { normalizePrompt } from '../../../shared/prompt.js';
import type { Params } from '../../../shared/wire/methods.js';
import type { Turn } from '../../../shared/wire/turn.js';
import type { TurnRecord, TurnRequest } from '../journal/records.js';
import { RETURN_GRACE_MS } from '../providers/accounts.js';
import { digestOf, journalOnce, keyConflict, mintMarker, PLAIN_REQUEST } from '../turns/keys.js';
import { journalResend, standInFor, whyNotResendable } from '../turns/resends.js';
import type { Services } from './services.js';

type Uses = Pick<Services, 'journal' | 'registry' | 'accounts' | 'pacing' | 'readers' | 'resendProof' | 'views'>;

function refuseUnlessResendable(turn: TurnRecord): void {
  const why = whyNotResendable(turn);
  if (why) throw new TabtetherError('not_resendable', `The turn is ${turn.state}, and is not sent again. ${why}`);
}

/** A lost prompt is proven lost now. A refused one may be queued while its account is held, and is proven at its turn. */
async function proveNow(uses: Uses, turn: TurnRecord): Promise<boolean> {
  await uses.registry.awaitReturns(RETURN_GRACE_MS, uses.accounts.nameOf(turn.owner));
  const { provider, wait } = uses.readers.readerFor(turn, true);
  if (
    turn.refused &&
    (wait || uses.pacing.isUnproven(uses.registry.accountOfProvider(provider.id), turn.request.model))
  )
    return false;
  if (wait) throw TabtetherError.from(wait.error ?? describeError('provider_busy', 'The conversation is busy.'));
  await uses.resendProof.prove(turn, provider);
  return true;
}

export async function resend(uses: Uses, { key, newKey }: Params<'resend'>): Promise<Turn> {
  const { journal, views } = uses;
  const current = (): TurnRecord => journal.turns.get(key);
  if (!current().resentAs) {
    refuseUnlessResendable(current());
    if (newKey !== undefined && journal.turns.find(newKey)?.digest) throw keyConflict(newKey);
    // Another caller's resend may have moved the conversation on meanwhile. This one then joins it.
    const isProven = await proveNow(uses, current()).catch((error: unknown) =>
      current().resentAs ? false : Promise.reject(error),
    );
    if (!current().resentAs) {
      refuseUnlessResendable(current());
      return views.whole(journalResend(journal, current(), newKey, isProven));
    }
  }
  return { ...views.whole(journal.turns.get(current().resentAs as string)), replayed: true };
}

export async function steer({ journal, views }: Uses, params: Params<'steer'>): Promise<Turn> {
  const prompt = normalizePrompt(params.prompt);
  if (prompt.length > MAX_TYPED_CHARACTERS)
    throw new TabtetherError('prompt_too_large', 'The message is too long to type into a running turn.', {
      fix: 'Shorten it.',
    });
  const running = standInFor(journal.turns, journal.turns.get(params.key));
  const { clientId, temporary, model } = running.request;
  const digest = digestOf(prompt, { steers: params.key });
  const key = params.newKey ?? journal.turns.unsettled().find((turn) => turn.digest === digest)?.key ?? randomUUID();
  const request: TurnRequest = {
    ...PLAIN_REQUEST,
    draft: 'fail',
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
