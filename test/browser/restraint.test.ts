// Trouble must not turn into a stream of page loads, or cost a person their draft.
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startRig, until } from '../support/rig.js';

const RETRY_MS = 100;

let rig;
let client;
beforeAll(async () => {
  rig = await startRig({ config: { timing: { retryMs: RETRY_MS } } });
  ({ client } = rig);
});
afterAll(() => rig?.close());
beforeEach(async () => {
  rig.site.reset();
  await rig.configure();
  await client.targets.cleanup([]);
});

const siteTabs = async () => (await rig.browser.tabs()).filter(({ url }) => url.startsWith('https://chatgpt.com'));

function newConversation() {
  const { id, url } = rig.site.createConversation({ exchanges: [{ prompt: 'Find MARK-7', answer: 'Found' }] });
  return { namespace: 'chatgpt.conversation', conversationId: id, canonicalUrl: url };
}

test('a supervisor that polls a page which cannot load gets ever longer pauses between loads', async () => {
  const identity = newConversation();
  const ensure = () => client.targets.ensureExact(identity, { createIfMissing: true });
  rig.site.configure({ loadFault: 'serverError' });
  await until(async () => (await ensure()).state === 'unavailable' && rig.site.pageLoads.length === 5);
  const [fourth, fifth] = rig.site.pageLoads.slice(3);
  expect(fifth.at - fourth.at).toBeGreaterThan(8 * RETRY_MS);
  rig.site.configure({ loadFault: 'none' });
  await until(async () => (await ensure()).state === 'ready');
});

test('a queue behind a dialog tries with one turn at a time, and all go once it is gone', async () => {
  await rig.configure({ pacing: { maxGenerating: 2 } });
  rig.site.configure({ dialog: 'announcement' });
  const keys = Array.from({ length: 8 }, (_, index) => `dialog-${index}`);
  await Promise.all(keys.map((key) => client.ask({ key, prompt: key })));
  await rig.awaitTurn(keys.at(-1), ({ error }) => error?.code === 'dialog_open');
  expect((await siteTabs()).length).toBeLessThanOrEqual(4);
  rig.site.configure({ dialog: 'none' });
  for (const key of keys) expect((await client.wait(key)).state).toBe('done');
  expect(rig.site.messages).toHaveLength(8);
});

test("new chats wait behind a person's saved draft in one tab, even if it returns late after a reload", async () => {
  await rig.configure({ pacing: { maxGenerating: 1 }, timing: { retryMs: 400 } });
  rig.site.configure({ savedDraft: 'Mine' });
  const persons = await rig.browser.openTab(rig.site.url);
  await rig.browser.waitFor(persons, () => document.querySelector('.ProseMirror')?.textContent);
  await until(async () => (await client.status()).providers[0].signedIn);
  for (const key of ['draft-1', 'draft-2']) await client.ask({ key, prompt: key });
  await rig.awaitTurn('draft-2', ({ waitingFor }) => waitingFor === 'draft');
  rig.site.configure({ delays: { draftRestore: 300 } });
  await until(() => rig.site.pageLoads.length === 3);
  await rig.awaitTurn('draft-1', ({ retryAt, state }) => retryAt || state !== 'queued');
  expect(await siteTabs()).toHaveLength(2);
  expect(rig.site.requests).toEqual([]);
  for (const key of ['draft-2', 'draft-1']) await client.cancel(key);
  await rig.browser.closeTab(persons);
});

test('a marker is found in a tab that the browser has discarded', async () => {
  const identity = newConversation();
  await client.targets.ensureExact(identity, { createIfMissing: true });
  await rig.browser.discardTab((await siteTabs())[0]);
  await expect.poll(() => client.targets.findBySubmittedMarker('MARK-7')).toMatchObject([{ target: { identity } }]);
});

test('an idle tab of ours stays once the person has typed in it', async () => {
  const [theirs, idle] = [newConversation(), newConversation()];
  for (const identity of [theirs, idle]) await client.targets.ensureExact(identity, { createIfMissing: true });
  const tab = (await siteTabs()).find(({ url }) => url === theirs.canonicalUrl);
  const isCurrent = async () => (await client.targets.inventory()).conversations.some((one) => one.isCurrent);
  await rig.browser.activateTab(tab);
  await rig.browser.typeInto(tab, 'A thought');
  await until(isCurrent);
  await rig.browser.openTab('about:blank');
  await until(async () => !(await isCurrent()));
  await client.targets.ensureExact(idle);
  await rig.configure({ tabs: { idleMs: 1 } });
  await expect.poll(async () => (await siteTabs()).map(({ url }) => url)).toEqual([theirs.canonicalUrl]);
});
