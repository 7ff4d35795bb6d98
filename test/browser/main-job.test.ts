import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { DOCTOR_PROBE } from '../../shared/same-text.js';
import { defaultAnswer } from '../../simulator/index.js';
import { CLI, startRig, withoutMarker } from '../support/rig.js';
import { startProgram } from './agents/program.js';

let rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig?.close());
beforeEach(() => rig.site.reset());

test('a new chat and its follow-up get their answers, in hidden tabs', async () => {
  const first = await rig.turn({ key: 'new', prompt: 'Hello' });
  const [message] = rig.site.messages;
  expect(first).toMatchObject({
    state: 'done',
    mutation: 'attempted',
    conversationId: message.conversationId,
    conversationUrl: `https://chatgpt.com/c/${message.conversationId}`,
    userMessageId: message.id,
    answer: { markdown: defaultAnswer(message.text), messageId: message.answerId, source: 'stream' },
  });
  expect(message.text).toMatch(/^[a-z\d]+\nHello$/);

  rig.site.script('Second answer');
  const second = await rig.turn({ key: 'follow-up', prompt: 'And then?', conversation: first.conversationUrl });
  expect(second).toMatchObject({ conversationId: first.conversationId, answer: { markdown: 'Second answer' } });
  expect(rig.site.messages.map(({ conversationId }) => conversationId)).toEqual([
    first.conversationId,
    first.conversationId,
  ]);
  expect(rig.site.pageLoads).toHaveLength(1);
  const tab = (await rig.browser.tabs()).find(({ url }) => url.includes(first.conversationId));
  // It is drawn only while it works.
  await expect.poll(() => rig.browser.evaluate(tab, () => document.visibilityState)).toBe('hidden');
});

test('a project chat starts in its project', async () => {
  const project = rig.site.createProject('Road map');
  const turn = await rig.turn({ key: 'project', prompt: 'Plan it', project: project.url });
  expect(rig.site.messages).toMatchObject([{ projectId: project.id, conversationId: turn.conversationId }]);
  expect(turn.conversationUrl).toContain(project.id);
  expect(turn.state).toBe('done');
});

test('20 concurrent calls with one key leave one message', async () => {
  const clients = await Promise.all(Array.from({ length: 20 }, () => rig.connect()));
  const asked = await Promise.all(clients.map((client) => client.ask({ key: 'once', prompt: 'Only once' })));
  const turns = await Promise.all(clients.map((client) => client.wait('once')));
  expect(asked.filter(({ replayed }) => !replayed)).toHaveLength(1);
  expect(rig.site.requests).toHaveLength(1);
  expect(new Set(turns.map(({ answer }) => answer.markdown))).toEqual(new Set([rig.site.messages[0].answer]));
  await expect(rig.client.ask({ key: 'once', prompt: 'Another' })).rejects.toMatchObject({ code: 'key_conflict' });
});

test('a prompt arrives exactly, and its answer comes back exactly', async () => {
  const prompt =
    '# Title\r\n\r\n\tif (a < b && c) {\r\n        `x` _y_ *z* \\n\r\n\r\n\r\n```js\r\n<b>&amp; 👩‍👩‍👧\r\n```';
  const markdown =
    '## Done\n\n- `a_b` *and* **c**\n\n```py\n\tprint("<b>&")\n```\n\n| a | b |\n|---|---|\n| $x^2$ | 🎉 |';
  rig.site.script(markdown);
  const turn = await rig.turn({ key: 'exact', prompt });
  expect(withoutMarker(rig.site.messages[0].text)).toBe(prompt.replaceAll('\r\n', '\n'));
  expect(turn.answer.markdown).toBe(markdown);
  expect(turn.answer.lossy).toBeUndefined();
  expect(rig.log()).not.toMatch(/Title|Done/);
});

test('read gives a conversation that no tab had open', async () => {
  const exchanges = [1, 2, 3].map((n) => ({ prompt: `Question ${n}`, answer: `Answer *${n}*` }));
  const { id } = rig.site.createConversation({ exchanges });
  const transcript = await rig.client.read(id);
  expect(transcript).toMatchObject({ conversationId: id, isGenerating: false, complete: true });
  expect(transcript.messages.map(({ markdown }) => markdown)).toEqual(exchanges.flatMap(Object.values));
  expect(rig.site.requests).toEqual([]);
});

test('a stream gives the answer as it comes, and a late reader gets it whole', async () => {
  const writing = rig.site.nextTurn().write('One, ');
  await rig.client.ask({ key: 'streamed', prompt: 'Count' });
  const pieces = [];
  for await (const event of rig.client.stream('streamed')) {
    if (event.type === 'text' && pieces.push(event.text) === 1) writing.finish('two.');
  }
  expect(pieces.length).toBeGreaterThan(1);
  expect(pieces.join('')).toBe('One, two.');
  const late = [];
  for await (const event of rig.client.stream('streamed')) if (event.type === 'text') late.push(event.text);
  expect(late).toEqual(['One, two.']);
});

