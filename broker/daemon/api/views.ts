import type { Turn } from '../../../shared/wire/turn.js';
import { attemptIdOf, type TurnRecord } from '../journal/records.js';
import { typedText } from '../sends/message.js';
import type { Parts } from '../turns/parts.js';
import { isIn, isPressed } from '../turns/phases.js';

const iso = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();

/** A turn as clients see it, without its answer or partial text. */
export function outlineOf({ journal, progressStore, accounts }: Parts, turn: TurnRecord): Turn {
  const { key, state, request, draftLeft, draftStashed, pruned, conversationId, conversationUrl } = turn;
  const progress = progressStore.find(key);
  const wait = isIn(turn, 'filling') ? undefined : progress?.wait;
  return {
    key,
    state,
    mutation: isPressed(turn) ? 'attempted' : 'not_attempted',
    attemptId: attemptIdOf(turn),
    createdAt: new Date(turn.createdAt).toISOString(),
    draftLeft,
    draftStashed,
    pruned,
    waitingFor: wait?.waitingFor,
    retryAt: iso(wait?.retryAt),
    sentAt: iso(turn.sentAt),
    confirmedAt: iso(turn.confirmedAt),
    endedAt: iso(turn.endedAt),
    lastActivityAt: iso(progress?.lastActivityAt ?? turn.lastActivityAt ?? turn.confirmedAt),
    account: accounts.nameOf(turn.owner) ?? turn.owner?.account,
    conversationId,
    conversationUrl,
    userMessageId: turn.userMessageId,
    textToPaste: request.manual && state === 'queued' ? typedText(journal, turn) : undefined,
    error: turn.error ?? wait?.error,
  };
}

export function viewOf(parts: Parts, turn: TurnRecord): Turn {
  const { texts } = parts.journal;
  const outline = outlineOf(parts, turn);
  if (turn.state === 'done') return { ...outline, answer: texts.get(turn, 'answer') };
  const partial = isIn(turn, 'failed', 'stopped')
    ? texts.get(turn, 'partial')
    : parts.progressStore.find(turn.key)?.partial;
  return { ...outline, partial: partial || undefined };
}
