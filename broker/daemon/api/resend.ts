// The one verb for trying a turn again. It does whatever is safe for the turn's state.

import { describeError, TabtetherError, toErrorInfo } from '../../../shared/errors.js';
import type { Params } from '../../../shared/wire/methods.js';
import type { Turn } from '../../../shared/wire/turn.js';
import type { TurnRecord } from '../journal/records.js';
import { attemptIdOf } from '../journal/records.js';
import { RETURN_GRACE_MS } from '../providers/accounts.js';
import { keyConflict } from '../turns/keys.js';
import { isIn } from '../turns/phases.js';
import { isResendable, journalResend, whyNotResendable } from '../turns/resends.js';
import { declareUnknown } from '../turns/transitions.js';
import { type ControlUses, lookAgain, retry } from './controls.js';
import type { Services } from './services.js';

type Uses = ControlUses & Pick<Services, 'pacing' | 'resendProof'>;

function refuseUnlessResendable(turn: TurnRecord, more = ''): void {
  const why = whyNotResendable(turn);
  if (why)
    throw new TabtetherError('not_resendable', `The turn is ${turn.state}, and is not sent again. ${why}${more}`);
}

/** A lost prompt is proven lost now. A refused one may be queued while its account is blocked, and is proven at its turn. */
async function proveNow(uses: Uses, turn: TurnRecord): Promise<boolean> {
  await uses.registry.awaitReturns(RETURN_GRACE_MS, uses.accounts.nameOf(turn.owner));
  const { provider, wait } = uses.readers.readerFor(turn, true);
  if (turn.refused && (wait || uses.pacing.isUnproven(uses.registry.accountOfProvider(provider.id), turn.request)))
    return false;
  if (wait) throw TabtetherError.from(wait.error ?? describeError('provider_busy', 'The conversation is busy.'));
  await uses.resendProof.prove(turn, provider);
  return true;
}

/** The turn was `not_sent`, has been queued again, and has not ended without an answer since. */
function isQueuedAgain({ journal }: Uses, turn: TurnRecord): boolean {
  if (!isIn(turn, 'queued', 'filling', 'permitted', 'generating', 'done')) return false;
  return journal.events.of(turn).some(({ type, detail }) => type === 'queued' && detail.follows !== undefined);
}

/** No proof of absence will read such a turn, so it is read now: its prompt or its whole answer may be there after all. */
function needsLook(turn: TurnRecord): boolean {
  const isClosed = turn.pruned || turn.resentAs || turn.refused || turn.error?.code === 'abandoned';
  return !isClosed && isIn(turn, 'unsearched', 'searching', 'not_found', 'failed', 'stopped') && !isResendable(turn);
}

async function look(uses: Uses, key: string): Promise<void> {
  const { journal } = uses;
  try {
    await lookAgain(uses, journal.turns.get(key));
  } catch (error) {
    const turn = journal.turns.get(key);
    if (isIn(turn, 'unsearched')) throw error;
    refuseUnlessResendable(turn, ` It could not be read again: ${toErrorInfo(error).message}`);
  }
  const turn = journal.turns.get(key);
  if (isIn(turn, 'unsearched') && turn.error?.code === 'delivery_unknown') declareUnknown(journal, turn, 1);
}

export async function resend(uses: Uses, { key, newKey, attemptId }: Params<'resend'>): Promise<Turn> {
  const { journal, views } = uses;
  const current = (): TurnRecord => journal.turns.get(key);
  if (current().state === 'not_sent') {
    if (newKey === undefined) return retry(uses, { key, attemptId: attemptId ?? attemptIdOf(current()) });
    throw new TabtetherError('not_resendable', 'The turn is not_sent, so it goes under its own key.', {
      fix: 'Run `tabtether resend KEY` without a new key.',
    });
  }
  if (isQueuedAgain(uses, current())) return { ...views.whole(current()), replayed: true };
  if (needsLook(current())) await look(uses, key);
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
