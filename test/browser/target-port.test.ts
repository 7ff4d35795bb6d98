import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { parseCanonicalChatgptConversationIdentity } from '../../broker/index.js';
import { startRig } from '../support/rig.js';

let rig;
let port;
beforeAll(async () => {
  rig = await startRig();
  port = rig.client.targets;
});
afterAll(() => rig?.close());
beforeEach(() => rig.site.reset());

const identityOf = ({ id, url }) => ({ namespace: 'chatgpt.conversation', conversationId: id, canonicalUrl: url });
const HOME = 'https://chatgpt.com/';
const busy = (cause) => ({ reasonCode: 'provider_busy', cause });
const tabsOn = async (id) => (await rig.browser.tabs()).filter(({ url }) => url.includes(id));

async function openConversation() {
  const conversation = rig.site.createConversation({ exchanges: [{ prompt: 'Start', answer: 'Started' }] });
  const { target } = await port.ensureExact(identityOf(conversation), { createIfMissing: true });
  return { ...conversation, target };
}

test('a supervisor loop: bootstrap, dispatch, find, promote, follow up, clean up', async () => {
  const project = rig.site.createProject('Forge');
  const { target } = await port.openBootstrap(project.url, 'job-1');
  expect((await port.openBootstrap(project.url, 'job-1')).target.targetId).toBe(target.targetId);
  expect(await tabsOn(project.id)).toHaveLength(1);
  expect(await target.observe()).toMatchObject({ composerText: '', isGenerating: false, latestUserText: '' });

  const prompt = 'MARK-1 begin the job';
  expect(await target.prepare(prompt)).toEqual({ ready: true });
  expect(await port.findBySubmittedMarker('MARK-1')).toEqual([]);
  rig.site.script('Begun, with no MARK-2.');
  const sent = await target.dispatch(prompt);
  expect(sent).toMatchObject({ mutation: 'attempted', confirmed: true });
  expect((await rig.client.wait(sent.key)).answer.markdown).toBe('Begun, with no MARK-2.');
  expect(await port.findBySubmittedMarker('MARK-2')).toEqual([]);

  const [match, ...others] = await port.findBySubmittedMarker('MARK-1', 'job-1', () => {});
  expect(others).toEqual([]);
  const { conversationId } = rig.site.messages[0];
  await expect.poll(async () => (await match.target.observe()).url).toContain(conversationId);
  const { conversationUrl } = parseCanonicalChatgptConversationIdentity((await match.target.observe()).url);
  const promoted = await port.promoteBootstrap(
    target.targetId,
    identityOf({ id: conversationId, url: conversationUrl }),
  );
  expect(promoted.target.targetId).not.toBe(target.targetId);
  expect(await port.inventory()).toMatchObject({
    complete: true,
    unavailableProviders: [],
    conversations: [{ conversationId, canonicalUrl: conversationUrl, projectUrl: project.url }],
  });

  rig.site.script('Finished.');
  await rig.client.wait((await target.dispatch('Go on')).key);
  expect(await promoted.target.observe({ includeUserHistory: true })).toMatchObject({
    userMessages: [prompt, 'Go on'],
    latestAssistantResponse: 'Finished.',
    latestTurnRole: 'assistant',
    composerSelectorVersion: 'visible-single-v2',
  });
  expect(rig.site.messages).toMatchObject([
    { text: prompt, projectId: project.id },
    { text: 'Go on', conversationId },
  ]);

  const { cursor } = await rig.client.status();
  await port.cleanup([`chatgpt.conversation:${conversationId}`]);
  await port.cleanup(['chatgpt.bootstrap:job-1']);
  expect(await tabsOn(conversationId)).toHaveLength(1);
  await port.cleanup([]);
  await expect.poll(() => tabsOn(conversationId)).toEqual([]);
  expect((await rig.client.status()).cursor).toBe(cursor);
});

test('ensureExact opens no tab unless asked, and adopts one that the person has open', async () => {
  const conversation = rig.site.createConversation({ exchanges: [{ prompt: 'Mine', answer: 'Yours' }] });
  expect(await port.ensureExact(identityOf(conversation))).toMatchObject({
    state: 'unavailable',
    failure: { code: 'tab_not_open', phase: 'pre_mutation', failoverSafe: true },
  });
  expect(rig.site.pageLoads).toEqual([]);

  const tab = await rig.browser.openTab(conversation.url, { background: true });
  await expect.poll(async () => (await port.ensureExact(identityOf(conversation))).state).toBe('ready');
  const { target, observation } = await port.ensureExact(identityOf(conversation));
  expect(observation).toMatchObject({ latestUserText: 'Mine', latestAssistantResponse: 'Yours' });
  await port.release(target.targetId);
  expect(await tabsOn(conversation.id)).toHaveLength(1);
  await rig.browser.closeTab(tab);
});

