// npm run chaos: random kills and refusals under load in a real browser, judged by the simulator's log.
// With --files half the turns attach one. With --outputs half give a file, an image or a research report.
// With --light all tabs share one process, which is quicker.
// The seed fixes the turns and the order of kills. Where each kill falls also depends on the machine.
import { setTimeout as pause } from 'node:timers/promises';
import { parseArgs } from 'node:util';
import { LIGHT_BROWSER } from '../support/light-browser.js';
import { startRig, until } from '../support/rig.js';
import { timelineOf } from '../support/timeline.js';
import { byPrompt, countExtraPresses, findViolations } from './judge.js';
import { FIREFOX_KILLS, KILLS, REFUSALS } from './kills.js';
import { answerSlowly, supervise } from './load.js';
import { BACKGROUND_TIMING, OUTPUT_NAMES } from './outputs.js';
import { randomFor } from './random.js';

const SUPERVISORS = 4;
const TURNS_PER_KILL = 4;
const REFUSALS_PER_100_KILLS = 15;
const LONGEST_AIM_MS = 300;
const SETTLE_MS = 60_000;

const BROWSERS = {
  chromium: { browser: { browserFlags: [] }, kinds: Object.keys(KILLS) },
  light: { browser: { browserFlags: LIGHT_BROWSER }, kinds: Object.keys(KILLS).filter((kind) => kind !== 'tab crash') },
  firefox: { browser: { browser: 'firefox', browserFlags: [] }, kinds: FIREFOX_KILLS },
};

function readOptions() {
  const options = {
    seed: { type: 'string', default: '1' },
    turns: { type: 'string', default: '100' },
    files: { type: 'boolean' },
    outputs: { type: 'boolean' },
    firefox: { type: 'boolean' },
    light: { type: 'boolean' },
  };
  try {
    const { seed, turns, files, outputs, firefox, light } = parseArgs({ options }).values;
    if (!/^\d+$/.test(seed) || !/^[1-9]\d*$/.test(turns)) throw new Error('Give whole numbers, and at least one turn.');
    return {
      seed: Number(seed),
      turns: Number(turns),
      hasFiles: files,
      hasOutputs: outputs,
      ...BROWSERS[firefox ? 'firefox' : light ? 'light' : 'chromium'],
    };
  } catch (error) {
    console.error(
      `${error.message}\nUsage: npm run chaos -- [--seed N] [--turns N] [--files] [--outputs] [--firefox | --light]`,
    );
    process.exit(2);
  }
}

/** Turns and kills wait for each other, so that the kills are spread over the whole run on any machine. */
async function run(rig, options) {
  const { seed, turns, kinds } = options;
  const calls = [];
  const refusals = [];
  const kills = [];
  let taken = 0;
  async function nextNumber() {
    if (taken >= turns) return undefined;
    const number = ++taken;
    await until(() => number <= (kills.length + 2) * TURNS_PER_KILL, 'the next kill', Infinity);
    if (number % 100 === 0) console.error(`turn ${number}, ${kills.length} kills`);
    return number;
  }
  async function disturb() {
    while (kills.length < Math.floor(turns / TURNS_PER_KILL)) {
      await until(() => calls.length >= (kills.length + 1) * TURNS_PER_KILL, 'more turns', Infinity);
      const random = randomFor(seed, `kill ${kills.length}`);
      await pause(random.below(LONGEST_AIM_MS));
      let kind;
      do kind = random.pick(kinds);
      while (!(await KILLS[kind](rig, random)));
      kills.push(kind);
      if (!random.percent(REFUSALS_PER_100_KILLS)) continue;
      await until(
        () => calls.length > kills.length * TURNS_PER_KILL || calls.length === turns,
        'the next turn',
        Infinity,
      );
      refusals.push(random.pick(Object.keys(REFUSALS)));
      await REFUSALS[refusals.at(-1)](rig, random);
    }
  }
  answerSlowly(rig.site, options);
  const clients = await Promise.all(Array.from({ length: SUPERVISORS }, () => rig.connect()));
  await Promise.all([disturb(), ...clients.map((client) => supervise(client, options, nextNumber, calls))]);
  return { calls, kills, refusals };
}

