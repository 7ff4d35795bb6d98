// What callers were told and what the broker journaled, against what the site stored.

import { isResendable } from '../../../broker/daemon/turns/resends.js';
import { millisecondsIn } from '../../../shared/duration.js';
import { PERMIT_LIFETIME_MS } from '../../../shared/limits.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import { LONG_THREAD } from './document.js';
import { asStored, FIRST_ACCOUNT, LOAD_LENGTH, PINNED_CHATS } from './site.js';

/** The stated window: `freshMs`, and the longest that a dispatch and its permit may take. */
const FORK_WINDOW_MS = 3000 + 20_000 + 5000;
/** The stated limits of a search: how many chats it opens for an `unknown` turn, and how many for a resend. */
const [CHATS_SEARCHED, CHATS_READ_FOR_RESEND] = [5, 20];
const CLOCK_SKEW_MS = 10 * 60_000;

export const messagesOf = (world, key) =>
  world.site.messages.filter(({ attemptId }) => world.rootOf(world.keyOf(attemptId)) === key);

const lastingIdOf = ({ site }, { conversationId }) =>
  site.chats.get(conversationId).list === 'none' ? undefined : conversationId;

export function newestOf(world, key) {
  const record = world.committed.get(key);
  return record?.resentAs ? newestOf(world, record.resentAs) : record;
}

const withoutAppLink = (prompt) => prompt.replace(/^\[@[^)]*\) /, '');

/** The stated limits: with no marker, a message can be found again only by its id, or by its place and its words. */
function mayStayUnknown(world, turns, { key, way, place, prompt }) {
  const { state, userMessageId, permit } = newestOf(world, key);
  if (way === 'marked' || way === 'steer' || state !== 'unknown') return false;
  const hasRival = (other) =>
    other.key !== key &&
    withoutAppLink(other.prompt) === withoutAppLink(prompt) &&
    other.way !== 'marked' &&
    newestOf(world, other.key)?.state === 'unknown';
  return !userMessageId && (typeof place === 'string' || permit.baseline === undefined || turns.some(hasRival));
}

/** No load that a search makes shows the message: it is far up its conversation, or its chat is far down the list. */
function isOutOfReach({ site, schedule }, { place }, message) {
  const branch = site.conversations.get(message.conversationId);
  const rank = site.newestFirst(message.account).findIndex(({ id }) => id === message.conversationId);
  // The page alone shows no times, and has the pinned chats first.
  const pinnedAbove = !schedule.streamWitness && site.traits.pins === 'apart' ? PINNED_CHATS : 0;
  const isFarUp = branch.length - branch.indexOf(message) > LOAD_LENGTH;
  return isFarUp || (place === 'new' && rank + pinnedAbove >= CHATS_SEARCHED);
}

/** A temporary chat cannot be loaded, so its answer goes with its page or its stream, or when another is started there. */
function isLostWithItsChat({ site, pressLog }, { conversationId, attemptId }) {
  const { document, exchange } = pressLog.get(attemptId);
  const isShown = document.isAlive && exchange.status !== 'broken' && document.conversationId === conversationId;
  return site.chats.get(conversationId).list === 'none' && !isShown;
}

export function unfinished(world, turns) {
  // A turn of the account that the person has left waits for them to come back, and so do those behind it.
  if ([...world.committed.values()].some(({ fingerprint = FIRST_ACCOUNT }) => fingerprint !== FIRST_ACCOUNT)) return [];
  return turns.flatMap((turn) => {
    const state = newestOf(world, turn.key)?.state;
    // A follow-up waits for hours for someone to resend the turn before it.
    if (state === 'queued' && turn.after && isResendable(newestOf(world, turn.after))) return [];
    if (isUnderWay(state)) return `${turn.key} is still ${state}`;
    const [message] = messagesOf(world, turn.key);
    const isInterrupted = [...world.committed.values()].some(({ request }) =>
      request.interrupts?.includes(newestOf(world, turn.key)?.key),
    );
    const mayBeStopped = state === 'stopped' && (message?.isStopped || world.toldToStop.has(turn.key) || isInterrupted);
    if (!message || state === 'done' || mayBeStopped || isLostWithItsChat(world, message)) return [];
    if ((state === 'unknown' || state === 'failed') && isOutOfReach(world, turn, message)) return [];
    const hasOtherText = asStored(turn.prompt) !== turn.prompt;
    const isOwed = !mayStayUnknown(world, turns, turn) && !(state === 'unknown' && hasOtherText);
    return isOwed ? `${turn.key} was delivered, but is ${state}` : [];
  });
}

