// The verbs with which a person or a supervisor steps into a turn's life. None of them can send a second time.

import { describeError, hasCode, TabtetherError } from '../../../shared/errors.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Params, Result } from '../../../shared/wire/methods.js';
import type { Turn } from '../../../shared/wire/turn.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import { attemptIdOf, type TurnRecord } from '../journal/records.js';
import { RETURN_GRACE_MS } from '../providers/accounts.js';
import { Binding } from '../providers/binding.js';
import { isOursToChange } from '../providers/tabs.js';
import { typedText } from '../sends/message.js';
import { findOrAddTombstone } from '../turns/keys.js';
import { isStopAsked } from '../turns/phases.js';
import { isResendable, standInFor } from '../turns/resends.js';
import { breakOff, cancelOrStop, endUnsent, queueAgain } from '../turns/transitions.js';
import { conversationNamed } from './conversation-name.js';
import { awaitEnd } from './reading/waiting.js';
import type { Services } from './services.js';

export type ControlUses = Pick<
  Services,
  | 'journal'
  | 'chores'
  | 'signals'
  | 'registry'
  | 'accounts'
  | 'targets'
  | 'progressStore'
  | 'search'
  | 'readers'
  | 'views'
>;

const STOP_WAIT_MS = 4000;

const viewNow = (uses: ControlUses, key: string): Turn => uses.views.whole(uses.journal.turns.get(key));

function conflict(turn: TurnRecord, why: string): TabtetherError {
  return new TabtetherError('state_conflict', `The turn is ${turn.state}: ${why}.`);
}

export function cancel(uses: ControlUses, { key }: Params<'cancel'>): Turn {
  const turn = standInFor(uses.journal.turns, findOrAddTombstone(uses.journal, key));
  cancelOrStop(uses.journal, turn, 'cancel');
  return viewNow(uses, turn.key);
}

/** It bars no key: only turns that exist are withdrawn. Those that were pressed come back as they are. */
export function cancelMany({ journal, views }: ControlUses, params: Params<'cancel_many'>): Result<'cancel_many'> {
  const { prefix, keys, interrupted } = params;
  if ((prefix === undefined) === (keys === undefined))
    throw new TabtetherError('invalid_request', 'Give either a prefix or keys.');
  const { db, turns } = journal;
  // Two keys can stand for one turn, as a refused one and its resend do.
  const standIns = (keys ?? []).flatMap((key) => turns.find(key) ?? []).map((turn) => standInFor(turns, turn).key);
  const named = [...new Set(standIns)].map((key) => turns.get(key));
  const chosen =
    prefix === undefined
      ? named
      : turns.unsettled().filter(({ key, state }) => key.startsWith(prefix) && isUnderWay(state));
  const withdrawn = describeError('withdrawn', 'Ctrl-C withdrew the turn before Send was pressed.');
  db.transaction(() => {
    for (const turn of chosen) {
      if (interrupted) endUnsent(journal, turn, withdrawn);
      else cancelOrStop(journal, turn, 'cancel');
    }
  });
  return { turns: chosen.map(({ key }) => views.outline(turns.get(key))) };
}

/** If the page does not answer in time, the turn comes back as it stands, and Stop is pressed as soon as it can be. */
export function stop(uses: ControlUses, { key }: Params<'stop'>): Promise<Turn> {
  cancelOrStop(uses.journal, standInFor(uses.journal.turns, findOrAddTombstone(uses.journal, key)), 'stop');
  return awaitEnd(uses, { key, timeoutMs: STOP_WAIT_MS });
}

export function retry(uses: ControlUses, { key, attemptId }: Params<'retry'>): Turn {
  const turn = uses.journal.turns.get(key);
  const [seq, attempt] = attemptId.split('.').map(Number);
  // That attempt has had its successor: this is a repeat of the call that opened it.
  if (seq === turn.seq && attempt && attempt < turn.attempt) return { ...uses.views.whole(turn), replayed: true };
  if (attemptId !== attemptIdOf(turn)) throw conflict(turn, `it has no attempt ${attemptId}`);
  if (turn.state !== 'not_sent') throw conflict(turn, 'only one that is not_sent can be retried');
  if (!turn.digest || turn.pruned) throw conflict(turn, 'its request is not stored, so repeat that first');
  // With its provider forgotten and no fingerprint, only a person can say whose it is, and this call does.
  const isOrphan = uses.accounts.nameOf(turn.owner) === undefined && !turn.fingerprint;
  queueAgain(uses.journal, turn, (isOrphan && uses.accounts.soleConnected()) || turn.owner);
  return viewNow(uses, key);
}

