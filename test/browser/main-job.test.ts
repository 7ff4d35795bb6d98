import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { defaultAnswer } from '../../simulator/index.js';
import { startRig, withoutMarker } from '../support/rig.js';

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
  expect(await rig.browser.evaluate(tab, () => document.visibilityState)).toBe('hidden');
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
