import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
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

test('dispatch refuses at once when paused or paced', async () => {
  const { target } = await openConversation();
  await rig.client.pause();
  expect(await target.dispatch('Held')).toMatchObject({ mutation: 'not_attempted', reasonCode: 'paused' });
  await rig.client.resume();
  await rig.client.wait((await target.dispatch('One')).key);
  await rig.configure({ pacing: { minGapMs: 600_000 } });
  expect(await target.dispatch('Two')).toMatchObject({ mutation: 'not_attempted', reasonCode: 'paced' });
  await rig.configure();
  expect(rig.site.messages).toMatchObject([{ text: 'One' }]);
});
