import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { capturesDir, describeCaptures } from '../../support/captures.js';
import { witnessedPage } from './fake-page.js';

const read = (name) => readFileSync(join(capturesDir, 'streams', name), 'utf8');
const id = (end) => `00000000-0000-4000-8000-0000000000${end}`;
const firstRequest = () => JSON.parse(read('2026-10-07-first-turn.request.json'));
const FIRST_ANSWER = 'Zorblax Holdings NV\n\nZ-o-r-b-l-a-x H-o-l-d-i-n-g-s N-V';

describeCaptures('recorded streams', () => {
  test('a first turn', async () => {
    const site = witnessedPage();
    const exchange = await site.play(firstRequest(), read('2026-10-07-first-turn.sse'));
    expect(exchange).toMatchObject({ userMessageId: id('03'), conversationId: id('04'), status: 'done', thoughts: '' });
    expect(exchange.answer).toEqual({
      markdown: FIRST_ANSWER,
      messageId: id(16),
      model: 'gpt-5-6',
      requestedModel: expect.any(String),
      source: 'stream',
    });
    expect(site.view.conversation(id('04'))).toEqual({ exchanges: [exchange], complete: true });
    expect(site.page.crossed.join()).not.toContain('<token>');
  });

  test('a load', async () => {
    const site = witnessedPage();
    await site.get(`conversations/${id(27)}?num_turns=10`, JSON.parse(read('2026-10-07-conversation-load.json')));
    expect(site.view.conversation(id(27))).toMatchObject({
      complete: true,
      exchanges: [
        { userMessageId: id(31), replyId: id(34), answer: { markdown: FIRST_ANSWER } },
        { userMessageId: id(36), replyId: id(39), prompt: 'what does this image say', status: 'done' },
      ],
    });
    expect(site.exchanges(id(27))[1].answer.artifacts).toBeUndefined();
    expect(site.exchanges(id(27)).map(({ answer }) => answer.lossy)).toEqual([undefined, undefined]);
  });

  test('a plain reply in the component format has no added backslash', async () => {
    const { answer, prompt } = await witnessedPage().play({}, read('2026-10-14-dil-plain-reply.sse'));
    expect(prompt).toBe('Test');
    expect(answer).toEqual({
      markdown: 'Test successful! ✅ I’m here and ready to help.',
      messageId: id('0c'),
      model: 'gpt-6',
      requestedModel: expect.any(String),
      source: 'stream',
    });
  });

  test('fragments add nothing to a merged answer', async () => {
    const { answer } = await witnessedPage().play({}, read('2026-10-14-merged-fragments-abridged.sse'));
    expect(answer.messageId).toBe(id('0d'));
    expect(answer.markdown).toHaveLength(274);
    expect(answer.lossy).toBeUndefined();
  });

  test('a stopped stream is unfinished', async () => {
    const exchange = await witnessedPage().play({}, read('2026-10-14-stopped.sse'));
    expect(exchange).toMatchObject({ status: 'broken', answer: undefined });
    expect(exchange.partial).toHaveLength(643);
  });

  test('a hand-off', async () => {
    const site = witnessedPage();
    const exchange = await site.play(firstRequest(), read('synthetic-handoff.sse'));
    expect(exchange).toMatchObject({ status: 'waiting', partial: '' });
    site.socket()(...read('synthetic-handoff.ws.jsonl').trim().split('\n'));
    expect(site.last().answer.markdown).toBe(FIRST_ANSWER);
    expect(site.page.crossed.join()).not.toContain('<token>');
  });
});

describeCaptures('recorded loads', () => {
  async function exchangesOf(name) {
    const site = witnessedPage();
    await site.get('conversation/C', JSON.parse(read(name)));
    return site.exchanges();
  }

  test('each generated image counts once, and an upload not at all', async () => {
    const answers = (await exchangesOf('load-image-generation.json')).map(({ answer }) => [
      answer.artifacts,
      answer.lossy,
    ]);
    expect(answers).toEqual([2, 3, 4, 5].map((n) => [[{ kind: 'image', ref: `sediment://file_${n}` }], undefined]));
  });

  test('a canvas is made and rewritten, and a failed call counts for nothing', async () => {
    expect((await exchangesOf('load-canvas-rewrite.json')).map(({ partial }) => partial)).toEqual([
      'canvas 1\n\nassistant text 1',
      'canvas 2\n\nassistant text 2',
    ]);
  });
});

describeCaptures("this autumn's streams and loads", () => {
  const played = (name) => witnessedPage().play({}, read(name));

  test.for([
    ['../autumn/2026-10-19-code-blocks.sse', /\|.*\|[\s\S]*```[\s\S]*```[\s\S]*```/],
    ['../../inputs/code-block-reference.sse', /^Run this:\n\n```sh\ndu -sh \.\/\*\n```\n\nIt prints [^`]*$/],
    ['../../inputs/formula-widget.sse', /is:\n\n\\\[\nA = \\pi r\^2\n\\\]\n\nDouble/],
  ])('%s is whole', async ([name, markdown]) => {
    const { answer } = await played(name);
    expect([answer.markdown, answer.lossy]).toEqual([expect.stringMatching(markdown), undefined]);
  });

  test('a limit and a lesser model', async () => {
    expect(await played('../../inputs/image-limit.sse')).toMatchObject({
      status: 'failed',
      trouble: { code: 'usage_cap' },
    });
    const { answer } = await played('../../inputs/model-fallback.sse');
    expect(answer).toMatchObject({ model: 'gpt-5-5-mini', requestedModel: 'gpt-5-6-thinking' });
  });

  test('uploads, images and spoken words', async () => {
    const site = witnessedPage();
    await site.get('conversations/C', JSON.parse(read('../../inputs/uploads-and-images.json')));
    await site.get('conversations/V', JSON.parse(read('../../inputs/voice-chat.json')));
    expect(site.exchanges().map(({ uploads, answer }) => uploads ?? answer.artifacts)).toEqual([
      ['lease.pdf'],
      ['kitchen.png'],
      [{ kind: 'image', ref: 'sediment://file_0003' }],
    ]);
    const [{ prompt, answer }] = site.exchanges('V');
    expect([prompt, answer.markdown, answer.lossy]).toEqual([
      'How long do I boil an egg?',
      'Seven minutes for a soft middle.',
      undefined,
    ]);
  });
});
