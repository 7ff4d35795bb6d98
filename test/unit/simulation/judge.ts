// What callers were told and what the broker journaled, against what the site stored.
import { isUnderWay } from '../../../shared/wire/turn.js';
import { FIRST_ACCOUNT } from './site.js';

/** The stated window: `freshMs`, and the longest that a dispatch and its permit may take. */
const FORK_WINDOW_MS = 3000 + 20_000 + 5000;

const messagesOf = (world, key) =>
  world.site.messages.filter(({ attemptId }) => world.rootOf(world.keyOf(attemptId)) === key);

function newestOf(world, key) {
  const record = world.committed.get(key);
  return record?.resentAs ? newestOf(world, record.resentAs) : record;
}

/** The stated limits: with no marker, a message can be found again only by its id, or by its place and its words. */
function mayStayUnknown(world, turns, { key, way, place, prompt }) {
  const { state, userMessageId, permit } = newestOf(world, key);
  if (way === 'marked' || way === 'steer' || state !== 'unknown') return false;
  const hasRival = (other) =>
    other.key !== key &&
    other.prompt === prompt &&
    other.way !== 'marked' &&
    newestOf(world, other.key)?.state === 'unknown';
  return !userMessageId && (place === 'new' || permit.baseline === undefined || turns.some(hasRival));
}

export function unfinished(world, turns) {
  // A turn of the account that the person has left waits for them to come back, and so do those behind it.
  if ([...world.committed.values()].some(({ fingerprint = FIRST_ACCOUNT }) => fingerprint !== FIRST_ACCOUNT)) return [];
  return turns.flatMap((turn) => {
    const state = newestOf(world, turn.key)?.state;
    if (isUnderWay(state)) return `${turn.key} is still ${state}`;
    const [message] = messagesOf(world, turn.key);
    const mayBeStopped = state === 'stopped' && (message?.isStopped || world.toldToStop.has(turn.key));
    const isOwed = message && state !== 'done' && !mayBeStopped && !mayStayUnknown(world, turns, turn);
    return isOwed ? `${turn.key} was delivered, but is ${state}` : [];
  });
}

export function wrongSends(world, turns) {
  return turns.flatMap(({ key }) => {
    const messages = messagesOf(world, key);
    const isMissed = (hidden, { pressedAt }) => pressedAt - hidden.addedAt > FORK_WINDOW_MS;
    const faults = [
      messages.length > 1 && `${key} was stored ${messages.length} times`,
      messages.some(({ account }) => account !== (world.acceptedFor.get(key) ?? account)) &&
        `${key} went to another account`,
      messages.some((message) => message.hides.some((hidden) => isMissed(hidden, message))) &&
        `${key} forked its conversation`,
      messages.some(({ attemptId, id, conversationId }) => {
        const { resend } = world.committed.get(world.keyOf(attemptId)).request;
        const branch = world.site.conversations.get(conversationId).map((one) => one.id);
        return resend && branch.includes(id) && (branch[branch.indexOf(id) - 1] ?? null) !== resend.baseline;
      }) && `${key} was resent after another message`,
    ];
    return faults.filter(Boolean);
  });
}

export async function wrongAnswers(world, turns) {
  const faults = [];
  for (const { key } of turns.filter((turn) => world.committed.has(turn.key))) {
    const { state, answer, conversationId } = await world.broker.call('wait', {
      key: newestOf(world, key).key,
      timeoutMs: 0,
    });
    const [message] = messagesOf(world, key);
    if (world.toldNotAttempted.has(key) && world.pressesOf(key).length > 0)
      faults.push(`a caller was misled about ${key}`);
    if (state !== 'done') continue;
    if (answer.markdown !== message?.answer) faults.push(`${key} got "${answer.markdown}", which is not its answer`);
    else if (conversationId !== message.conversationId) faults.push(`${key} is in the wrong conversation`);
  }
  return faults;
}