/** The faults have stopped. Nobody calls `recheck`: what is recovered is recovered unaided. */
async function settle({ client, site }, calls) {
  const endAt = Date.now() + SETTLE_MS;
  const messagesOf = byPrompt(site.messages);
  async function chainOf(key) {
    const { turn } = await client.show(key);
    return turn.resentAs ? [turn, ...(await chainOf(turn.resentAs))] : [turn];
  }
  for (const call of calls) {
    const { request } = call;
    const isAwaited = ({ state }) => state !== 'done' && !request.temporary && messagesOf(request).length > 0;
    let chain = await chainOf(request.key);
    for (; isAwaited(chain.at(-1)) && Date.now() < endAt; chain = await chainOf(request.key)) await pause(100);
    call.replies.push(chain.at(-1));
    call.keys = chain.map(({ key }) => key);
    call.presses = chain.filter(({ mutation }) => mutation === 'attempted').length;
  }
}

async function report(rig, { calls, kills, refusals }) {
  const violations = findViolations(rig.site, calls);
  const extraPresses = countExtraPresses(rig.site, calls);
  const countOf = (list, wanted) => list.filter((one) => one === wanted).length;
  const states = calls.map(({ replies }) => replies.at(-1).state);
  const outputs = calls.map(({ output }) => output?.name);
  const faulty = new Set(Object.values(violations).flat());
  const notable = calls.filter(({ request, replies }) => faulty.has(request.key) || replies.at(-1).state !== 'done');
  for (const { request, keys, resendRefusals, artifacts, replies } of notable) {
    const problems = artifacts?.saved.filter((one) => !Buffer.isBuffer(one));
    console.error(JSON.stringify({ request, resendRefusals, problems, answer: replies.at(-1).answer }));
    for (const key of keys) console.error(await timelineOf(rig.client, key));
  }
  const figures = {
    turns: calls.length,
    '  new chats': calls.filter(({ request }) => !request.conversation).length,
    '  with a file': calls.filter(({ request }) => request.uploads).length,
    ...Object.fromEntries(OUTPUT_NAMES.map((name) => [`  giving: ${name}`, countOf(outputs, name)])),
    '  asked twice at once': calls.filter(({ isDoubled }) => isDoubled).length,
    kills: kills.length,
    ...Object.fromEntries(Object.keys(KILLS).map((kind) => [`  ${kind}`, countOf(kills, kind)])),
    'spells of refusal': refusals.length,
    'refused sends': rig.site.requests.filter(({ outcome }) => outcome === 'refused').length,
    resends: calls.reduce((sum, { keys }) => sum + keys.length - 1, 0),
    'repeated saves': calls.reduce((sum, { artifacts }) => sum + (artifacts ? artifacts.tries - 1 : 0), 0),
    delivered: rig.site.messages.length,
    done: `${countOf(states, 'done')} (${((100 * countOf(states, 'done')) / calls.length).toFixed(1)}%)`,
    '  lossy': calls.filter(({ replies }) => replies.at(-1).answer?.lossy).length,
    failed: countOf(states, 'failed'),
    not_sent: countOf(states, 'not_sent'),
    unknown: countOf(states, 'unknown'),
    ...Object.fromEntries(Object.entries(violations).map(([name, keys]) => [name, keys.length])),
    'extra presses': extraPresses,
    seconds: Math.round(performance.now() / 1000),
  };
  for (const [name, figure] of Object.entries(figures)) console.log(`${name.padEnd(24)}${figure}`);
  return faulty.size === 0 && extraPresses === 0;
}

const options = readOptions();
const config = {
  pacing: { maxGenerating: SUPERVISORS },
  tabs: { max: SUPERVISORS + 3 },
  timing: { rateLimitMs: 500, ...(options.hasOutputs && BACKGROUND_TIMING) },
};
const rig = await startRig({ config, ...options.browser });
// The broker is detached, so an interrupted run has to stop it.
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => rig.close().finally(() => process.exit(1)));
try {
  const outcome = await run(rig, options);
  await settle(rig, outcome.calls);
  process.exitCode = (await report(rig, outcome)) ? 0 : 1;
} finally {
  await rig.close();
}
