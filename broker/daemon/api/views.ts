import type { Turn } from '../../../shared/wire/turn.js';
import type { ProgressStore } from '../follow/progress.js';
import type { Journal } from '../journal/journal.js';
import { attemptIdOf, type TurnRecord } from '../journal/records.js';
import type { Accounts } from '../providers/accounts.js';
import { typedText } from '../sends/message.js';
import { isIn, isPressed } from '../turns/phases.js';

const iso = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();

/** Turns as clients see them. */
export class Views {
  constructor(
    private readonly journal: Journal,
    private readonly progressStore: ProgressStore,
    private readonly accounts: Accounts,
  ) {}

  /** Without its answer or partial text. */
  outline(turn: TurnRecord): Turn {
    const { key, state, request, draftLeft, draftStashed, pruned, conversationId, conversationUrl } = turn;
    const progress = this.progressStore.find(key);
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
      account: this.accounts.nameOf(turn.owner) ?? turn.owner?.account,
      conversationId,
      conversationUrl,
      userMessageId: turn.userMessageId,
      textToPaste: request.manual && state === 'queued' ? typedText(this.journal, turn) : undefined,
      error: turn.error ?? wait?.error,
    };
  }

  whole(turn: TurnRecord): Turn {
    const { texts } = this.journal;
    const outline = this.outline(turn);
    if (turn.state === 'done') return { ...outline, answer: texts.get(turn, 'answer') };
    const partial = isIn(turn, 'failed', 'stopped')
      ? texts.get(turn, 'partial')
      : this.progressStore.find(turn.key)?.partial;
    return { ...outline, partial: partial || undefined };
  }
}
