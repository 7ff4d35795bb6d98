import type { PendingWork, ToolUse } from '../../../shared/wire/answer.js';
import { type Setting, writtenOf } from '../reply/answer.js';
import { pendingWorkOf } from '../reply/ending.js';
import { type Certainty, idOf, isAnswer, isThought, isVisibleReply, type Message } from '../reply/message.js';
import { toolUsesOf } from '../reply/tool-uses.js';

/** All that is reported of an unfinished reply and that appended text cannot change. */
export interface Outline {
  written: Message[];
  /** Reasoning, and words that are not the answer after all, such as those with which a research starts. */
  asides: Message[];
  replyId?: string;
  pendingWork?: PendingWork;
  toolUses: ToolUse[];
}

export function outlineOf(reply: Message[], certainty: Certainty, setting: Setting, hasVariants: boolean): Outline {
  const isChoice = hasVariants && reply.some((message) => isAnswer(message) && message.end_turn === true);
  const pendingWork = isChoice ? 'choice' : pendingWorkOf(reply, certainty);
  const written = new Set(writtenOf(reply, setting));
  return {
    written: pendingWork === 'choice' ? [] : [...written],
    asides: reply.filter((message) => isThought(message) || (isAnswer(message) && !written.has(message))),
    replyId: idOf(reply.findLast(isVisibleReply)) || undefined,
    pendingWork,
    toolUses: toolUsesOf(reply),
  };
}