test('tabtether makes no tab group, and a running turn leaves one that the person collapses', async () => {
  const writing = rig.site.nextTurn().write('Before, ');
  await rig.client.ask({ key: 'grouped', prompt: 'Hello' });
  const { conversationId } = await rig.awaitTurn('grouped', (turn) => turn.partial && turn.conversationId);
  const groups = () => rig.browser.evaluateInWorker('chrome.tabGroups.query({})');
  expect(await groups()).toEqual([]);
  await rig.browser.evaluateInWorker(async (url) => {
    const [{ id }] = await chrome.tabs.query({ url });
    await chrome.tabGroups.update(await chrome.tabs.group({ tabIds: id }), { collapsed: true });
  }, `https://chatgpt.com/c/${conversationId}`);
  await expect.poll(groups).toEqual([]);
  writing.finish('and after.');
  expect((await rig.client.wait('grouped')).answer).toMatchObject({ markdown: 'Before, and after.', source: 'stream' });
});

test('doctor --send makes one round trip in a temporary chat, and its JSON names nobody', async () => {
  await rig.client.providers({ label: { id: rig.browser.providerId, account: 'acme-legal' } });
  const { code, json, stdout } = await rig.cli(['doctor', '--send', '--capture', '--json']);
  expect(json.checks.filter(({ status }) => status === 'broken')).toEqual([]);
  const passed = json.checks.filter(({ status }) => status === 'ok').map(({ name }) => name);
  expect(passed).toEqual(
    expect.arrayContaining([
      'host',
      'policy',
      'journal',
      'press',
      'delivery',
      'answer',
      'stream witness',
      'witness texts',
    ]),
  );
  expect(code).toBe(0);
  expect(rig.site.requests).toHaveLength(1);
  expect((await rig.client.list({ limit: 1 })).turns).toMatchObject([{ temporary: true, state: 'done' }]);
  for (const personal of [rig.home, rig.homeDir, 'acme-legal']) expect(stdout).not.toContain(personal);
});

test('doctor --send names the step that failed, and leaves nothing to be sent later', async () => {
  await rig.client.pause();
  const { code, json } = await rig.cli(['doctor', '--send', '--json']).finally(() => rig.client.resume());
  expect(code).toBe(1);
  expect(json.checks.filter(({ status }) => status === 'broken')).toMatchObject([
    { name: 'press', fix: expect.stringContaining('resume') },
  ]);
  expect((await rig.client.list({ limit: 1 })).turns).toMatchObject([{ temporary: true, state: 'not_sent' }]);
});

test("the extension's card shows no error", async () => {
  const tab = await rig.browser.openTab('chrome://extensions');
  const id = await rig.browser.extensionId();
  await rig.browser.evaluate(
    tab,
    (extensionId) => chrome.developerPrivate.updateExtensionConfiguration({ extensionId, errorCollection: true }),
    id,
  );
  await rig.browser.reloadExtension();
  expect((await rig.turn({ key: 'card', prompt: 'Hello' })).state).toBe('done');
  const card = await rig.browser.evaluate(tab, (id) => chrome.developerPrivate.getExtensionInfo(id), id);
  expect([...card.installWarnings, ...card.manifestErrors, ...card.runtimeErrors]).toEqual([]);
});

test('a doctor that is killed leaves no draft, and a word that a dead browser left holds no turn up', async () => {
  const hydration = rig.site.hold('hydration');
  const before = (await rig.browser.tabs()).map(({ id }) => id);
  const newTabs = async () => (await rig.browser.tabs()).filter(({ id }) => !before.includes(id));
  const doctor = startProgram(process.execPath, [CLI, 'doctor'], { env: rig.env });
  await expect.poll(newTabs).toHaveLength(1);
  await doctor.kill();
  hydration.release();
  await expect.poll(newTabs).toEqual([]);
  const tab = await rig.browser.openTab('https://chatgpt.com/');
  const stored = () => rig.browser.evaluate(tab, () => JSON.stringify(localStorage));
  expect(await stored()).not.toContain(DOCTOR_PROBE);

  await rig.browser.typeInto(tab, DOCTOR_PROBE);
  await expect.poll(stored).toContain(DOCTOR_PROBE);
  await rig.browser.closeTab(tab);
  expect((await rig.turn({ key: 'after-doctor', prompt: 'Hello' })).state).toBe('done');
  expect(rig.site.messages.map(({ text }) => withoutMarker(text))).toEqual(['Hello']);
});
