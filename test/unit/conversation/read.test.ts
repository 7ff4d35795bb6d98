import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { read } from '../../../extension/content/commands/read.js';
import { createScene, heard, shown } from './scene.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

const command = { identity: { namespace: 'chatgpt.conversation', conversationId: 'c1' }, providerBinding: {} };
async function transcriptOf(scene) {
  const [{ transcript }] = await Promise.all([read(scene, command), vi.runAllTimersAsync()]);
  return transcript;
}
const repliesOf = async (start) =>
  (await transcriptOf(createScene(start))).messages
    .filter(({ role }) => role === 'assistant')
    .map(({ markdown, ending, lossy }) => [markdown, ending, lossy !== undefined]);

test('by the stream, every reply that is not whole is marked', async () => {
  const loaded = ['done', 'stopped', 'failed', 'broken', 'streaming'].map((status) =>
    heard(status, status, { markdown: status }),
  );
  expect(await repliesOf({ loaded: [heard('none', 'broken'), ...loaded] })).toEqual([
    ['', 'broken', true],
    ['done', undefined, false],
    ['stopped', 'stopped', true],
    ['failed', 'broken', true],
    ['broken', 'broken', true],
    ['streaming', 'running', true],
  ]);
});

test('and by the page alone', async () => {
  const onPage = ['done', 'stopped', 'failed', 'unclear', 'running'].map((status) =>
    shown(status, status, { markdown: status }),
  );
  expect(await repliesOf({ shown: [shown('none', 'unclear'), ...onPage] })).toEqual([
    ['', 'broken', true],
    ['done', undefined, false],
    ['stopped', 'stopped', true],
    ['failed', 'broken', true],
    ['unclear', undefined, true],
    ['running', 'running', true],
  ]);
});

test("a steered turn's answer stands once", async () => {
  const loaded = [
    heard('u', 'done', { markdown: 'Both', isSteered: true }),
    heard('s', 'done', { markdown: 'Both', steers: 'u' }),
  ];
  const { messages } = await transcriptOf(createScene({ loaded }));
  expect(messages.map(({ markdown }) => markdown)).toEqual(['prompt u', 'prompt s', 'Both']);
});

const whole = { shown: [shown('u', 'done', { markdown: 'a' })] };

test.for([
  ['the page shows its first turn', {}, true],
  ['the parse never ends', { isParsing: true }, false],
  ['a load says that there is more', { loaded: [heard('u', 'done')], complete: false }, false],
  ['the last load was throttled', { loadTrouble: { code: 'rate_limit' } }, false],
])('when %s', async ([, start, complete]) => {
  expect((await transcriptOf(createScene({ ...whole, ...start }))).complete).toBe(complete);
});

test('a chat that the server has denied having is not read from what is still drawn', async () => {
  const scene = createScene({ ...whole, loadTrouble: { code: 'cannot_load', message: 'Not found.' } });
  await expect(read(scene, command)).rejects.toMatchObject({ trouble: { code: 'cannot_load' } });
});
