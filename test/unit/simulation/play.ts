import { CHATGPT_HOME, conversationUrlOf } from '../../../shared/place.js';
import { installClock, pause } from './clock.js';
import { unfinished, wrongAnswers, wrongSends } from './judge.js';
import { World } from './world.js';

const STORM_MS = 90_000;
const CALM_MS = 40 * 60_000;

async function askOnce({ broker, conversations }, { key, prompt, way, place, recovery, steers }) {
  if (way === 'steer') return broker.call('steer', { key: steers, newKey: key, prompt });
  const conversation = conversations[place];
  return broker.call('ask', {
    key,
    prompt,
    conversation,
    marker: way === 'marked',
    resendRefused: recovery === 'unattended',
  });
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

/** As an eager caller does: it asks for a resend or a retry whatever the turn says, and leaves the refusing to the broker. */
async function recoverByHand({ broker, committed, toldNotAttempted, pick }, first) {
  let key = first;
  for (let round = 0; round < 4 && committed.has(key); round++) {
    const { state, attemptId } = await broker.call('wait', { key, timeoutMs: pick(300, 15_000) });
    if (state === 'done') return;
    if (state === 'not_sent') {
      toldNotAttempted.delete(key);
      await broker.call('retry', { key, attemptId });
      continue;
    }
    const replies = await Promise.all([broker.call('resend', { key }), broker.call('resend', { key })]);
    key = replies.find((reply) => reply.key)?.key ?? key;
    await pause(pick(0, 15_000));
  }
}

/** Until somewhere in an answer of 3, 200 or 4,000 ms, or close to its end, so that steers race it. */
async function awaitAnswerOf({ committed, pick }, key) {
  for (let looks = 0; looks < 100 && !committed.get(key)?.confirmedAt; looks++) await pause(50);
  await pause(pick(0, 0, 0, 150, 3500, 3950));
}

async function playTurn(world, turn) {
  await pause(turn.startMs);
  if (turn.way === 'steer') await awaitAnswerOf(world, turn.steers);
  const callers = Array.from({ length: turn.callers }, async (_, index) => {
    await pause(index * world.pick(0, 20, 5000));
    await (turn.way === 'port' ? dispatchOnce : askOnce)(world, turn);
  });
  if (turn.cancelMs !== undefined) {
    await pause(turn.cancelMs);
    if (turn.verb === 'stop') world.toldToStop.add(turn.key);
    const { state, key } = await world.broker.call(turn.verb, { key: turn.key });
    if (state === 'not_sent' && key === turn.key) world.toldNotAttempted.add(turn.key);
  }
  await Promise.all(callers);
  if (turn.recovery === 'by hand') await recoverByHand(world, turn.key);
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
  const world = Object.assign(new World(schedule, clock), { toldNotAttempted: new Set(), toldToStop: new Set() });
  const turns = schedule.turns.map((turn, index) => ({
    ...turn,
    // The page alone shows a steer in ways that the model of it lacks.
    ...(turn.way === 'steer' &&
      (index > 0 && schedule.streamWitness
        ? { steers: `key${index - 1}`, startMs: schedule.turns[index - 1].startMs }
        : { way: 'marked' })),
    key: `key${index}`,
    prompt: turn.saysContinue ? 'continue' : `Prompt ${index}`,
  }));
  try {
    await finish(world.open(), STORM_MS);
    world.storm();
    setTimeout(() => world.calm(), STORM_MS);
    if (!(await finish(Promise.all(turns.map((turn) => playTurn(world, turn))), CALM_MS)))
      world.violations.push('a call never ended');
    // Long enough for any late message or request to land.
    const isQuiet = () => unfinished(world, turns).length === 0;
    await clock.runUntil(isQuiet, CALM_MS);
    world.calm();
    await finish(pause(8000), CALM_MS);
    await clock.runUntil(isQuiet, CALM_MS);
    world.violations.push(
      ...unfinished(world, turns),
      ...wrongSends(world, turns),
      ...(await finish(wrongAnswers(world, turns), CALM_MS)).value,
    );
    return world;
  } finally {
    world.broker.kill();
    clock.uninstall();
  }
}
