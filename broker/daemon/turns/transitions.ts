// The only writer of a turn's state. Each function is one conditional transaction.

import { describeError, type ErrorInfo, TabtetherError } from '../../../shared/errors.js';
import { tokensInBytes } from '../../../shared/tokens.js';
import type { Answer } from '../../../shared/wire/answer.js';
import type { TurnState } from '../../../shared/wire/turn.js';
import type { Step } from '../journal/event-store.js';
import type { Journal } from '../journal/journal.js';
import type { Owner } from '../journal/records.js';
import { attemptIdOf, type TurnRecord } from '../journal/records.js';
import type { TurnChanges, TurnFields } from '../journal/turn-store.js';
import { remainingSendBy } from './origin.js';
import { isIn, isPressed, isStopAsked } from './phases.js';

/** The states that each may move to. A test holds the diagram in docs/guarantee.md to this. */
export const NEXT_STATES: Record<TurnState, TurnState[]> = {
  queued: ['sending', 'not_sent', 'generating'],
  sending: ['queued', 'not_sent', 'generating', 'unknown', 'stopped', 'failed'],
  generating: ['done', 'stopped', 'failed'],
  unknown: ['queued', 'generating', 'stopped', 'failed'],
  not_sent: ['queued', 'generating'],
  stopped: ['done'],
  failed: ['done'],
  done: [],
};

function move(journal: Journal, turn: TurnRecord, state: TurnState, changes: TurnChanges, step?: Step): TurnRecord {
  if (state !== turn.state && !NEXT_STATES[turn.state].includes(state)) {
    throw new TabtetherError('state_conflict', `A turn that is ${turn.state} cannot become ${state}.`);
  }
  return journal.turns.write(turn, { ...changes, state }, step);
}

/** With an error it is `not_sent` from the start. */
export function begin(journal: Journal, fields: TurnFields): TurnRecord {
  const { error } = fields;
  if (error) return journal.turns.add({ ...fields, state: 'not_sent', endedAt: Date.now() }, { code: error.code });
  return journal.turns.add({ ...fields, state: 'queued' });
}

/** Names the one document that may ask for the permit. */
export function offer(journal: Journal, turn: TurnRecord, changes: TurnChanges): TurnRecord {
  const attempt = turn.attempt + Number(turn.isAttemptUsed ?? false);
  const step = { type: 'sending', detail: { providerId: changes.offer?.providerId } };
  return move(journal, turn, 'sending', { ...changes, attempt, isAttemptUsed: true }, step);
}

/** With no permit out, committing this makes `not_attempted` certain: a late arm is refused. */
export function revoke(journal: Journal, turn: TurnRecord, { code }: ErrorInfo, draftLeft: boolean): void {
  const changes = { offer: undefined, draftLeft: draftLeft || undefined };
  move(journal, turn, 'queued', changes, { type: 'revoked', detail: { code } });
}

/** Makes a turn `not_sent`, unless it is too late for that. */
export function endUnsent(journal: Journal, turn: TurnRecord, error: ErrorInfo): undefined {
  if (!isIn(turn, 'queued', 'filling')) return;
  const draftLeft = turn.draftLeft || turn.offer !== undefined || undefined;
  const changes = { offer: undefined, draftLeft, error, endedAt: Date.now() };
  move(journal, turn, 'not_sent', changes, { type: 'not_sent', detail: { code: error.code } });
}

export const sendByPassed = (): ErrorInfo =>
  describeError('send_by_passed', 'The time to send by passed before Send could be pressed.');

const cancelled = (): ErrorInfo => describeError('cancelled', 'The turn was cancelled before Send was pressed.');

/** Once the permit is out, the request can only be noted. */
export function cancelOrStop(journal: Journal, turn: TurnRecord, verb: 'cancel' | 'stop'): void {
  if (isStopAsked(turn)) return;
  if (!isPressed(turn)) endUnsent(journal, turn, cancelled());
  else if (isIn(turn, 'permitted') || (isIn(turn, 'generating') && verb === 'stop')) {
    journal.turns.change(turn, { wish: verb }, { type: `${verb}_asked` });
  }
}

/** A caller that has been told `unknown`, or has asked to stop, must not find that the prompt went after all. */
export function takePermitBack(journal: Journal, turn: TurnRecord, cause: ErrorInfo, draftLeft?: true): void {
  const goesOn = turn.state === 'sending' && !turn.wish;
  journal.db.transaction(() => {
    const cleared = { permit: undefined, sentAt: undefined, searches: undefined, error: undefined, wish: undefined };
    const step = { type: 'permit_given_up', detail: { code: cause.code } };
    const back = move(journal, turn, 'queued', { ...cleared, endedAt: undefined, draftLeft }, step);
    if (!goesOn) endUnsent(journal, back, turn.wish ? cancelled() : cause);
  });
}

