// A second press for one prompt. It is a turn of its own, under its own permit, and only ever made when asked for.

import { randomUUID } from 'node:crypto';
import { MAX_KEY_LENGTH } from '../../../shared/limits.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord } from '../journal/records.js';
import type { TurnFields, TurnStore } from '../journal/turn-store.js';
import { destinationOf } from './destination.js';
import { journalOnce, keyConflict } from './keys.js';
import { remainingSendBy } from './origin.js';
import { isIn } from './phases.js';
import { handOver } from './transitions.js';

/** With the growing blocks between them, they span hours. */
const MAX_UNATTENDED_RESENDS = 5;

export function newestResendOf(turns: TurnStore, turn: TurnRecord): TurnRecord {
  return turn.resentAs === undefined ? turn : newestResendOf(turns, turns.get(turn.resentAs));
}

/** The turn that stands for a key: its newest resend, if its caller left resending to the broker. */
export function standInFor(turns: TurnStore, turn: TurnRecord): TurnRecord {
  return turn.request.resendRefused ? newestResendOf(turns, turn) : turn;
}

/** Why no load could show that a prompt for this destination is absent. */
function whyUnprovable(turn: TurnRecord): string | false {
  const { refused, request } = turn;
  const noLoad = 'A temporary chat cannot be loaded to see what it holds.';
  switch (destinationOf(turn).kind) {
    case 'conversation':
      return false;
    case 'new_chat':
      return !refused && !request.marker && 'Without a marker, a lost new chat cannot be told from others.';
    case 'new_temporary_chat':
      return !refused && noLoad;
    case 'temporary_follow_up':
      return noLoad;
    case 'steer':
      return 'It was meant for a turn that was running then.';
  }
}

/** What the journal alone rules out. A fresh load then has the last word: see follow/resend-proof.ts. */
export function whyNotResendable(turn: TurnRecord): string | undefined {
  const { permit, error } = turn;
  const reasons = [
    turn.resentAs && `It has a resend, ${turn.resentAs}.`,
    turn.confirmedAt !== undefined && 'ChatGPT has its prompt.',
    !permit && 'Send was not pressed.',
    !isIn(turn, 'failed', 'searching', 'not_found') && 'Its prompt may still arrive, or has not yet been looked for.',
    error?.code === 'abandoned' && 'It was given up.',
    error?.code === 'message_too_long' && 'ChatGPT would refuse its length again.',
    turn.pruned && 'Its prompt was erased.',
    permit?.baseline === undefined && 'The page could not tell where the conversation ended when it was sent.',
    whyUnprovable(turn),
  ];
  return reasons.find(Boolean) || undefined;
}

export const isResendable = (turn: TurnRecord): boolean =>
  isIn(turn, 'failed', 'searching', 'not_found') && !whyNotResendable(turn);

function freeKeyAfter({ turns }: Journal, { key, request }: TurnRecord, count: number): string {
  const stem = [...(request.resend ? key.replace(/~\w+$/, '') : key)].slice(0, MAX_KEY_LENGTH / 2 - 10).join('');
  const plain = `${stem}~${count + 1}`;
  return turns.find(plain) ? `${stem}~${randomUUID().slice(0, 8)}` : plain;
}

/** It keeps the marker, so that the page knows the first send if that turns up after all, and the digest, so that repeats join. */
export function journalResend(journal: Journal, turn: TurnRecord, newKey?: string, isProven = false): TurnRecord {
  const { digest, identity, owner, fingerprint, promptFile, conversationId, conversationUrl, request } = turn;
  const count = (request.resend?.count ?? 0) + 1;
  const key = newKey ?? freeKeyAfter(journal, turn, count);
  if (journal.turns.find(key)?.digest) throw keyConflict(key);
  const resend = { of: turn.key, count, seq: request.resend?.seq ?? turn.seq, baseline: turn.permit?.baseline ?? null };
  const same = { digest, identity, owner, fingerprint, promptFile, conversationId, conversationUrl };
  const sendBy = request.resendRefused ? turn.sendBy : remainingSendBy(turn);
  const fields: TurnFields = {
    ...same,
    key,
    inputTokens: turn.inputTokens,
    sendBy,
    resendProvenAt: isProven ? Date.now() : undefined,
    attempt: 1,
    request: { ...request, origin: 'ask', mode: 'send', resend },
  };
  return journal.db.transaction(() => {
    const successor = journalOnce(journal, fields, journal.texts.get(turn, 'prompt') ?? '').turn;
    handOver(journal, turn, key);
    return successor;
  });
}

/** Call it in the transaction that fails the turn, so that no waiter sees the refusal without its resend. */
export function resendIfAsked(journal: Journal, turn: TurnRecord): void {
  const { request, refused, wish } = turn;
  const isWanted = request.resendRefused && refused && !wish && (request.resend?.count ?? 0) < MAX_UNATTENDED_RESENDS;
  if (isWanted && isResendable(turn)) journalResend(journal, turn);
}