test('prepare alone never posts; resume sends only the draft that equals the prompt', async () => {
  const { target } = await openConversation();
  const resume = (prompt) => target.dispatch(prompt, { mode: 'resume' });
  expect(await resume('First')).toMatchObject({ mutation: 'not_attempted', reasonCode: 'composer_resume_empty' });
  expect(await target.prepare('Our leftover')).toEqual({ ready: true });
  expect(await target.prepare('<<<FORGE_DRAFT_REPLACE_V1:abc>>>\nFirst')).toEqual({ ready: true });
  expect(await resume('Other')).toMatchObject({ reasonCode: 'composer_resume_mismatch' });
  expect(await target.prepare(' \n')).toEqual({ ready: false, reasonCode: 'prompt_required' });
  expect((await target.observe()).composerText).toBe('First');
  expect([rig.site.requests, rig.site.presses]).toEqual([[], []]);

  const sent = await resume('First');
  await rig.client.wait(sent.key);
  expect(rig.site.messages).toMatchObject([{ text: 'First' }]);
});

test("a person's draft is never overwritten", async () => {
  const { id, url, target } = await openConversation();
  const [tab] = await tabsOn(id);
  await rig.browser.typeInto(tab, 'Half a thought');
  expect(await target.prepare('Ours')).toEqual({ ready: false, reasonCode: 'composer_not_empty' });
  expect(await target.dispatch('<<<FORGE_RETIRED_DRAFT_V1:x>>>\nOurs')).toMatchObject({
    mutation: 'not_attempted',
    reasonCode: 'composer_not_empty',
  });
  const asked = await rig.turn({ prompt: 'Ours', conversation: url, draft: 'fail' });
  expect(asked).toMatchObject({ state: 'not_sent', error: { code: 'composer_not_empty' } });
  expect((await target.observe()).composerText).toBe('Half a thought');
  expect(rig.site.requests).toEqual([]);
});

test('a live turn refuses both send and recover, and one key dispatches once', async () => {
  const { target } = await openConversation();
  const writing = rig.site.nextTurn().write('Working');
  const results = await Promise.all(Array.from({ length: 20 }, () => target.dispatch('Long job', { key: 'long' })));
  for (const result of results) expect(result).toEqual({ mutation: 'attempted', confirmed: true, key: 'long' });
  expect(await target.dispatch('More')).toMatchObject({ reasonCode: 'provider_busy' });
  expect(await target.dispatch('More', { mode: 'recover' })).toMatchObject({
    reasonCode: 'provider_recovery_stop_pending',
  });
  expect(await target.observe()).toMatchObject({ isGenerating: true, latestUserText: 'Long job' });

  writing.fail({ error: 'Something went wrong', code: 'server_error' });
  expect(await rig.client.wait('long')).toMatchObject({ state: 'failed', partial: 'Working' });
  const recovery = await target.dispatch('Carry on', { mode: 'recover' });
  expect((await rig.client.wait(recovery.key)).state).toBe('done');
  expect(rig.site.messages.map(({ text }) => text)).toEqual(['Long job', 'Carry on']);
  expect(rig.site.presses.map(({ kind }) => kind)).not.toContain('stop');
});

test('a pause or a long gap is refused at once, as busy', async () => {
  const { target } = await openConversation();
  await rig.client.pause();
  expect(await target.dispatch('Held')).toMatchObject({ mutation: 'not_attempted', ...busy('paused') });
  expect(await target.prepare('Held')).toEqual({ ready: false, ...busy('paused') });
  await rig.client.resume();
  await rig.client.wait((await target.dispatch('One')).key);
  await rig.configure({ pacing: { minGapMs: 600_000 } });
  expect(await target.prepare('Two')).toEqual({ ready: false, ...busy('paced') });
  expect(await target.dispatch('Two')).toMatchObject({ mutation: 'not_attempted', ...busy('paced') });
  await rig.configure();
  expect(rig.site.messages).toMatchObject([{ text: 'One' }]);
});

test('a key opens an empty chat once it is promoted, released or cleaned up, and old handles keep their chats', async () => {
  const frees = [
    (target, turn) =>
      port.promoteBootstrap(target.targetId, identityOf({ id: turn.conversationId, url: turn.conversationUrl })),
    (target) => port.release(target.targetId),
    () => port.cleanup([]),
  ];
  const chats = [];
  for (const free of frees) {
    const [opened, again] = await Promise.all([port.openBootstrap(HOME, 'task'), port.openBootstrap(HOME, 'task')]);
    const { target, observation } = opened;
    expect([target.identity.bootstrapKey, observation.latestUserText]).toEqual(['task', '']);
    expect(again.target.targetId).toBe(target.targetId);
    const turn = await rig.client.wait((await target.dispatch('Begin')).key);
    await port.cleanup(['chatgpt.bootstrap:task']);
    expect((await port.openBootstrap(HOME, 'task')).observation.latestUserText).toBe('Begin');
    await free(target, turn);
    chats.push({ target, id: turn.conversationId });
  }
  expect((await port.openBootstrap(HOME, 'task')).observation.latestUserText).toBe('');
  await rig.client.wait((await chats[0].target.dispatch('Back in the first')).key);
  expect(new Set(chats.map(({ id }) => id)).size).toBe(3);
  expect(rig.site.messages.at(-1).conversationId).toBe(chats[0].id);
});

