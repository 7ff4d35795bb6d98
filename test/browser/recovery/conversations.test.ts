import { expect, test } from 'vitest';
import { Stage } from './stage.js';

const stage = new Stage();

test.for([true, false])(
  "a new chat whose tab lands on another's gets its own answer (streamWitness %s)",
  async (on) => {
    await stage.rig.configure({ streamWitness: on });
    const first = await stage.askUntilHalfway();
    stage.rig.site.configure({ newChatLandsOn: first.message.conversationId });
    const second = await stage.ask();
    await expect.poll(() => stage.tabs(first.message.conversationId)).toHaveLength(2);
    first.finish();
    await stage.expectAnswered(first.request);
    await stage.expectAnswered(second);
  },
);

test.for([true, false])(
  'a provisional address is never stored, however long it stays (streamWitness %s)',
  async (on) => {
    const { site, client } = stage.rig;
    await stage.rig.configure({ streamWitness: on });
    const realId = site.hold('realId');
    const request = await stage.ask();
    await site.waitForMessage(({ state }) => state === 'finished');
    await stage.rig.awaitTurn(request.key, ({ confirmedAt }) => confirmedAt);
    const { url } = await stage.onlyTab('/c/');
    expect(url).not.toContain(site.messages[0].conversationId);
    realId.release();
    await stage.expectAnsweredByOnePress(request);
    expect(JSON.stringify(await client.show(request.key))).not.toContain(url.slice(-12));
  },
);

test('a new chat that died on its provisional address is found by its marker among newer chats', async () => {
  const held = stage.rig.site.nextTurn({ hold: 'response' });
  const request = await stage.ask();
  const { conversationId } = await held.received;
  expect((await stage.onlyTab('/c/')).url).not.toContain(conversationId);
  await stage.rig.browser.kill();
  held.release().finish('Written unseen.');
  stage.oldChat({ exchanges: [{ prompt: request.prompt, answer: 'To the same words, without the marker.' }] });
  await stage.rig.startBrowser();
  await stage.expectAnsweredByOnePress(request);
});

test('a home page in Work mode is switched to Chat before the click', async () => {
  stage.rig.site.configure({ mode: 'work' });
  await stage.expectAnswered(await stage.ask());
  expect(stage.rig.site.messages).toMatchObject([{ mode: 'chat' }]);
});

test("cleanup spares the person's own tab and another client's running turn", async () => {
  const [personal, idle] = [stage.oldChat(), stage.oldChat()];
  await stage.rig.browser.openTab(personal.url, { background: true });
  const running = await stage.askUntilHalfway();
  const tidy = await stage.rig.connect({ clientId: 'tidy' });
  for (const { url } of [personal, idle]) await tidy.read(url);
  await tidy.read(running.message.conversationId);
  await tidy.targets.cleanup([]);
  await expect.poll(() => stage.tabs(idle.id)).toEqual([]);
  expect(await stage.tabs(personal.id)).toHaveLength(1);
  expect(await stage.tabs(running.message.conversationId)).toHaveLength(1);
  running.finish();
  await stage.expectAnsweredByOnePress(running.request);
});

test('the pool keeps to its bound by closing the tab that was used longest ago', async () => {
  await stage.rig.configure({ tabs: { max: 3 }, pacing: { maxGenerating: 1 } });
  const running = await stage.askUntilHalfway();
  const chats = [1, 2, 3, 4].map(() => stage.oldChat());
  for (const { url } of chats) await stage.rig.client.read(url);
  const kept = [running.message.conversationId, chats[2].id, chats[3].id];
  await expect
    .poll(async () => (await stage.tabs()).map(({ url }) => url.split('/').at(-1)).sort())
    .toEqual(kept.sort());
  running.finish();
  await stage.expectAnsweredByOnePress(running.request);
});

test("an idle tab is closed, but not a running turn's or the person's", async () => {
  const [personal, idle] = [stage.oldChat(), stage.oldChat()];
  await stage.rig.browser.openTab(personal.url, { background: true });
  const running = await stage.askUntilHalfway();
  await stage.rig.client.read(idle.url);
  await stage.rig.configure({ tabs: { idleMs: 100 } });
  await expect.poll(() => stage.tabs(idle.id)).toEqual([]);
  expect(await stage.tabs()).toHaveLength(2);
  running.finish();
  await stage.expectAnsweredByOnePress(running.request);
  await expect.poll(() => stage.tabs()).toMatchObject([{ url: personal.url }]);
});

test("a sent prompt's words are a person's draft, but not when they come back after a restart", async () => {
  const { rig } = stage;
  const chat = stage.oldChat();
  const sent = await stage.ask({ conversation: chat.url, marker: false });
  await rig.client.wait(sent.key);
  const tab = await stage.onlyTab(chat.id);
  await rig.browser.activateTab(tab);
  await rig.browser.typeInto(tab, sent.prompt);
  await rig.browser.waitFor(tab, (words) => Object.values(localStorage).join().includes(words), sent.prompt);
  const next = await stage.ask({ conversation: chat.url });
  await rig.awaitTurn(next.key, ({ waitingFor }) => waitingFor === 'draft');

  // This leaves on disk what a kill just after the send can leave.
  await rig.browser.close();
  await rig.startBrowser();
  await stage.expectAnswered(next);
});
