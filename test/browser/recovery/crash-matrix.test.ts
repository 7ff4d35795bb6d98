import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { RELAYED_METHODS } from '../../../shared/wire/provider/provider.js';
import { oneOrAll } from '../../support/combinations.js';
import { until } from '../../support/rig.js';
import { afterArm, isArm, isPermit } from './relay.js';
import { FIRST_HALF, SECOND_HALF, Stage } from './stage.js';

// Loads are counted, so a slow restart must not make a tab stale.
const stage = new Stage({ relayed: true, timing: { freshMs: 600_000 }, browserFlags: [] });

const KILL = {
  broker: () => stage.rig.killBroker(),
  host: () => stage.relay.killHost(),
  worker: () => stage.rig.browser.killWorker(),
  tab: async () => stage.rig.browser.crashTab(await stage.onlyTab()),
  browser: () => stage.rig.browser.kill(),
};

/** What the victim had still to say dies with it. A dead broker's permit arrives all the same, as the harder case. */
const ARRIVES_AFTER = {
  broker: () => true,
  host: () => false,
  worker: () => false,
  tab: ({ method }) => !RELAYED_METHODS.includes(method),
  browser: () => false,
};

/** Each asks, and returns with everything standing still at that moment. */
const REACH = {
  async 'before the arm'(options) {
    const [request] = await Promise.all([stage.ask(options), stage.relay.toBroker.stallAt(isArm)]);
    expect((await stage.rig.client.show(request.key)).turn.mutation).toBe('not_attempted');
    expect(stage.presses()).toEqual([]);
    return { request };
  },
  async 'between arm and click'(options) {
    const [request] = await Promise.all([stage.ask(options), stage.relay.toBrowser.stallAt(isPermit)]);
    expect((await stage.rig.client.show(request.key)).turn.mutation).toBe('attempted');
    expect(stage.presses()).toEqual([]);
    return { request };
  },
  async 'between click and report'(options) {
    const writing = stage.rig.site.nextTurn().write(FIRST_HALF);
    const [request] = await Promise.all([stage.ask(options), stage.relay.toBroker.stallAt(afterArm())]);
    await writing.received;
    await expect.poll(() => stage.presses()).toEqual(['send']);
    const { turn, timeline } = await stage.rig.client.show(request.key);
    expect(turn.mutation).toBe('attempted');
    expect(timeline.map(({ type }) => type)).not.toContain('pressed');
    return { request, finish: () => writing.finish(SECOND_HALF) };
  },
  'mid-answer': (options) => stage.askUntilHalfway(options),
};

const CHATS = ['an existing chat', 'a new chat'];

// The victims take turns, since a worker backs off from a line that keeps breaking.
describe.for(Object.keys(REACH))('%s', (moment) => {
  const cases = Object.keys(KILL).flatMap((victim, place) =>
    oneOrAll(CHATS, place + Object.keys(REACH).indexOf(moment)).map((chat) => ({ victim, chat })),
  );
  cases.sort((one, other) => one.chat.localeCompare(other.chat));
  test.for(cases)('in $chat the $victim is killed', async ({ victim, chat }) => {
    const { request, finish } = await REACH[moment](chat === 'a new chat' ? {} : { conversation: stage.oldChat().url });
    await KILL[victim]();
    stage.relay.release(ARRIVES_AFTER[victim]);
    if (victim === 'browser') await stage.rig.startBrowser();
    finish?.();

    // The only page that could say that it never used its permit has died.
    if (moment === 'between arm and click' && (victim === 'tab' || victim === 'browser')) {
      await stage.expectUnknown(request);
      expect(stage.presses()).toEqual([]);
      expect(stage.rig.site.requests).toEqual([]);
      return;
    }
    await stage.expectAnsweredByOnePress(request);
    if (victim !== 'tab' && victim !== 'browser') expect(stage.rig.site.pageLoads).toHaveLength(1);
  });
});

/** Chromium saves its last id only now and then, and after a start goes on from there plus at most 50. */
function rewindTabIds(toBefore) {
  const [path, profile] = ['Local State', 'Default'].map((name) => join(stage.rig.scratch, 'profile', name));
  // Each tab that an earlier run remembers would use up an id at the start.
  for (const name of readdirSync(profile).filter((name) => name.startsWith('Sessions')))
    rmSync(join(profile, name), { recursive: true });
  const state = JSON.parse(readFileSync(path, 'utf8'));
  writeFileSync(path, JSON.stringify({ ...state, session_id_generator_last_value: String(toBefore - 55) }));
}

test("a person's tab that gets the id of a killed browser's tab is left alone", async () => {
  const { rig, relay } = stage;
  const { request, finish } = await stage.askUntilHalfway();
  const killed = rig.browser;
  const oldId = await killed.extensionTabId(await stage.onlyTab());
  await killed.kill();
  rewindTabIds(oldId);

  const registering = relay.toBroker.stallAt(({ method }) => method === 'register');
  const starting = rig.startBrowser();
  await Promise.all([registering, until(() => rig.browser !== killed)]);
  const personal = stage.oldChat();
  const newId = await rig.browser.evaluateInWorker(
    async ({ oldId, url }) => {
      const open = async (url) => (await chrome.tabs.create({ url, active: false })).id;
      for (let id = 0; id < oldId - 1; ) {
        id = await open('about:blank');
        // Closing a tab uses up ids too.
        if (id < oldId - 5) await chrome.tabs.remove(id);
      }
      return open(url);
    },
    { oldId, url: personal.url },
  );
  expect(newId).toBe(oldId);
  relay.release();
  await starting;

  finish();
  await stage.expectAnsweredByOnePress(request);
  await rig.configure({ tabs: { idleMs: 100 } });
  await expect.poll(() => stage.tabs()).toMatchObject([{ url: personal.url }]);
  expect(rig.site.pageLoads.filter(({ path }) => path.includes(personal.id))).toHaveLength(1);
});
