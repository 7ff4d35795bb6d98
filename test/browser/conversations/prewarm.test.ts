import { beforeEach, expect, test } from 'vitest';
import { until, withoutMarker } from '../../support/rig.js';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig({ config: { tabs: { prewarm: true } } });
beforeEach(() => rig.startOver());

const addresses = async () => (await rig.browser.tabs()).map(({ url }) => url).filter((url) => url.includes('chatgpt'));
const stored = () => rig.site.messages.map(({ text }) => withoutMarker(text));

/** Sends a new chat, and gives the tab that is loaded for the next. */
async function spareTab() {
  await rig.turn({ prompt: 'a' });
  await expect.poll(() => rig.site.pageLoads).toHaveLength(2);
  await expect.poll(addresses).toContainEqual(expect.stringContaining('/c/'));
  const tab = await until(async () => (await rig.browser.tabs()).find(({ url }) => url === 'https://chatgpt.com/'));
  await rig.browser.waitFor(tab, () => document.querySelector('form .ProseMirror') !== null);
  return tab;
}

test('the next new chat needs no page load, and is a chat of its own', async () => {
  await spareTab();
  const pages = rig.site.hold('document');
  expect(await rig.turn({ prompt: 'b' })).toMatchObject({ state: 'done' });
  pages.release();
  expect(stored()).toEqual(['a', 'b']);
  expect(new Set(rig.site.messages.map(({ conversationId }) => conversationId)).size).toBe(2);
});

test("a person's draft in the spare tab is neither sent nor lost", async () => {
  const tab = await spareTab();
  await rig.browser.activateTab(tab);
  await rig.browser.typeInto(tab, 'Mine');
  const key = await rig.ask({ prompt: 'b' });
  await rig.awaitWaitingFor(key, 'draft');
  expect(await rig.browser.evaluate(tab, () => document.querySelector('form .ProseMirror').textContent)).toBe('Mine');
  expect(stored()).toEqual(['a']);
});

test('the spare tab is closed when idle', async () => {
  await spareTab();
  await rig.configure({ tabs: { idleMs: 100 } });
  await expect.poll(addresses).toEqual([]);
});

test('none is opened beyond the most tabs, or after a follow-up', async () => {
  await rig.turn({ prompt: 'a', conversation: rig.storedChat().url });
  await rig.configure({ tabs: { max: 2 } });
  const { key } = await rig.turn({ prompt: 'b' });
  await rig.turn({ prompt: 'c', after: key });
  expect(await addresses()).toEqual([expect.stringContaining('/c/'), expect.stringContaining('/c/')]);
});
