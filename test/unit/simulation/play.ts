import { CHATGPT_HOME, conversationUrlOf } from '../../../shared/place.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import { installClock, pause } from './clock.js';
import { World } from './world.js';

const STORM_MS = 90_000;
const CALM_MS = 40 * 60_000;

async function askOnce({ broker, conversations }, { key, prompt, way, place }) {
  const conversation = conversations[place];
  return broker.call('ask', { key, prompt, conversation, marker: way === 'marked' });
}

async function dispatchOnce(world, { key, prompt, place }) {
  const conversationId = world.conversations[place];
  const identity = conversationId
    ? { namespace: 'chatgpt.conversation', conversationId, canonicalUrl: conversationUrlOf(conversationId) }
    : { namespace: 'chatgpt.bootstrap', bootstrapKey: key, projectUrl: CHATGPT_HOME };
  const { target } = await world.broker.call('target_ensure', { identity, createIfMissing: true });
  const result = target && (await world.broker.call('target_dispatch', { targetId: target.targetId, prompt, key }));
  if (result?.mutation === 'not_attempted') world.toldNotAttempted.add(key);
}

async function playTurn(world, turn) {
  await pause(turn.startMs);
  const callers = Array.from({ length: turn.callers }, async (_, index) => {
    await pause(index * world.pick(0, 20, 5000));
    await (turn.way === 'port' ? dispatchOnce : askOnce)(world, turn);
  });
  if (turn.cancelMs !== undefined) {
    await pause(turn.cancelMs);
    const { state } = await world.broker.call('cancel', { key: turn.key });
    if (state === 'not_sent') world.toldNotAttempted.add(turn.key);
  }
  await Promise.all(callers);
}

const messageOf = (world, key) => world.site.messages.find(({ attemptId }) => world.keyOf(attemptId) === key);

/** The stated limits: with no marker, a message can be found again only by its id, or by its place and its words. */
function mayStayUnknown(world, turns, { key, way, place, prompt }) {
  const { state, userMessageId, permit } = world.committed.get(key);
  if (way === 'marked' || state !== 'unknown') return false;
  const hasRival = (other) =>
    other.key !== key &&
    other.prompt === prompt &&
    other.way !== 'marked' &&
    world.committed.get(other.key)?.state === 'unknown';
  return !userMessageId && (place === 'new' || permit.baseline === undefined || turns.some(hasRival));
}

function unfinished(world, turns) {
  return turns.flatMap((turn) => {
    const state = world.committed.get(turn.key)?.state;
    if (isUnderWay(state)) return `${turn.key} is still ${state}`;
    const isOwed = messageOf(world, turn.key) && state !== 'done' && !mayStayUnknown(world, turns, turn);
    return isOwed ? `${turn.key} was delivered, but is ${state}` : [];
  });
}

async function wrongAnswers(world, turns) {
  const faults = [];
  for (const { key } of turns.filter((turn) => world.committed.has(turn.key))) {
    const { state, answer, conversationId } = await world.broker.call('wait', { key, timeoutMs: 0 });
    const message = messageOf(world, key);
    if (world.toldNotAttempted.has(key) && world.pressesOf(key).length > 0)
      faults.push(`a caller was misled about ${key}`);
    if (state !== 'done') continue;
    if (answer.markdown !== message?.answer) faults.push(`${key} got "${answer.markdown}", which is not its answer`);
    else if (conversationId !== message.conversationId) faults.push(`${key} is in the wrong conversation`);
  }
  return faults;
}

/** Runs one schedule: a storm of faults, then calm. Gives the world as it ended, with its `violations`. */
export async function play(schedule) {
  const clock = installClock();
  const finish = async (work, limitMs) => {
    let outcome;
    work.then((value) => (outcome = { value }));
    await clock.runUntil(() => outcome, limitMs);
    return outcome;
  };
  const world = Object.assign(new World(schedule, clock), { toldNotAttempted: new Set() });
  const turns = schedule.turns.map((turn, index) => ({
    ...turn,
    key: `key${index}`,
    prompt: turn.saysContinue ? 'continue' : `Prompt ${index}`,
  }));
  try {
    await finish(world.open(), STORM_MS);
    world.isStormy = true;
    setTimeout(() => Object.assign(world, { isStormy: false }), STORM_MS);
    if (!(await finish(Promise.all(turns.map((turn) => playTurn(world, turn))), CALM_MS)))
      world.violations.push('a call never ended');
    // Long enough for any late message or request to land.
    const isQuiet = () => unfinished(world, turns).length === 0;
    await clock.runUntil(isQuiet, CALM_MS);
    world.isStormy = false;
    await finish(pause(8000), CALM_MS);
    await clock.runUntil(isQuiet, CALM_MS);
    world.violations.push(...unfinished(world, turns), ...(await finish(wrongAnswers(world, turns), CALM_MS)).value);
    return world;
  } finally {
    world.broker.kill();
    clock.uninstall();
  }
}