export function queueAgain(journal: Journal, turn: TurnRecord, owner: Owner | undefined): void {
  const fresh = { attempt: turn.attempt + 1, isAttemptUsed: false, error: undefined, endedAt: undefined };
  const sendBy = remainingSendBy(turn);
  const step = { type: 'queued', detail: { follows: attemptIdOf(turn) } };
  move(
    journal,
    turn,
    'queued',
    {
      ...fresh,
      sendBy,
      owner,
      request: {
        ...turn.request,
        origin: 'ask',
        interrupts: turn.error?.code === 'stop_unconfirmed' ? [] : turn.request.interrupts,
      },
    },
    step,
  );
}

/** The server has the prompt. A turn that has broken off stays so until its whole answer is seen. */
export function confirm(journal: Journal, turn: TurnRecord, learnt: TurnChanges, detail: Step['detail']): TurnRecord {
  const now = Date.now();
  const changes = {
    ...learnt,
    refused: undefined,
    confirmedAt: now,
    sentAt: turn.sentAt ?? now,
    offer: undefined,
    draftLeft: undefined,
  };
  if (isIn(turn, 'stopped', 'failed')) return journal.turns.change(turn, changes, { type: 'late_report', detail });
  const cleared = { error: undefined, endedAt: undefined };
  return move(journal, turn, 'generating', { ...changes, ...cleared }, { type: 'generating', detail });
}

/** `searches` is absent if no page could be read. */
export function declareUnknown(journal: Journal, turn: TurnRecord, searches?: number): void {
  const why = searches ? 'its message was not found' : 'no page could be read since';
  const error = describeError('delivery_unknown', `Send may have been pressed, but ${why}.`);
  const step = {
    type: turn.state === 'unknown' ? 'searched' : 'unknown',
    detail: { searched: searches !== undefined },
  };
  move(journal, turn, 'unknown', { searches, error, endedAt: turn.endedAt ?? Date.now() }, step);
}

/** Repairs a turn of a journal that has gone backwards. It stands for the moves that were lost, so it skips `NEXT_STATES`. */
export function presumePressed(journal: Journal, turn: TurnRecord, changes: TurnChanges): void {
  const state = isIn(turn, 'not_sent', 'stopped', 'failed') ? 'failed' : 'unknown';
  journal.turns.write(turn, { ...changes, state }, { type: state, detail: { code: changes.error?.code } });
}

/** From now on the prompt is the other key's, and this turn is not looked for again. */
export function handOver(journal: Journal, turn: TurnRecord, resentAs: string): void {
  const cause = turn.refused && turn.error ? turn.error : describeError('resent', 'Its prompt was lost on the way.');
  const error = {
    ...cause,
    fix: `Another turn has taken its place: \`tabtether wait ${resentAs}\` gives the outcome.`,
  };
  move(
    journal,
    turn,
    'failed',
    { resentAs, error, userMessageId: undefined },
    { type: 'resent', detail: { resentAs } },
  );
}

export function finish(journal: Journal, turn: TurnRecord, answer: Answer): void {
  const { source, model, lossy, markdown } = answer;
  const changes = {
    error: undefined,
    pruned: undefined,
    stopUnconfirmed: undefined,
    endedAt: Date.now(),
    lastActivityAt: Date.now(),
    outputTokens: tokensInBytes(Buffer.byteLength(markdown)),
    served: { model, effort: answer.effort },
  };
  const detail = { source, model, lossy: lossy !== undefined, length: markdown.length };
  journal.db.transaction(() => {
    journal.texts.set(turn, 'answer', answer);
    move(journal, turn, 'done', changes, { type: 'done', detail });
  });
}

/** Ends a pressed turn without a whole answer: `stopped` if that is the error's code, and otherwise `failed`. */
export function breakOff(
  journal: Journal,
  turn: TurnRecord,
  error: ErrorInfo,
  { partial, lastActivityAt }: { partial?: string; lastActivityAt?: number } = {},
  marks: Pick<TurnRecord, 'refused' | 'stopUnconfirmed'> = {},
): TurnRecord {
  const state = error.code === 'stopped' ? 'stopped' : 'failed';
  const step = { type: state, detail: { code: error.code } };
  return journal.db.transaction(() => {
    if (partial) journal.texts.set(turn, 'partial', partial);
    return move(journal, turn, state, { ...marks, error, endedAt: Date.now(), lastActivityAt }, step);
  });
}
