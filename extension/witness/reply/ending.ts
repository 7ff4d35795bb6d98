import type { Answer, PendingWork, Trouble } from '../../../shared/wire/answer.js';
import { fields } from '../../json.js';
import { answerOf, type Setting, sinceSteering } from './answer.js';
import { unknownKindsOf } from './kinds.js';
import { isCanvasCall } from './markdown/canvas.js';
import {
  type Certainty,
  contentOf,
  imagesOf,
  isAnswer,
  isFinished,
  isPrompt,
  isVisibleReply,
  type Message,
  metadataOf,
  roleOf,
  textOf,
} from './message.js';
import { isResearch, researchOf } from './research.js';
import { causeIn, toolLimitIn, trouble } from './trouble.js';
import { awaitsApproval, awaitsImage, decisionOf, endsTurn, hasRivals, missingImages, newestOf } from './waiting.js';

export interface Ending {
  status: 'done' | 'stopped' | 'failed';
  answer?: Answer;
  trouble?: Trouble;
}

export const failure = (reason: Trouble): Ending => ({ status: 'failed', trouble: reason });
const CUT_SHORT = failure(trouble('interrupted', 'The reply ended before its answer was finished.'));
const NO_IMAGE = failure(trouble('turn_failed', 'ChatGPT could not make the image.'));
const RESEARCH_ENDINGS: Record<string, Ending> = {
  stopped: { status: 'stopped' },
  failed: failure(trouble('turn_failed', 'ChatGPT reported that the research failed.')),
  limited: failure(trouble('rate_limit', 'ChatGPT ended the research at a limit.')),
};

/** What the reply waits for, unless it has ended. */
export function pendingWorkOf(reply: Message[], certainty: Certainty): PendingWork | undefined {
  if (awaitsApproval(reply)) return 'approval';
  if (reply.some(isResearch)) return 'research';
  if (hasRivals(sinceSteering(reply))) return 'choice';
  return awaitsImage(reply, certainty) ? 'image' : undefined;
}

/** The ending of a reply that the server has marked as not whole. */
function earlyEndingOf(answer?: Message, newest?: Message): Ending | undefined {
  for (const message of [answer, answer?.end_turn ? answer : newest]) {
    const { finish_details, is_error } = metadataOf(message);
    const { type, reason = 'client_stopped' } = fields(finish_details);
    if (type === 'interrupted') return reason === 'client_stopped' ? { status: 'stopped' } : CUT_SHORT;
    if (message !== answer) break;
    if (is_error)
      return failure(trouble(causeIn(message ? textOf(message) : ''), 'ChatGPT gave an error in place of an answer.'));
    if (type === 'max_tokens' || type === 'content_filter')
      return failure(trouble('interrupted', `ChatGPT cut the answer short (${type}).`));
  }
  return undefined;
}

/** The empty and usually hidden message that follows an image or a document. */
const isClosing = (message: Message): boolean =>
  roleOf(message) === 'assistant' &&
  (message.recipient ?? 'all') === 'all' &&
  contentOf(message).content_type === 'text' &&
  (message.channel ?? 'final') === 'final' &&
  message.status !== 'in_progress' &&
  !textOf(message);

function isComplete(reply: Message[], certainty: Certainty): boolean {
  const answer = reply.findLast(isAnswer);
  const newest = newestOf(reply);
  if (!newest) return false;
  const isOver = certainty === 'over';
  const hasImage = reply.some((message) => imagesOf(message).length > 0);
  const isWhole = reply
    .filter(isVisibleReply)
    .every((one) => (one === answer && (textOf(one) || !hasImage) ? isFinished(one) : one.status !== 'in_progress'));
  // A steering prompt that nothing follows yet may still get an answer of its own.
  const isSteeredSince = reply.findLastIndex(isPrompt) > reply.findLastIndex(isVisibleReply);
  if (!isWhole || (isSteeredSince && certainty === 'none')) return false;
  if (answer && (answer.end_turn ?? (isOver && answer === newest)) === true) return true;
  const isClosed = isClosing(newest) && (newest.end_turn ?? certainty !== 'none') === true;
  if (hasImage && (isOver || isClosed || (certainty === 'idle' && roleOf(newest) === 'tool'))) return true;
  const isUnknown = (message: Message): boolean => unknownKindsOf(message).length > 0;
  if (isClosed && newest.end_turn) return reply.some((message) => isCanvasCall(message) || isUnknown(message));
  return isUnknown(newest) && isFinished(newest) && newest.end_turn === true;
}

/** How the reply ended, if its messages prove that it did. */
export function endingOf(all: Message[], certainty: Certainty, setting: Setting, isLoad = false): Ending | undefined {
  const reply = sinceSteering(all);
  const done = (): Ending => ({ status: 'done', answer: answerOf(all, setting) });
  const research = researchOf(reply)?.status;
  // Only a load is known to bring the report, so only a load can show that there is none to read.
  if (research === 'completed' || (research === 'unreadable' && isLoad)) return done();
  const limit = toolLimitIn(reply);
  if (limit && (certainty === 'over' || reply.some(endsTurn))) return failure(limit);
  const pendingWork = pendingWorkOf(reply, certainty);
  if (pendingWork === 'choice') return undefined;
  const newest = newestOf(reply);
  const early = RESEARCH_ENDINGS[research ?? ''] ?? earlyEndingOf(reply.findLast(isAnswer), newest);
  if (early || pendingWork) return early;
  const hasContent = reply.some((message) => imagesOf(message).length > 0 || (isAnswer(message) && textOf(message)));
  if (missingImages(reply) > 0 && !hasContent) return NO_IMAGE;
  if (isComplete(reply, certainty)) return done();
  return certainty === 'over' && decisionOf(newest).type === 'deny' ? { status: 'stopped' } : undefined;
}
