import { beforeEach, expect, test } from 'vitest';
import { IS_FULL } from '../../support/combinations.js';
import { withoutMarker } from '../../support/rig.js';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig();
beforeEach(() => rig.startOver());

const stored = () => rig.site.messages.map(({ text }) => withoutMarker(text));
const numbers = (count) => Array.from({ length: count }, (_, index) => `${index}`);

async function askAll(requests) {
  const keys = [];
  for (const request of requests) keys.push(await rig.ask(request));
  const states = [];
  for (const key of keys) states.push((await rig.end(key)).state);
  expect(new Set(states)).toEqual(new Set(['done']));
}

test('40 new chats cost at most 5 page loads, and leave at most 2 tabs', async () => {
  await askAll(numbers(40).map((prompt) => ({ prompt })));
  expect(new Set(rig.site.messages.map(({ conversationId }) => conversationId)).size).toBe(40);
  expect(rig.site.pageLoads.length).toBeLessThanOrEqual(5);
  await expect.poll(async () => (await rig.siteTabs()).length).toBeLessThanOrEqual(2);
});

test('mixed turns meet no lock-out on a site that limits reads', async () => {
  // The site's allowance and our gap are both their defaults, 50 times as fast.
  const readLimits = { chats: { burst: 5, refillMs: 300 }, lists: { burst: 40, refillMs: 20 }, lockMs: 900_000 };
  await rig.startOver({ readLimits }, { pacing: { loadGapMs: 400 } });
  const chats = numbers(10).map(() => rig.storedChat().url);
  const requests = numbers(IS_FULL ? 100 : 16).map((prompt, index) => ({
    prompt,
    conversation: index % 4 === 3 ? undefined : chats[(index * 7) % chats.length],
  }));
  await askAll(requests);
  expect([rig.site.lockouts, rig.site.messages.length]).toEqual([[], requests.length]);
});

test('a turn that waits for a load says so, and status shows the budget', async () => {
  await rig.configure({ pacing: { loadGapMs: 60_000 } });
  for (const prompt of numbers(4)) await rig.turn({ prompt, conversation: rig.storedChat().url });
  const key = await rig.ask({ prompt: 'fifth', conversation: rig.storedChat().url });
  expect((await rig.awaitWaitingFor(key, 'pacing')).error.code).toBe('load_budget');
  expect((await rig.client.status()).loads).toMatchObject([{ left: 0, most: 4, nextAt: expect.any(String) }]);
  expect((await rig.cli(['status'])).stdout).toMatch(/loads/i);
  expect(rig.site.pageLoads).toHaveLength(4);
});

test('slow pages are loaded once each, and their turns keep their order', async () => {
  await rig.startOver({ delays: { document: 1500 } });
  await askAll(numbers(6).map((prompt) => ({ prompt })));
  expect(stored()).toEqual(numbers(6));
  expect(rig.site.pageLoads.length).toBeLessThanOrEqual(6);
});

test("a person's draft in an idle tab is neither sent nor lost", async () => {
  await rig.turn({ prompt: 'a' });
  const [tab] = await rig.siteTabs();
  await rig.browser.activateTab(tab);
  await rig.browser.typeInto(tab, 'Mine');
  await rig.browser.openTab('about:blank');
  expect((await rig.turn({ prompt: 'b' })).state).toBe('done');
  expect(await rig.browser.evaluate(tab, () => document.querySelector('form .ProseMirror').textContent)).toBe('Mine');
  expect(stored()).toEqual(['a', 'b']);
});

test('when several conversations fail to load, the account rests and no turn is given up', async () => {
  rig.site.configure({ loadFault: 'serverError' });
  const keys = [];
  for (const prompt of numbers(12)) keys.push(await rig.ask({ prompt, conversation: rig.storedChat().url }));
  for (const key of keys) await rig.awaitWaitingFor(key, 'limit');
  expect(rig.site.pageLoads.length).toBeLessThan(12);
  rig.site.configure({ loadFault: 'none' });
  await rig.client.resume();
  for (const key of keys) expect((await rig.end(key)).state).toBe('done');
});
