import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { inPackage } from '../../../broker/package-root.js';
import { makeImage } from '../../../simulator/index.js';
import { startRig, withoutMarker } from '../../support/rig.js';
import { startEditor } from './editor.js';

let rig;
beforeAll(async () => {
  rig = await startRig({ config: { timing: { confirmMs: 1000 } } });
});
afterAll(() => rig?.close());
beforeEach(() => rig.site.reset());

const received = () => rig.site.messages.map(({ text }) => withoutMarker(text));

test('thoughts and the answer stream, a cancel presses Stop, and the session stays one conversation', async () => {
  const editor = await startEditor(rig);
  const { sessionId } = await editor.newSession();
  const writing = rig.site.nextTurn().think('Weighing it').write('First, ');
  const answered = editor.prompt(sessionId, 'Explain');
  await expect.poll(editor.said).toMatch(/^First,/);
  expect(editor.thought()).toContain('Weighing it');
  writing.finish('second.');
  expect(await answered).toMatchObject({ stopReason: 'end_turn', _meta: { tabtether: { key: `${sessionId}-1` } } });

  const endless = rig.site.nextTurn().write('On and on');
  const cancelled = editor.prompt(sessionId, 'More');
  await expect.poll(editor.said).toContain('On and on');
  await editor.agent.notify('session/cancel', { sessionId });
  expect(await cancelled).toMatchObject({ stopReason: 'cancelled' });
  await endless.ended;
  expect(rig.site.messages[1].state).toBe('stopped');

  rig.site.script('Shorter');
  expect(await editor.prompt(sessionId, 'More')).toMatchObject({ stopReason: 'end_turn' });
  expect(editor.transcript()).toEqual(['agent: First, second.', 'agent: On and on', 'agent: Shorter']);
  expect(received()).toEqual(['Explain', 'More', 'More']);
  expect(new Set(rig.site.messages.map(({ conversationId }) => conversationId)).size).toBe(1);
});

test('/compact carries the session over to a new chat, which begins with the summary', async () => {
  const editor = await startEditor(rig);
  const { sessionId } = await editor.newSession();
  await expect(editor.prompt(sessionId, '/compact')).rejects.toThrow('no conversation to compact');
  await editor.prompt(sessionId, 'Begin');
  rig.site.script('We had begun.');
  expect(await editor.prompt(sessionId, '/compact')).toMatchObject({ stopReason: 'end_turn' });
  await editor.prompt(sessionId, 'Go on');
  const [old, , fresh, next] = rig.site.messages.map(({ conversationId }) => conversationId);
  expect([fresh === old, next === fresh]).toEqual([false, true]);
  expect(received().slice(2)).toEqual([expect.stringContaining('We had begun.'), 'Go on']);
});

test('a cancel is answered while ChatGPT ignores Stop', async () => {
  const editor = await startEditor(rig);
  const { sessionId } = await editor.newSession();
  const stop = rig.site.hold('stop');
  rig.site.nextTurn().write('Deaf');
  const cancelled = editor.prompt(sessionId, 'Talk');
  await expect.poll(editor.said).toBe('Deaf');
  await editor.agent.notify('session/cancel', { sessionId });
  expect(await cancelled).toMatchObject({ stopReason: 'cancelled' });
  expect(rig.site.messages[0].state).toBe('generating');
  stop.release();
  await rig.awaitTurn(`${sessionId}-1`, ({ state }) => state === 'stopped');
});

test('the model and effort options list the picker and choose from it, and an image is uploaded', async () => {
  const editor = await startEditor(rig);
  expect(editor.greeting.agentCapabilities.promptCapabilities.image).toBe(true);
  const { sessionId, configOptions: offered } = await editor.newSession();
  expect(offered[0].options.map(({ value }) => value)).toEqual(['default', '6.2', '6', 'GPT-5.6 Sol']);

  await editor.chooseModel(sessionId, 'Imaginary');
  await expect(editor.prompt(sessionId, 'Hello')).rejects.toMatchObject({
    code: 1003,
    data: { code: 'model_unavailable', mutation: 'not_attempted' },
  });

  expect(offered[1].options.map(({ value }) => value)).toEqual(expect.arrayContaining(['default', 'Instant', 'High']));
  await editor.chooseEffort(sessionId, 'High');
  const { configOptions } = await editor.chooseModel(sessionId, 'GPT-5.6 Sol');
  expect(configOptions).toMatchObject([
    { id: 'model', currentValue: 'GPT-5.6 Sol' },
    { id: 'effort', currentValue: 'High' },
  ]);
  const bytes = readFileSync(inPackage('extension/ui/static/icon-32.png'));
  const image = { type: 'image', mimeType: 'image/png', data: bytes.toString('base64') };
  const { _meta } = await editor.prompt(sessionId, 'What is this?', image);
  expect(_meta.tabtether.model).toBe('gpt-5-6');
  expect(rig.site.messages).toMatchObject([
    { model: 'gpt-5-6', effort: 'extended', attachments: [{ name: 'image-1.png', mimeType: 'image/png', bytes }] },
  ]);
});

test('the models are remembered, so that another agent loads no page for them', async () => {
  const first = await (await startEditor(rig)).newSession();
  rig.site.reset();
  const second = await (await startEditor(rig)).newSession();
  expect(second.configOptions).toEqual(first.configOptions);
  expect(rig.site.pageLoads).toEqual([]);
});

