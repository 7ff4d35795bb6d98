// What the supervisors were told, against what the simulator received.
import { isDeepStrictEqual } from 'node:util';
import { shortfallsOf } from '../../shared/shortfall.js';
import { isUnderWay } from '../../shared/wire/turn.js';
import { contentsOf } from './outputs.js';

/** Without the marker, and a tool's pill. */
export const promptIn = (text) => /Question \d+/.exec(text)?.[0];

export function byPrompt(log) {
  const groups = new Map();
  for (const entry of log) groups.set(promptIn(entry.text), [...(groups.get(promptIn(entry.text)) ?? []), entry]);
  return ({ prompt }) => groups.get(prompt) ?? [];
}

const namesOf = (files = []) => files.map(({ name }) => name).join();

function isFalse({ state, confirmedAt, resendOf }, message) {
  if (!message) return state === 'done' || confirmedAt !== undefined;
  return state === 'not_sent' && !resendOf;
}

/** The page draws a file's link with no address. An answer that was read there has just its label, and must say so. */
function expectedText(stored, { source, lossy }) {
  return source === 'page' && lossy ? stored.replace(/\[(.*?)\]\(sandbox:.*?\)/, '$1') : stored;
}

function isWrong({ state, answer, conversationId, userMessageId }, message, request) {
  if (state !== 'done' || !message) return false;
  const isInItsPlace = request.temporary
    ? message.temporary
    : conversationId === message.conversationId && (request.conversation ?? conversationId).endsWith(conversationId);
  return (
    !isInItsPlace ||
    userMessageId !== message.id ||
    answer.markdown !== expectedText(message.answer, answer) ||
    message.state !== 'finished'
  );
}

/** Gives the keys of the turns that broke each promise. A call's last reply is its newest turn as it stands at the end. */
export function findViolations(site, calls) {
  const [messagesOf, requestsOf] = [byPrompt(site.messages), byPrompt(site.requests)];
  const keysOf = (breaks) =>
    calls.filter((call) => breaks(call, messagesOf(call.request)[0])).map(({ request }) => request.key);
  // A temporary chat dies with its tab, as the manual says.
  const isLostWithTab = ({ request }) => request.temporary;
  return {
    'stored twice': keysOf(({ request }) => messagesOf(request).length > 1),
    'sent twice by one key': keysOf(({ request, presses }) => requestsOf(request).length > presses),
    'false verdicts': keysOf(
      ({ replies, presses }, message) => replies.some((reply) => isFalse(reply, message)) || (message && presses === 0),
    ),
    'wrong answers': keysOf(({ replies, request }, message) =>
      replies.some((reply) => isWrong(reply, message, request)),
    ),
    'wrong options': keysOf(({ request }, message) => message && (message.tool ?? undefined) !== request.tool),
    'wrong files': keysOf(
      ({ request }, message) => message && namesOf(message.attachments) !== namesOf(request.uploads),
    ),
    'wrong artifacts': keysOf(
      ({ request, output, artifacts }) =>
        artifacts && !isDeepStrictEqual(artifacts.saved, [output.bytesOf(request.prompt)]),
    ),
    'unreported losses': keysOf(({ request, output, replies }) =>
      replies.some(
        ({ answer }) =>
          output?.bytesOf &&
          answer &&
          shortfallsOf(answer).length === 0 &&
          !isDeepStrictEqual(contentsOf(answer), [output.bytesOf(request.prompt)]),
      ),
    ),
    'unrecovered deliveries': keysOf(
      (call, message) => message && call.replies.at(-1).state !== 'done' && !isLostWithTab(call),
    ),
    'stuck turns': keysOf(({ replies }) => replies.some(({ state }) => isUnderWay(state))),
  };
}

/** Gestures that could send, beyond one Send for each key that was called `attempted`. */
export function countExtraPresses({ presses }, calls) {
  const countOf = (...kinds) => presses.filter(({ kind }) => kinds.includes(kind)).length;
  const attempted = calls.reduce((sum, call) => sum + call.presses, 0);
  return (
    Math.max(countOf('send') - attempted, 0) +
    countOf('enter', 'stop', 'retry', 'regenerate', 'prefer', 'dialog', 'delete', 'archive', 'pin')
  );
}
