// What a real browser cannot be made to do on cue, or only over minutes: the client here is scripted.
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Choices } from '../../../broker/frontends/acp/choices.js';
import { Session } from '../../../broker/frontends/acp/session.js';
import { newSessionId } from '../../../broker/frontends/acp/session-turns.js';
import { TabtetherError } from '../../../shared/errors.js';

beforeEach(() => void vi.useFakeTimers());
afterEach(() => void vi.useRealTimers());

const never = new Promise(() => undefined);
const done = { type: 'end', turn: { state: 'done' } };

function startPrompt(events) {
  const updates = [];
  const keys = [];
  const client = {
    ask: async ({ key }) => {
      keys.push(key);
      return { key };
    },
    show: async (key) => {
      if (!keys.includes(key)) throw new TabtetherError('key_unknown', 'No such key.');
      return { turn: { key, state: 'generating' } };
    },
    stop: vi.fn(() => never),
    async *stream(_key, { signal }) {
      yield* events;
      await new Promise((_, reject) => signal.addEventListener('abort', () => reject(signal.reason)));
    },
  };
  const editor = { notify: async (_method, { update }) => void updates.push(update) };
  const session = new Session(newSessionId(), client, editor, new Choices(client, '', () => undefined));
  const response = session.prompt([{ type: 'text', text: 'Hello' }], new AbortController().signal);
  const messages = () => {
    const byId = new Map();
    for (const { sessionUpdate, messageId, content } of updates) {
      if (sessionUpdate === 'agent_message_chunk') byId.set(messageId, (byId.get(messageId) ?? '') + content.text);
    }
    return [...byId.values()];
  };
  return { session, client, keys, updates, response, messages };
}

test('a silent turn gives a sign of life in every half minute', async () => {
  const { updates } = startPrompt([]);
  for (let half = 0; half < 40; half++) {
    updates.length = 0;
    await vi.advanceTimersByTimeAsync(30_000);
    expect(updates).not.toEqual([]);
  }
});

test('a cancel is answered even if Stop never is', async () => {
  const { session, client, keys, response } = startPrompt([]);
  const answered = vi.fn();
  response.then(answered);
  await vi.advanceTimersByTimeAsync(0);
  session.cancel();
  await vi.advanceTimersByTimeAsync(4500);
  expect(client.stop.mock.calls).toEqual([keys]);
  expect(answered).toHaveBeenCalledWith({ stopReason: 'cancelled' });
});

test('a prompt that is cancelled at once is never journaled', async () => {
  const { session, keys, response } = startPrompt([]);
  session.cancel();
  expect(await response).toEqual({ stopReason: 'cancelled' });
  expect(keys).toEqual([]);
});

test('an answer that is rewritten again and again is given once more, whole, as its own message', async () => {
  const { response, messages } = startPrompt([
    { type: 'text', text: 'One two' },
    { type: 'reset', text: 'Uno' },
    { type: 'reset', text: 'Eins' },
    { type: 'text', text: ' zwei' },
    done,
  ]);
  await response;
  expect(messages()).toEqual(['One two\n\n---\n\n', 'Eins zwei']);
});

test('a rewrite that comes back to the text already given doubles nothing', async () => {
  const { response, messages } = startPrompt([
    { type: 'text', text: 'One two' },
    { type: 'reset', text: 'One' },
    { type: 'text', text: ' two three' },
    done,
  ]);
  await response;
  expect(messages()).toEqual(['One two three']);
});

test('tools and questions show as tool calls, each change once, and none is left open', async () => {
  const progress = (turn) => ({ type: 'progress', turn: { key: 'k', state: 'generating', ...turn } });
  const search = { id: 'a', title: 'Search', isDone: false };
  const error = { message: 'Tracker asks.', fix: 'Answer it.' };
  const { response, updates } = startPrompt([
    progress({ toolUses: [search] }),
    progress({ toolUses: [search], waitingFor: 'approval', error, conversationUrl: 'https://chatgpt.com/c/1' }),
    progress({
      toolUses: [
        { ...search, isDone: true },
        { id: 'b', title: 'Run', isDone: false },
      ],
    }),
    { type: 'end', turn: { state: 'stopped' } },
  ]);
  await response;
  const calls = updates.filter(({ toolCallId }) => toolCallId);
  expect(calls.map(({ sessionUpdate, title, status }) => `${sessionUpdate} ${title.split(' ')[0]} ${status}`)).toEqual([
    'tool_call Search in_progress',
    'tool_call ChatGPT pending',
    'tool_call_update Search completed',
    'tool_call Run in_progress',
    'tool_call_update ChatGPT completed',
    'tool_call_update Run failed',
  ]);
  expect(new Set(calls.map(({ toolCallId }) => toolCallId)).size).toBe(3);
  expect(JSON.stringify(updates)).toContain('Tracker asks. Answer it. https://chatgpt.com/c/1');
});