test('a tool shows as a call, what it made comes as an image and a link, and the session is listed', async () => {
  const editor = await startEditor(rig);
  const cwd = join(rig.scratch, 'charts');
  const { sessionId } = await editor.agent.request('session/new', { cwd, mcpServers: [] });
  const image = makeImage('chart', 16);
  const writing = rig.site.nextTurn().useTool('prices');
  const answered = editor.prompt(sessionId, 'Chart\nthe prices');
  const calls = () => editor.updates.filter(({ toolCallId }) => toolCallId);
  await expect.poll(() => calls()[0]).toMatchObject({ sessionUpdate: 'tool_call' });
  writing.showImages(image).attach('prices.csv', Buffer.from('a,b\n')).finish();
  expect(await answered).toMatchObject({ stopReason: 'end_turn' });
  expect(calls().at(-1).status).toBe('completed');
  const given = (type) => editor.updates.find(({ content }) => content?.type === type).content;
  expect(given('image')).toMatchObject({ mimeType: 'image/png', data: image.toString('base64') });
  expect(readFileSync(fileURLToPath(given('resource_link').uri), 'utf8')).toBe('a,b\n');

  const { title } = rig.site.conversation(rig.site.messages[0].conversationId);
  expect((await editor.agent.request('session/list', { cwd })).sessions).toMatchObject([{ sessionId, cwd, title }]);
  expect((await editor.agent.request('session/list', {})).sessions[0]).toMatchObject({ sessionId });
  expect((await editor.agent.request('session/list', { cwd: join(cwd, 'other') })).sessions).toEqual([]);
});

test('load and resume go on after a restart of the agent, the broker and the browser', async () => {
  const before = await startEditor(rig);
  const { sessionId } = await before.newSession();
  rig.site.script('One');
  await before.chooseModel(sessionId, '6.2');
  await before.prompt(sessionId, 'First');
  const writing = rig.site.nextTurn().write('Tw');
  const cutOff = before.prompt(sessionId, 'Second').catch(() => 'cut off');
  await expect.poll(before.said).toBe('OneTw');
  await before.kill();
  expect(await cutOff).toBe('cut off');
  await rig.browser.kill();
  await rig.killBroker();
  await rig.startBrowser();

  const loaded = await startEditor(rig);
  expect(await loaded.load(sessionId)).toMatchObject({
    configOptions: [{ currentValue: '6.2' }, { currentValue: 'default' }],
  });
  expect(loaded.transcript().slice(0, 3)).toEqual(['user: First', 'agent: One', 'user: Second']);
  writing.finish('o');
  await expect.poll(loaded.transcript).toEqual(['user: First', 'agent: One', 'user: Second', 'agent: Two']);

  const resumed = await startEditor(rig);
  await resumed.resume(sessionId);
  rig.site.script('Three');
  await resumed.prompt(sessionId, 'Third');
  expect(resumed.transcript()).toEqual(['agent: Three']);
  expect(received()).toEqual(['First', 'Second', 'Third']);
  const [{ conversationId }] = rig.site.messages;
  expect(rig.site.messages).toMatchObject(Array(3).fill({ conversationId, model: 'gpt-6-2' }));
  await expect(resumed.load('no-such-session')).rejects.toMatchObject({ code: -32002 });
});

test("an unknown delivery has a code of its own, and the editor's retry sends nothing", async () => {
  const editor = await startEditor(rig);
  const { id, url } = rig.site.createConversation({ exchanges: [{ prompt: 'Earlier', answer: 'Elsewhere' }] });
  await editor.load(url);
  expect(editor.transcript()).toEqual(['user: Earlier', 'agent: Elsewhere']);
  rig.site.configure({ sendFault: 'lostBeforeStore' });
  const unknown = { code: 1004, data: { code: 'delivery_unknown', mutation: 'attempted' } };
  await expect(editor.prompt(url, 'Lost')).rejects.toMatchObject(unknown);
  await expect(editor.prompt(url, 'Lost')).rejects.toMatchObject(unknown);
  expect(rig.site.requests).toHaveLength(1);
  await rig.client.resolve(`acp-${id}-1`, { abandon: true });
});

test('a signed-out browser is the auth-required error, and the prompt goes once after signing in', async () => {
  rig.site.configure({ session: 'signedOut' });
  rmSync(join(rig.home, 'acp-choices.json'), { force: true });
  await rig.restartBrowser({ urls: [rig.site.url] });
  const editor = await startEditor(rig);
  const authenticate = () => editor.agent.request('authenticate', { methodId: editor.greeting.authMethods[0].id });
  const { sessionId } = await editor.newSession();
  await expect(editor.prompt(sessionId, 'Hello')).rejects.toMatchObject({ code: -32000, data: { state: 'not_sent' } });
  await expect(authenticate()).rejects.toMatchObject({ code: -32000 });
  expect(rig.site.requests).toEqual([]);

  rig.site.configure({ session: 'active' });
  await rig.browser.openTab(rig.site.url);
  await expect.poll(authenticate).toEqual({});
  expect(await editor.prompt(sessionId, 'Hello')).toMatchObject({ stopReason: 'end_turn' });
  expect(received()).toEqual(['Hello']);
});
