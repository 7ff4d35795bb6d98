import type { Turn } from '../../../../shared/wire/turn.js';
import { type ChatChange, isSettled } from '../../../../shared/wire/turn.js';
import { erasureOf } from '../../journal/erasures.js';
import type { FileStore } from '../../journal/file-store.js';
import type { Journal } from '../../journal/journal.js';
import { attemptIdOf, type TurnRecord } from '../../journal/records.js';
import type { ProgressStore } from '../../live/progress.js';
import type { Accounts } from '../../providers/accounts.js';
import { typedText } from '../../sends/message.js';
import { isIn, isPressed, isStopAsked } from '../../turns/phases.js';
import { isResendable, newestResendOf } from '../../turns/resends.js';

const iso = (time: number | undefined): string | undefined =>
  time === undefined ? undefined : new Date(time).toISOString();

const RESEND_REFUSED =
  'ChatGPT did not take the prompt. `tabtether resend KEY` sends it again once the cause has gone.';
const RESEND_LOST =
  'Do not ask again. `tabtether resend KEY` looks once more, and sends it if a fresh load shows that it never arrived.';

/** Turns as clients see them. */
export class Views {
  constructor(
    private readonly journal: Journal,
    private readonly files: FileStore,
    private readonly progressStore: ProgressStore,
    private readonly accounts: Accounts,
  ) {}

  /** Without its answer or partial text. */
  outline(turn: TurnRecord): Turn {
    const { key, state, request, draftLeft, draftStashed, pruned, conversationId, conversationUrl } = turn;
    const progress = this.progressStore.find(key);
    const wait = isIn(turn, 'filling') ? undefined : progress?.shownWait;
    const resendable = isResendable(turn) || undefined;
    const isGenerating = state === 'generating';
    const { pendingWork, toolUses, seen } = (isGenerating && progress) || {};
    const pending = (isAsked: unknown): ChatChange | undefined =>
      isAsked && (state === 'done' || !isSettled(turn)) ? { state: 'pending' } : undefined;
    const error =
      erasureOf(this.journal.erasures, turn) ??
      turn.error ??
      wait?.error ??
      (isSettled(turn) ? undefined : this.journal.db.failure);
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
      resendable,
      resendOf: request.resend?.of,
      resentAs: turn.resentAs,
      resendState: turn.resentAs === undefined ? undefined : newestResendOf(this.journal.turns, turn).state,
      steers: request.steers,
      batch: request.batch,
      steered: turn.steered,
      temporary: request.temporary,
      stopUnconfirmed:
        turn.stopUnconfirmed || (isGenerating && (isStopAsked(turn) || seen?.isStopUnconfirmed)) || undefined,
      renamed: turn.renamed ?? pending(request.title),
      archived: turn.archived ?? pending(request.archive),
      workingOn: pendingWork === 'research' || pendingWork === 'image' ? pendingWork : undefined,
      toolUses,
      usage:
        turn.inputTokens === undefined
          ? undefined
          : { inputTokens: turn.inputTokens, outputTokens: turn.outputTokens ?? 0 },
      error: error && resendable ? { ...error, fix: turn.refused ? RESEND_REFUSED : RESEND_LOST } : error,
    };
  }

  whole(turn: TurnRecord): Turn {
    const { texts } = this.journal;
    const outline = this.outline(turn);
    if (turn.pruned) return outline;
    if (turn.state === 'done') {
      const answer = texts.get(turn, 'answer');
      return { ...outline, answer: answer?.artifacts ? this.files.made.present(turn, answer) : answer };
    }
    const partial = isIn(turn, 'failed', 'stopped')
      ? texts.get(turn, 'partial')
      : this.progressStore.find(turn.key)?.partial;
    return { ...outline, partial: partial || undefined };
  }
}
