// What the supervisors were told, against what the simulator received.
import { isUnderWay } from '../../shared/wire/turn.js';
import { withoutMarker } from '../support/rig.js';

export const sentFor = (log, { prompt }) => log.filter(({ text }) => withoutMarker(text) === prompt);

function isFalse({ state, confirmedAt }, message) {
  if (!message) return state === 'done' || confirmedAt !== undefined;
  return state === 'not_sent';
}

function isWrong({ state, answer, conversationId, userMessageId }, message, request) {
  if (state !== 'done' || !message) return false;
  const isInItsPlace =
    conversationId === message.conversationId && (request.conversation ?? conversationId).endsWith(conversationId);
  return (
    !isInItsPlace || userMessageId !== message.id || answer.markdown !== message.answer || message.state !== 'finished'
  );
}

/** Gives the keys of the turns that broke each promise. A call's last reply is the turn as it stands at the end. */
export function findViolations(site, calls) {
  const keysOf = (breaks) =>
    calls
      .filter(({ request, replies }) => breaks(replies, sentFor(site.messages, request)[0], request))
      .map(({ request }) => request.key);
  return {
    duplicates: keysOf((_replies, _message, request) => sentFor(site.requests, request).length > 1),
    'false verdicts': keysOf(
      (replies, message) =>
        replies.some((reply) => isFalse(reply, message)) || (message && replies.at(-1).mutation !== 'attempted'),
    ),
    'wrong answers': keysOf((replies, message, request) => replies.some((reply) => isWrong(reply, message, request))),
    'unrecovered deliveries': keysOf((replies, message) => message && replies.at(-1).state !== 'done'),
    'stuck turns': keysOf((replies) => replies.some(({ state }) => isUnderWay(state))),
  };
}

/** Gestures beyond one Send for each turn that was called `attempted`. */
export function countExtraPresses({ presses }, calls) {
  const sends = presses.filter(({ kind }) => kind === 'send').length;
  const attempted = calls.filter(({ replies }) => replies.at(-1).mutation === 'attempted').length;
  return Math.max(sends - attempted, 0) + presses.length - sends;
}
