import { CHATGPT_HOME, conversationUrlOf } from '../../../shared/place.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import { installClock, pause } from './clock.js';
import {
  falseProofs,
  isPlainlyLost,
  messagesOf,
  newestOf,
  passedBudgets,
  unfinished,
  wrongAnswers,
  wrongSends,
} from './judge.js';
import { World } from './world.js';

const STORM_MS = 90_000;
const CALM_MS = 40 * 60_000;
/** By then every cued fault has come and gone. */
const PLOT_MS = 180_000;
/** Longer than any fault of a storm lasts, and than any request is on its way. */
const SETTLE_MS = 60_000;

const TEXTS = {
  plain: (words) => words,
  'app link': (words) => `[@Release Manager](plugin://releases) ${words}`,
  markdown: (words) => `**${words}**, ${'and more '.repeat(12)}to the end`,
  mention: (words) => `${words}, says <@U7>`,
};

function turnsOf({ turns, streamWitness }) {
  return turns.map((turn, index) => {
    const before = turns[index - 1];
    const key = `key${index}`;
    const prompt = TEXTS[turn.text ?? 'plain'](turn.saysContinue ? 'continue' : `Prompt ${index}`);
    // The page alone shows a steer in ways that the model of it lacks.
    if (turn.way === 'steer' && before && streamWitness)
      return { ...turn, key, prompt, steers: `key${index - 1}`, startMs: before.startMs };
    if (turn.place !== 'temporary') return { ...turn, key, prompt, way: turn.way === 'steer' ? 'marked' : turn.way };
    const follows = before?.place === 'temporary' && before.way !== 'steer';
    const following = follows && { after: `key${index - 1}`, startMs: Math.max(turn.startMs, before.startMs + 50) };
    return { ...turn, key, prompt, way: turn.way === 'unmarked' ? 'unmarked' : 'marked', ...following };
  });
}

async function askOnce({ broker, conversations }, { key, prompt, way, place, recovery, steers, after, interrupts }) {
  if (way === 'steer') return broker.call('steer', { key: steers, newKey: key, prompt });
  const conversation = conversations[place];
  return broker.call('ask', {
    key,
    prompt,
    conversation,
    after,
    interrupt: (interrupts && conversation !== undefined) || undefined,
    temporary: place === 'temporary' || undefined,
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

/** As an eager caller does: it asks for a resend whatever the turn says, and leaves the refusing to the broker. */
async function recoverByHand({ broker, committed, toldNotAttempted, pick }, first) {
  let key = first;
  for (let round = 0; round < 4 && committed.has(key); round++) {
    const { state, attemptId } = await broker.call('wait', { key, timeoutMs: pick(300, 15_000) });
    if (state === 'done') return;
    if (state === 'not_sent') toldNotAttempted.delete(key);
    // An attempt that ends meanwhile was not seen to end, so this call must not queue it again.
    const resend = () => broker.call('resend', { key, attemptId: state === 'not_sent' ? attemptId : 'none' });
    const replies = await Promise.all([resend(), resend()]);
    if (state === 'not_sent') continue;
    key = replies.find((reply) => reply.key)?.key ?? key;
    await pause(pick(0, 15_000));
  }
}

/** As a person does: once the turn has ended without an answer, they ask for a resend, and try again if it is refused. */
async function resendInDoubt(world, { key, resendAfterMs }) {
  for (let round = 0; round < 2; round++) {
    const newest = await world.broker.call('wait', { key: newestOf(world, key).key, timeoutMs: 15_000 });
    if (newest.state === 'done') return;
    if (newest.state !== 'unknown' && newest.state !== 'failed') {
      if (isUnderWay(newest.state) && performance.now() < PLOT_MS) round--;
      continue;
    }
    world.cue('doubt');
    await pause(round === 0 ? resendAfterMs : 15_000);
    world.cue('resend');
    await world.broker.callOnce('resend', { key: newest.key }, CALM_MS);
  }
}

/** What a person can do once all trouble has passed: have a hidden prompt looked for again, and resend a lost one. */
async function tidyUp(world, turns) {
  const { broker, schedule } = world;
  const isUnknown = ({ key }) => newestOf(world, key)?.state === 'unknown';
  if (turns.some(isUnknown)) await pause(SETTLE_MS);
  for (const turn of turns.filter(isUnknown)) {
    const { key } = newestOf(world, turn.key);
    if (schedule.cued?.some(({ downMs }) => downMs)) await broker.callOnce('recheck', { key }, CALM_MS);
    if (!isPlainlyLost(world, turn)) continue;
    world.dropFates();
    await world.resume();
    // A turn that could not be looked for during a rest is looked for now.
    await pause(SETTLE_MS);
    await broker.call('wait', { key });
    // The broker closes no tab that is the person's, or that they look at.
    const { document, tab } = world.pressLog.get(world.pressesOf(key)[0]);
    if (document.isAlive && (tab.isActive || !tab.isGrouped)) document.profile.closeTab(tab);
    await pause(100);
    const reply = await broker.callOnce('resend', { key }, CALM_MS);
    if (reply?.ok) await broker.call('wait', { key: reply.result.key });
    if (messagesOf(world, turn.key).length === 0)
      world.violations.push(`${key} was lost, but is not resent. ${reply?.error?.message ?? ''}`);
  }
}

/** Until somewhere in an answer of 3, 200 or 4,000 ms, or close to its end, so that steers race it. */
async function awaitAnswerOf({ committed, pick }, key) {
  for (let looks = 0; looks < 1000 && !committed.get(key)?.confirmedAt; looks++) await pause(10);
  await pause(pick(0, 0, 0, 0, 150, 3500, 3950));
}

async function playTurn(world, turn) {
  await pause(turn.startMs);
  if (turn.way === 'steer') await awaitAnswerOf(world, turn.steers);
  else if (turn.interrupts && turn.key !== 'key0') await awaitAnswerOf(world, 'key0');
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
  if (turn.recovery === 'resend') await resendInDoubt(world, turn);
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
  const turns = turnsOf(schedule);
  try {
    await finish(world.open(), STORM_MS);
    world.storm();
    setTimeout(() => world.calm(), STORM_MS);
    if (!(await finish(Promise.all(turns.map((turn) => playTurn(world, turn))), CALM_MS)))
      world.violations.push('a call never ended');
    // Long enough for any late message or request to land.
    if (schedule.cued) await finish(pause(PLOT_MS), CALM_MS);
    const isQuiet = () => unfinished(world, turns).length === 0;
    await clock.runUntil(isQuiet, CALM_MS);
    world.calm();
    await finish(pause(8000), CALM_MS);
    await clock.runUntil(isQuiet, CALM_MS);
    if (!(await finish(tidyUp(world, turns), CALM_MS))) world.violations.push('a last resend never ended');
    await clock.runUntil(isQuiet, CALM_MS);
    world.violations.push(
      ...unfinished(world, turns),
      ...wrongSends(world, turns),
      ...falseProofs(world),
      ...passedBudgets(world),
      ...(await finish(wrongAnswers(world, turns), CALM_MS)).value,
    );
    return world;
  } finally {
    world.broker.kill();
    clock.uninstall();
  }
}
