import type { PendingWork, Trouble } from '../../../shared/wire/answer.js';
import type { ExchangeUpdate } from '../../../shared/wire/witness.js';
import { answerOf, type Setting } from '../reply/answer.js';
import type { Ending } from '../reply/ending.js';
import type { Message } from '../reply/message.js';
import { GrowingText } from './growing-text.js';
import type { Outline } from './outline.js';

/** What a report reads of a turn. */
export interface Reported {
  key: number;
  id: string;
  prompt: string;
  uploads: string[];
  conversationId: string;
  setting: Setting;
  reply: Message[];
  outline: Outline;
  holder: Reported;
  steered?: { id: string };
  steers: Set<unknown>;
  isDelivered: boolean;
  isStopping: boolean;
  isDone: boolean;
  openStreams: number;
  idle: ExchangeUpdate['status'];
  pendingWork: PendingWork | undefined;
  ending?: Ending;
  trouble?: Trouble;
  activity: number;
}

function statusOf({ ending, isStopping, pendingWork, openStreams, idle }: Reported): ExchangeUpdate['status'] {
  if (ending) return ending.status;
  if (isStopping) return 'stopped';
  // The server may keep the stream open while it waits for the person.
  if (pendingWork === 'approval') return 'waiting';
  if (openStreams > 0) return 'streaming';
  return pendingWork ? 'waiting' : idle;
}

/** Tells the content script what has changed in one turn. */
export class TurnReport {
  readonly #partial = new GrowingText();
  readonly #thoughts = new GrowingText();
  #ending?: Ending;
  #outline?: Outline;

  note(message: Message, path: string, appended: string): void {
    this.#partial.note(message, path, appended);
    this.#thoughts.note(message, path, appended);
  }

  /** What changed since the last report, or with `isWhole` everything. */
  take(turn: Reported, isWhole: boolean): ExchangeUpdate {
    const { holder } = turn;
    const { ending, outline } = holder;
    const status = statusOf(holder);
    const isSettled = ending && ending === this.#ending;
    const hasNewUses = isWhole || outline !== this.#outline || ending !== this.#ending;
    // The view takes a finished answer as the partial too, so that it crosses once.
    const finalText = ending && (ending.answer ? '' : answerOf(holder.reply, holder.setting).markdown);
    const partial = this.#partial.take(outline.written, isWhole || (!isSettled && !!this.#ending), finalText);
    this.#ending = ending;
    this.#outline = outline;
    return {
      key: turn.key,
      userMessageId: turn.id,
      conversationId: turn.conversationId || undefined,
      prompt: isWhole ? turn.prompt : undefined,
      uploads: isWhole && turn.uploads.length > 0 ? turn.uploads : undefined,
      delivered: turn.isDelivered,
      status,
      partial,
      thoughts: this.#thoughts.take(outline.asides, isWhole),
      answer: isWhole || !isSettled ? ending?.answer : undefined,
      replyId: ending?.answer?.messageId ?? outline.replyId,
      trouble: holder.trouble ?? ending?.trouble,
      pendingWork: status === 'waiting' ? holder.pendingWork : undefined,
      toolUses: hasNewUses
        ? outline.toolUses.map((use) => ({ ...use, isDone: use.isDone || holder.isDone }))
        : undefined,
      isStopUnconfirmed: (status === 'stopped' && !ending) || undefined,
      steers: turn.steered?.id,
      isSteered: turn.steers.size > 0 || undefined,
      activity: turn.activity + (holder === turn ? 0 : holder.activity),
    };
  }
}
