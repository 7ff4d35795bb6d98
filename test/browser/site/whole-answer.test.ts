import { beforeEach, describe, expect, test } from 'vitest';
import { oneOrAll } from '../../support/combinations.js';
import { useSiteRig, WITNESSES } from '../../support/site-rig.js';

const rig = useSiteRig();

const SOURCE = { title: 'Source', url: 'https://example.com/s' };
const LONG_CODE = `\`\`\`js\n${Array.from({ length: 312 }, (_, line) => `f(${line});`).join('\n')}\n\`\`\``;

describe.for(WITNESSES)('$witness', ({ streamWitness, source }) => {
  // A silence soon leads to a reread, so a test can outlast one by waiting for that.
  const startOver = (settings, timing = {}) => rig.startOver(settings, { streamWitness, timing });
  const awaitReread = (key) =>
    expect.poll(async () => (await rig.client.show(key)).timeline.map(({ type }) => type)).toContain('reread');
  beforeEach(() => startOver());

  test.for(oneOrAll(['shell-november', 'classic-section'], Number(streamWitness)))(
    'a preamble and a pause without Stop are no answer in %s',
    async (layout) => {
      await startOver({ layout, stopVanishes: true }, { silenceMs: 700 });
      const reply = rig.site.nextTurn().preamble('I will look into it.');
      const key = await rig.ask({ prompt: 'Think hard' });
      await awaitReread(key);
      expect((await rig.now(key)).state).toBe('generating');
      reply.finish('The answer.');
      expect((await rig.end(key)).answer).toMatchObject({ markdown: 'The answer.', source });
      expect(rig.site.requests).toHaveLength(1);
    },
  );

  test('one character and a silence are no answer, but one character and an end are', async () => {
    await startOver({}, { silenceMs: 700 });
    const reply = rig.site.nextTurn().write('4');
    const key = await rig.ask({ prompt: 'Six times seven?' });
    await awaitReread(key);
    expect(await rig.now(key)).toMatchObject({ state: 'generating' });
    reply.finish('2');
    expect((await rig.end(key)).answer.markdown).toBe('42');
    rig.site.script('7');
    expect((await rig.turn({ prompt: 'And the larger factor?', after: key })).answer.markdown).toBe('7');
  });

  test('of two identical prompts, the newer gets its own answer though it mounts late', async () => {
    const { url } = rig.storedChat();
    const request = { prompt: 'continue', conversation: url, marker: false };
    rig.site.script('Part one', 'Part two');
    await rig.turn(request);
    const mount = rig.site.hold('turnMount');
    // Returns once the open page knows of the gate.
    await rig.site.updateOpenPages({});
    const key = await rig.ask(request);
    const second = await rig.site.waitForMessage(({ answer }) => answer === 'Part two');
    expect((await rig.now(key)).answer?.markdown).not.toBe('Part one');
    mount.release();
    expect(await rig.end(key)).toMatchObject({ userMessageId: second.id, answer: { markdown: 'Part two' } });
  });

  test('an answer that quotes error and status wording is an ordinary answer', async () => {
    const markdown =
      "Something went wrong\n\nToo many requests. You've hit your usage limit.\n\nStopped thinking\n\nUnable to load conversation";
    rig.site.script(markdown, 'Fine');
    const turn = await rig.turn({ prompt: 'Your session has expired. Just a moment...' });
    expect(turn.answer.markdown).toBe(markdown);
    const target = await rig.targetOn({ id: turn.conversationId, url: turn.conversationUrl });
    expect(await target.observe()).toMatchObject({ providerFailureText: '', providerActivityText: '' });
    expect((await rig.turn({ prompt: 'Next', after: turn.key })).answer.markdown).toBe('Fine');
  });

  test('a partly mounted thread and code block come whole, or say that they do not', async () => {
    await startOver({ codeBlock: 'codemirror' });
    const exchanges = Array.from({ length: 100 }, (_, n) => ({ prompt: `p${n}`, answer: `a${n}` }));
    const { url } = rig.storedChat(exchanges);
    rig.site.script(LONG_CODE);
    const { answer } = await rig.turn({ prompt: 'Code', conversation: url, marker: false });
    if (streamWitness) expect([answer.markdown, answer.lossy]).toEqual([LONG_CODE, undefined]);
    else expect(answer.lossy).toMatch(/code block/);

    const { complete, messages } = await rig.client.read(url);
    const texts = [...exchanges.flatMap(Object.values), 'Code', answer.markdown];
    expect(complete).toBe(streamWitness);
    expect(messages.map(({ markdown }) => markdown)).toEqual(complete ? texts : texts.slice(-messages.length));
  });

  test('a cut stream is reread a few times, until the server has finished', async () => {
    await startOver({ resume: 'never' });
    const reply = rig.site.nextTurn().write('Half, ');
    const key = await rig.ask({ prompt: 'Take your time', conversation: rig.storedChat().url });
    await rig.awaitTurn(key, ({ partial }) => partial);
    reply.cut();
    await awaitReread(key);
    reply.finish('and the rest.');
    expect((await rig.end(key)).answer).toMatchObject({ markdown: 'Half, and the rest.', source });
    expect(rig.site.requests).toHaveLength(1);
    expect(rig.site.pageLoads.length).toBeLessThanOrEqual(5);
  });

  test('an answer that comes by WebSocket is collected without a reload', async () => {
    await startOver({ transport: 'websocket' });
    rig.site.script('By the socket.');
    expect((await rig.turn({ prompt: 'Hand off' })).answer).toMatchObject({ markdown: 'By the socket.', source });
    expect(rig.site.pageLoads).toHaveLength(1);
  });

  test('citations become links, and generated images and files are listed', async () => {
    rig.site.nextTurn().write('See ').cite(SOURCE).file('data.csv').image().finish();
    const first = await rig.turn({ prompt: 'Make things' });
    expect(first.answer.markdown).toContain('](https://example.com/s');
    expect(first.answer.artifacts).toMatchObject([{ kind: 'image' }, { kind: 'file', name: 'data.csv' }]);
    rig.site.nextTurn().image().finishWithoutText();
    const second = await rig.turn({ prompt: 'Only draw', after: first.key });
    expect(second.answer).toMatchObject({ markdown: '', artifacts: [{ kind: 'image' }] });
  });

  test.for([
    ['alone', (reply) => reply.finishWithoutText()],
    ['with some text', (reply) => reply.finish('Here is the report.')],
  ])('a report in a frame, %s, makes the answer lossy', async ([, end]) => {
    const reply = rig.site.nextTurn().research();
    const key = await rig.ask({ prompt: 'Research it' });
    await rig.inTab(() => document.querySelector('[data-turn-key] iframe') !== null);
    end(reply);
    expect(await rig.end(key)).toMatchObject({ state: 'done', answer: { lossy: expect.stringMatching(/frame/) } });
  });

  test.for(['shell-september', 'classic-section'])(
    'an answer that a person stops in %s is not whole',
    async (layout) => {
      await startOver({ layout });
      rig.site.nextTurn().write('Half');
      const key = await rig.ask({ prompt: 'Go on for ever' });
      await rig.awaitTurn(key, ({ partial, conversationId }) => partial && conversationId);
      await rig.inTab(() => document.querySelector('form button[aria-label^="Stop"]').click() ?? true);
      expect(await rig.end(key)).toMatchObject({ state: 'stopped', partial: 'Half' });
    },
  );
});

test('by the page alone, an answer that a hidden tab stopped drawing is read again', async () => {
  await rig.startOver({ rendering: 'partialWhenHidden' }, { streamWitness: false });
  const reply = rig.site.nextTurn().write('Half, ');
  const key = await rig.ask({ prompt: 'Out of sight' });
  await rig.awaitTurn(key, ({ partial }) => partial);
  reply.finish('and the rest.');
  expect((await rig.end(key)).answer.markdown).toBe('Half, and the rest.');
});

test('by the page alone, the target port sees a pause without Stop as generating', async () => {
  await rig.startOver({ stopVanishes: true }, { streamWitness: false });
  const chat = rig.storedChat();
  const target = await rig.targetOn(chat);
  rig.site.nextTurn().preamble('I will look into it.');
  await rig.browser.typeInto(await rig.tabOn(chat.id), 'By hand', { submit: true });
  await rig.inTab(() => document.body.textContent.includes('I will look into it.'));
  expect(await target.observe()).toMatchObject({ isGenerating: true, latestTurnRole: 'user' });
  expect(await target.dispatch('Too soon')).toMatchObject({ mutation: 'not_attempted', reasonCode: 'provider_busy' });
});