export function wrongSends(world, turns) {
  return turns.flatMap(({ key, after }) => {
    const messages = messagesOf(world, key);
    const isMissed = (hidden, { pressedAt }) => pressedAt - hidden.addedAt > FORK_WINDOW_MS;
    const faults = [
      messages.length > 1 && `${key} was stored ${messages.length} times`,
      messages.some(({ account }) => account !== (world.acceptedFor.get(key) ?? account)) &&
        `${key} went to another account`,
      messages.some((message) => message.hides.some((hidden) => isMissed(hidden, message))) &&
        `${key} forked its conversation`,
      after &&
        messages.some(({ conversationId }) => conversationId !== messagesOf(world, after)[0]?.conversationId) &&
        `${key} went to another temporary chat`,
      messages.some(({ attemptId, id, conversationId }) => {
        const { resend } = world.committed.get(world.keyOf(attemptId)).request;
        const branch = world.site.conversations.get(conversationId).map((one) => one.id);
        return resend && branch.includes(id) && (branch[branch.indexOf(id) - 1] ?? null) !== resend.baseline;
      }) && `${key} was resent after another message`,
    ];
    return faults.filter(Boolean);
  });
}

/** A proof is false if the site had the prompt by then, or got it later from the same press with no person's help. */
export function falseProofs(world) {
  const isFalse = ({ key, stored }) =>
    world.site.messages.some(
      (message) => world.keyOf(message.attemptId) === key && (stored.includes(message) || !message.isByHand),
    );
  return world.proofs.filter(isFalse).map(({ key }) => `${key} was held for lost, but ChatGPT has it`);
}

/** The site does not have the prompt, and fresh loads can show that. Such a prompt must be resent when asked. */
export function isPlainlyLost(world, { key, way, place }) {
  const { site, schedule } = world;
  const press = world.pressLog.get(world.pressesOf(newestOf(world, key).key)[0]);
  if (!press || messagesOf(world, key).length > 0 || way === 'steer' || place === 'temporary') return false;
  if (press.document.account !== FIRST_ACCOUNT) return false;
  if (place !== 'new') return site.conversations.get(world.conversations[place]).at(-1).id === press.lastId;
  // Rows show no times, so the page alone must read every chat.
  const since = schedule.streamWitness ? press.at - CLOCK_SKEW_MS : 0;
  const chats = site.newestFirst(FIRST_ACCOUNT).filter(({ updatedAt }) => updatedAt >= since);
  const longestRead = !schedule.streamWitness ? LONG_THREAD - 1 : site.traits.scrollsBack ? Infinity : LOAD_LENGTH;
  const showsItsStart = ({ id }) => site.conversations.get(id).length <= longestRead;
  return way === 'marked' && chats.length < CHATS_READ_FOR_RESEND && chats.every(showsItsStart);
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
    else if (conversationId !== lastingIdOf(world, message)) faults.push(`${key} is in the wrong conversation`);
  }
  return faults;
}

/** By the presses that the pages made, each of which may come as late after its permit as a permit lives. */
export function passedBudgets({ schedule: { budget }, pressLog }) {
  if (!budget) return [];
  const times = [...pressLog.values()].map(({ at }) => at).sort((one, other) => one - other);
  const leastMs = millisecondsIn(budget.per) - PERMIT_LIFETIME_MS;
  return times
    .slice(budget.turns)
    .flatMap((time, at) =>
      time - times[at] < leastMs ? `${budget.turns + 1} presses came within ${time - times[at]} ms` : [],
    );
}
