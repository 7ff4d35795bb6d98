import type { Answer, Artifact, Trouble } from '../../../shared/wire/answer.js';
import { fields, text } from '../../json.js';
import { citationWriter } from './citations.js';
import { fallbackOf } from './components.js';
import {
  gapAfter,
  idOf,
  imagesOf,
  isAnswer,
  isFinished,
  isVisibleReply,
  type Message,
  metadataOf,
  roleOf,
  textOf,
} from './message.js';
import { trouble } from './trouble.js';

export interface Ending {
  status: 'done' | 'stopped' | 'failed';
  answer?: Answer;
  trouble?: Trouble;
}

/**
 * What is known besides the messages: nothing, that the server is not at work on the conversation,
 * or that this turn is over.
 */
export type Certainty = 'none' | 'idle' | 'over';

export const failure = (reason: Trouble): Ending => ({ status: 'failed', trouble: reason });
const CUT_SHORT = failure(trouble('interrupted', 'The reply ended before its answer was finished.'));
export const TWO_ANSWERS = failure(trouble('answer_choice', 'ChatGPT wrote two answers to choose from.'));

const joinTexts = (messages: Message[], write: (message: Message) => string): string =>
  messages.map((message, index) => gapAfter(messages[index - 1]) + write(message)).join('');

/** The reply as it stands. Its text is untouched, but for citation markers and components. */
export function answerOf(reply: Message[], servedModel = ''): Answer {
  const written = reply.filter(isAnswer).filter(textOf);
  const fallbacks = new Map(written.map((message) => [message, fallbackOf(message)]));
  const dropped: string[] = [];
  const cite = citationWriter(reply, dropped);
  const markdown = joinTexts(written, (message) => cite(fallbacks.get(message) || textOf(message), message));
  const source = joinTexts(written, textOf);
  const last = reply.findLast(isVisibleReply);
  const slug = (key: string): string =>
    text(metadataOf(last)[key] ?? metadataOf(reply.findLast((message) => metadataOf(message)[key]))[key]);
  const files = source.match(/(?<=\]\(<)sandbox:\/[^>\n]+|(?<=[("])sandbox:\/(?:[^\s()"]|\([^\s()]*\))+/g);
  const artifacts = [
    ...[...new Set(reply.flatMap(imagesOf))].map((ref): Artifact => ({ kind: 'image', ref })),
    ...[...new Set(files)].map((ref): Artifact => ({ kind: 'file', ref, name: ref.split('/').pop() })),
  ];
  return {
    markdown,
    messageId: idOf(last),
    model: slug('resolved_model_slug') || servedModel || slug('model_slug') || undefined,
    source: 'stream',
    ...(artifacts.length > 0 && { artifacts }),
    ...(dropped.length > 0 && { lossy: 'The answer has a widget with no text form, which is left out.' }),
    ...([...fallbacks.values()].some(Boolean) && {
      lossy: "The answer has components, and this is ChatGPT's plain rendering, which may leave their content out.",
      componentSource: source,
    }),
  };
}

/** Two messages that each end the turn are rivals if their lines of descent part before the first. */
function hasRivals(reply: Message[]): boolean {
  const [first, second] = reply.filter((message) => isAnswer(message) && message.end_turn === true);
  if (!second) return false;
  const parents = new Map(reply.map((message) => [message.id, metadataOf(message).parent_id]));
  const lineOf = (message?: Message): Set<unknown> => {
    const line = new Set([message?.id]);
    for (const id of line) if (parents.get(id)) line.add(parents.get(id));
    return line;
  };
  const [firstLine, secondLine] = [lineOf(first), lineOf(second)];
  return !secondLine.has(first?.id) && [...secondLine].some((id) => firstLine.has(id));
}

/** How the reply ended, if its messages prove that it did. */
export function endingOf(reply: Message[], certainty: Certainty, model?: string): Ending | undefined {
  const visible = reply.filter(isVisibleReply);
  const answer = reply.findLast(isAnswer);
  const newest = reply.findLast((message) => roleOf(message) !== 'system');
  const isOver = certainty === 'over';
  if (hasRivals(reply)) return TWO_ANSWERS;
  for (const message of [answer, answer?.end_turn ? answer : newest]) {
    const { finish_details, is_error } = metadataOf(message);
    const { type, reason = 'client_stopped' } = fields(finish_details);
    if (type === 'interrupted') return reason === 'client_stopped' ? { status: 'stopped' } : CUT_SHORT;
    if (message !== answer) break;
    if (is_error) return failure(trouble('turn_failed', 'ChatGPT gave an error in place of an answer.'));
    if (type === 'max_tokens' || type === 'content_filter')
      return failure(trouble('interrupted', `ChatGPT cut the answer short (${type}).`));
  }
  const endsInText = answer && (answer.end_turn ?? (isOver && answer === newest)) === true;
  const endsInImage =
    reply.flatMap(imagesOf).length > 0 && (isOver || (certainty === 'idle' && roleOf(newest) === 'tool'));
  const isWhole = visible.every((message) =>
    message === answer ? isFinished(message) : message.status !== 'in_progress',
  );
  return isWhole && (endsInText || endsInImage) ? { status: 'done', answer: answerOf(reply, model) } : undefined;
}
