import { setTimeout as pause } from 'node:timers/promises';
import { describe, expect, onTestFailed, test } from 'vitest';
import { dialBroker } from '../../../broker/client/reach-broker.js';
import { locateHome } from '../../../broker/home.js';
import { isRunning, until } from '../../support/rig.js';
import { FIRST_HALF, Stage } from './stage.js';

const stage = new Stage();

async function halfway() {
  const running = await stage.askUntilHalfway();
  return { ...running, tab: await stage.onlyTab(running.message.conversationId) };
}

const MISHAPS = {
  'its tab is closed': (browser, tab) => browser.closeTab(tab),
  'its tab is discarded': (browser, tab) => browser.discardTab(tab),
  'its tab is frozen': (browser, tab) => browser.freezeTab(tab),
  'its tab is reloaded': (browser, tab) => browser.reloadTab(tab),
  'its tab goes to another conversation': (browser, tab) => browser.navigate(tab, stage.oldChat().url),
  'its tab leaves the site': (browser, tab) => browser.navigate(tab, 'about:blank'),
  'the extension is reloaded': (browser) => browser.reloadExtension(),
};

test.for(Object.keys(MISHAPS))('the answer is whole, and the conversation goes on, after %s', async (mishap) => {
  const { request, tab, finish } = await halfway();
  await MISHAPS[mishap](stage.rig.browser, tab);
  finish();
  const { conversationUrl } = await stage.expectAnsweredByOnePress(request);
  await stage.expectAnswered(await stage.ask({ conversation: conversationUrl }));
  const { messages } = await stage.rig.client.read(conversationUrl);
  expect(messages.map(({ markdown }) => markdown)).toEqual(
    stage.rig.site.messages.flatMap(({ text, answer }) => [text, answer]),
  );
});

describe('a browser that comes back', () => {
  test('with its tabs restored gives the whole answer, and leaves no tab behind', async () => {
    const { request, finish } = await halfway();
    await stage.rig.browser.close();
    await stage.rig.startBrowser({ restoreTabs: true });
    finish();
    await stage.expectAnsweredByOnePress(request);
    await stage.rig.configure({ tabs: { idleMs: 100 } });
    await expect.poll(() => stage.tabs()).toEqual([]);
  });

  test.for([true, false])("after SIGKILL touches no tab of the person's (restored tabs: %s)", async (restoreTabs) => {
    const { request, finish } = await halfway();
    await stage.rig.browser.kill();
    const personal = [stage.oldChat(), stage.oldChat()];
    const browser = await stage.rig.startBrowser({ restoreTabs, urls: personal.map(({ url }) => url) });
    onTestFailed(async () =>
      console.error(
        personal.map(({ url }) => url),
        await browser.tabs(),
      ),
    );
    finish();
    await stage.expectAnsweredByOnePress(request);
    for (const { id } of personal) {
      await expect.poll(() => stage.rig.site.pageLoads.filter(({ path }) => path.includes(id))).toHaveLength(1);
      expect(await stage.tabs(id, browser)).toHaveLength(1);
    }
  });
});

test('worker and broker, killed together, come back with no client to start them', async () => {
  const { request, finish } = await halfway();
  const { brokerPid } = await stage.rig.client.status();
  process.kill(brokerPid, 'SIGSTOP');
  await stage.rig.browser.killWorker();
  process.kill(brokerPid, 'SIGKILL');
  finish();
  await until(() => !isRunning(brokerPid));
  (await until(() => dialBroker(locateHome(stage.rig.home)), 'a new broker')).destroy();
  await stage.expectAnsweredByOnePress(request);
});

test('nothing fails for the time that the machine slept', async () => {
  await stage.rig.configure({ timing: { silenceMs: 1000 } });
  const held = stage.rig.site.nextTurn({ hold: 'response' });
  const unconfirmed = await stage.ask();
  await held.received;
  const { request, finish } = await stage.askUntilHalfway();
  const sleepers = [(await stage.rig.client.status()).brokerPid, -stage.rig.browser.pid];
  for (const pid of sleepers) process.kill(pid, 'SIGSTOP');
  // The sleep itself: longer than every deadline that is running.
  await pause(4000);
  held.release().finish('Written overnight.');
  finish();
  for (const pid of sleepers) process.kill(pid, 'SIGCONT');
  for (const one of [request, unconfirmed]) {
    await stage.expectAnswered(one);
    const { timeline } = await stage.rig.client.show(one.key);
    expect(timeline.filter(({ type }) => type === 'unknown' || type === 'failed')).toEqual([]);
  }
});

test('stop answers within its 5 s while the page does not, and Stop is pressed when it can be', async () => {
  const { request, message, tab } = await halfway();
  await stage.rig.browser.freezeTab(tab);
  const pages = stage.rig.site.hold('document');
  const late = pause(5000, 'no reply', { ref: false });
  expect(await Promise.race([stage.rig.client.stop(request.key), late])).toMatchObject({ state: 'generating' });
  pages.release();
  const turn = await stage.rig.awaitTurn(request.key, ({ state }) => state !== 'generating');
  expect(turn).toMatchObject({ state: 'stopped', partial: expect.stringContaining(FIRST_HALF.trim()) });
  await expect.poll(() => message.state).toBe('stopped');
  await expect.poll(() => stage.presses()).toEqual(['send', 'stop']);
});