test('tasks that start together wait out the gap, and only those with a slot are ready', async () => {
  await rig.configure({ pacing: { minGapMs: 400, maxGenerating: 2 } });
  onTestFinished(() => rig.configure());
  const keys = ['a', 'b', 'c'];
  const targets = await Promise.all(keys.map(async (key) => (await port.openBootstrap(HOME, key)).target));
  const running = [];
  rig.site.respondWith((_, turn) => void running.push(turn.write('Working')));
  const start = async (target, at) => {
    const prepared = await target.prepare(`Task ${at}`);
    return prepared.ready ? target.dispatch(`Task ${at}`) : prepared;
  };
  const results = await Promise.all(targets.map(start));
  const sent = results.filter(({ mutation }) => mutation === 'attempted');
  expect(results.filter((result) => !sent.includes(result))).toEqual([{ ready: false, ...busy('paced') }]);
  for (const turn of running) turn.finish('.');
  const [one, other] = await Promise.all(sent.map(({ key }) => rig.client.wait(key)));
  expect(Math.abs(Date.parse(one.sentAt) - Date.parse(other.sentAt))).toBeGreaterThanOrEqual(399);
  expect(rig.site.messages).toHaveLength(2);
});

test('prepare reloads a tab that may be stale, and the dispatch after it does not', async () => {
  await rig.configure({ timing: { freshMs: 0 } });
  onTestFinished(() => rig.configure());
  const { id, target } = await openConversation();
  rig.site.addExchange(id, 'From the phone', 'Noted');
  const options = { model: 'GPT-5.6 Sol', key: 'fresh' };
  expect(await target.prepare('Next', options)).toEqual({ ready: true });
  expect((await target.observe()).latestUserText).toBe('From the phone');
  rig.site.script('It is **done**.\n\n`STATUS_OK`');
  const { answer } = await rig.client.wait((await target.dispatch('Next', options)).key);
  expect(answer).toMatchObject({ markdown: 'It is **done**.\n\n`STATUS_OK`', model: 'gpt-5-6' });
  expect((await target.observe({ includeUserHistory: true })).assistantMessages.at(-1)).toBe(
    'It is done.\n\nSTATUS_OK',
  );
  await expect(target.dispatch('Next', { key: 'fresh' })).rejects.toThrow(/^KEY_CONFLICT: /);

  await rig.browser.typeInto((await tabsOn(id))[0], 'Mine');
  expect(await target.prepare('Ours')).toEqual({ ready: false, reasonCode: 'composer_not_empty' });
  expect(rig.site.pageLoads.filter(({ conversationId }) => conversationId === id)).toHaveLength(2);
});

test('observe opens no tab, and a thrown error begins with its code', async () => {
  const { id, url, target } = await openConversation();
  await port.release(target.targetId);
  await expect(target.observe()).rejects.toMatchObject({
    code: 'tab_not_open',
    message: expect.stringMatching(/^TAB_NOT_OPEN: No tab/),
  });
  expect(await tabsOn(id)).toEqual([]);
  await expect(port.ensureExact(identityOf({ id: 'other', url }))).rejects.toThrow(
    /^CHATGPT_CONVERSATION_ID_INVALID: the/,
  );
});

test('a kept tab gives way to an ask, but never to another kept one', async () => {
  await rig.configure({ tabs: { max: 3 }, pacing: { maxGenerating: 1 } });
  onTestFinished(() => rig.configure());
  const chats = Array.from({ length: 5 }, () =>
    rig.site.createConversation({ exchanges: [{ prompt: 'A', answer: 'B' }] }),
  );
  for (let round = 0; round < 3; round++) {
    await port.cleanup(chats.map(({ id }) => `chatgpt.conversation:${id}`));
    const results = [];
    for (const chat of chats) results.push(await port.ensureExact(identityOf(chat), { createIfMissing: true }));
    expect(results.map(({ failure }) => failure?.code)).toEqual([
      undefined,
      undefined,
      undefined,
      'tab_pool_full',
      'tab_pool_full',
    ]);
  }
  expect(rig.site.pageLoads.filter(({ conversationId }) => conversationId)).toHaveLength(3);
  expect((await rig.turn({ prompt: 'Room for me', conversation: chats[4].url })).state).toBe('done');
});