export async function lookAgain(uses: ControlUses, turn: TurnRecord, vouchedIn?: Identity): Promise<void> {
  await uses.registry.awaitReturns(RETURN_GRACE_MS, uses.accounts.nameOf(turn.owner));
  const { provider, wait } = uses.readers.readerFor(turn, false);
  if (wait) throw TabtetherError.from(wait.error ?? describeError('provider_busy', 'The conversation is busy.'));
  uses.progressStore.find(turn.key)?.forgetRuledOut();
  const { status } = await uses.search.look(turn.key, provider, { fresh: true, trustPage: true, vouchedIn });
  const now = uses.journal.turns.get(turn.key);
  const found = now.confirmedAt === undefined || status === 'unseen' ? 'absent' : status;
  if (now.revision === turn.revision) uses.journal.events.append({ type: 'searched', detail: { found } }, now);
}

export async function recheck(uses: ControlUses, { key }: Params<'recheck'>): Promise<Turn> {
  const turn = findOrAddTombstone(uses.journal, key);
  const isOpenToProof = turn.state === 'unknown' || turn.state === 'failed' || turn.state === 'stopped';
  if (turn.pruned || turn.resentAs) return uses.views.whole(turn);
  if (isOpenToProof) await lookAgain(uses, turn);
  else if (turn.state === 'not_sent' && turn.request.marker) await uses.search.inOpenTabs(turn);
  return viewNow(uses, key);
}

/** Makes sure that the page which held the permit has nothing left to send. */
async function retirePermit(uses: ControlUses, turn: TurnRecord): Promise<void> {
  const provider = turn.permit && uses.registry.connection(turn.permit.providerId);
  const holder = () => provider?.tabs.find(({ document }) => document?.documentId === turn.permit?.documentId);
  if (!provider || !turn.permit || !holder()) return;
  // A page takes its commands in order, so one that answers this is done with its dispatch.
  const hasAnswered = await new Binding(provider, turn.permit.documentId)
    .run({ kind: 'withdraw', text: typedText(uses.journal, turn) })
    .then(
      () => true,
      (error: unknown) => (hasCode(error, 'tab_lost', 'command_timeout') ? false : Promise.reject(error)),
    );
  const tab = holder();
  if (!tab || (hasAnswered && tab.document?.isGenerating)) return;
  if (isOursToChange(tab)) await uses.targets.pool.close(provider, tab);
  else if (!hasAnswered) {
    throw new TabtetherError(
      'tab_in_view',
      "The tab that held the permit does not answer, and is not tabtether's to close.",
    );
  }
}

export async function resolve(uses: ControlUses, { key, conversation, abandon }: Params<'resolve'>): Promise<Turn> {
  const { turns, events } = uses.journal;
  if ((conversation === undefined) === !abandon) {
    throw new TabtetherError('invalid_request', 'Give either the conversation that holds the prompt, or abandon.');
  }
  const vouchedIn = conversation === undefined ? undefined : conversationNamed(uses.journal, conversation);
  const turn = turns.get(key);
  if (abandon && turn.error?.code === 'abandoned') return { ...uses.views.whole(turn), replayed: true };
  const { isQuiet, shownWait } = uses.progressStore.find(key) ?? {};
  const isStuck = abandon && turn.state === 'generating' && Boolean(isQuiet || shownWait || isStopAsked(turn));
  if (turn.state !== 'unknown' && !isStuck && !(abandon && isResendable(turn)))
    throw conflict(turn, 'only one that is unknown, refused or stuck can be resolved');
  if (turn.state === 'unknown') await retirePermit(uses, turn);
  if (vouchedIn) await lookAgain(uses, turn, vouchedIn);
  const now = turns.get(key);
  if (now.state === 'unknown' && vouchedIn) throw conflict(now, 'its prompt was not found in that conversation');
  uses.journal.db.transaction(() => {
    events.append({ type: 'resolved', detail: { verdict: abandon ? 'abandon' : 'conversation' } }, now);
    const error = describeError('abandoned', 'A person gave the turn up.');
    if (abandon && now.state === turn.state) breakOff(uses.journal, now, error, uses.progressStore.find(key));
  });
  return viewNow(uses, key);
}
