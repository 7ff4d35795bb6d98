// What must work on every layout, by either witness, in every browser.
import { randomUUID } from 'node:crypto';
import { beforeAll, test } from 'vitest';
import { withoutMarker } from './rig.js';

/** Room for all of the suite's turns at once. */
export const SIDE_BY_SIDE = { pacing: { maxGenerating: 8 }, timing: { confirmMs: 20_000, retryMs: 1000 } };

const EXACT_PROMPT =
  '# Title\n\n\tif (a < b && c) {\n        `x` _y_ *z* \\n\n\n\n```js\n<b>&amp; 👩‍👩‍👧\n```\n1. https://example.com/a_b';

const RICH_ANSWER = [
  '## Title',
  'Some **bold**, *italic*, `a_b` and [a link](https://example.com/x).',
  '- one\n  - nested\n- two',
  '```python\ndef f():\n\n    return "<b>&"\n```',
  '| a | b |\n| --- | --- |\n| 1 | 🎉 |',
  'Inline \\(x_1^2\\) here.',
].join('\n\n');

/** The tests run side by side, so each takes over only the send that has its own word. */
export function ordinaryTurns(rig, siteSettings, { streamWitness, source }) {
  beforeAll(() => rig.startOver(siteSettings, { streamWitness }));

  function plan(words) {
    const prompt = `${randomUUID()} ${words}`;
    const requests = () => rig.site.requests.filter(({ text }) => withoutMarker(text) === prompt);
    return { prompt, requests, reply: rig.site.nextTurn({ match: prompt.slice(0, 36) }) };
  }

  async function converse(expect, words, markdown, request = {}) {
    const { prompt, requests, reply } = plan(words);
    reply.finish(markdown);
    const turn = await rig.turn({ prompt, ...request });
    expect(turn).toMatchObject({ state: 'done', mutation: 'attempted', answer: { markdown, source } });
    const { id, conversationId, answerId } = await reply.ended;
    expect(turn).toMatchObject({ conversationId, userMessageId: id, answer: { messageId: answerId } });
    expect(turn.answer.lossy).toBeUndefined();
    expect(requests()).toHaveLength(1);
    return turn;
  }

  test.concurrent('a new chat, and a follow-up with an exact prompt and a rich answer', async ({ expect }) => {
    const first = await converse(expect, 'Hello', 'Hello to you.');
    const second = await converse(expect, EXACT_PROMPT, RICH_ANSWER, { after: first.key });
    expect(second.conversationId).toBe(first.conversationId);
  });

  test.concurrent('an existing conversation is read, continued and read again', async ({ expect }) => {
    const exchanges = [1, 2].map((n) => ({ prompt: `Question ${n}`, answer: `Answer *${n}*` }));
    const { id, url } = rig.storedChat(exchanges);
    const before = await rig.client.read(url);
    expect(before).toMatchObject({ conversationId: id, isGenerating: false, complete: true });
    expect(before.messages.map(({ markdown }) => markdown)).toEqual(exchanges.flatMap(Object.values));

    const turn = await converse(expect, 'Question 3', 'Answer *3*', { conversation: url });
    expect(turn.conversationId).toBe(id);
    expect((await rig.client.read(url)).messages.slice(4)).toMatchObject([
      { role: 'user', id: turn.userMessageId },
      { role: 'assistant', markdown: 'Answer *3*' },
    ]);
  });

  test.concurrent('stop keeps the half answer, and the conversation goes on', async ({ expect }) => {
    const { prompt, reply } = plan('Go on for ever');
    reply.write('The first half');
    const key = await rig.ask({ prompt });
    await rig.awaitTurn(key, ({ partial, conversationId }) => partial === 'The first half' && conversationId);
    await rig.client.stop(key);
    const turn = await rig.end(key);
    expect(turn).toMatchObject({ state: 'stopped', partial: 'The first half', error: { code: 'stopped' } });
    expect((await reply.ended).state).toBe('stopped');
    await converse(expect, 'Be brief', 'Brief.', { conversation: turn.conversationUrl });
  });

  test.concurrent('the target port dispatches once, and is refused while the answer runs', async ({ expect }) => {
    const target = await rig.targetOn(rig.storedChat());
    const { prompt, requests, reply } = plan('Through the port');
    reply.write('Working');
    const sent = await target.dispatch(prompt);
    expect(sent.mutation).toBe('attempted');
    await rig.awaitTurn(sent.key, ({ state }) => state === 'generating');
    expect(await target.observe()).toMatchObject({ isGenerating: true, latestUserText: prompt, composerText: '' });
    expect(await target.dispatch('Too soon')).toMatchObject({ mutation: 'not_attempted', reasonCode: 'provider_busy' });

    reply.finish(', done.');
    expect((await rig.end(sent.key)).answer).toMatchObject({ markdown: 'Working, done.', source });
    expect(await target.observe({ includeUserHistory: true })).toMatchObject({
      userMessages: ['Start', prompt],
      latestAssistantResponse: 'Working, done.',
      latestTurnRole: 'assistant',
    });
    expect(requests()).toMatchObject([{ text: prompt }]);
  });
}
