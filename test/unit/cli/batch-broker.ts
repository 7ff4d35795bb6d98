// The few methods of a broker that a batch uses, with a ChatGPT that answers when the test says so.
import { setImmediate } from 'node:timers/promises';
import { describeError, TabtetherError } from '../../../shared/errors.js';

export function batchBroker() {
  const turns = new Map();
  const digests = new Map();
  const broker = {
    turns,
    /** The prompts that ChatGPT has had. */
    sent: [],
    /** How many more queued turns are answered. */
    allowance: Infinity,
    reply: (prompt) => ({ state: 'done', answer: { markdown: `To ${prompt}`, source: 'stream', model: 'gpt-6' } }),
    work() {
      for (const turn of turns.values()) {
        if (turn.state !== 'queued' || broker.allowance-- <= 0) continue;
        broker.sent.push(turn.prompt);
        Object.assign(turn, broker.reply(turn.prompt));
      }
    },
    callPatiently: (method, params) => broker.call(method, params),
    call: async (method, params) => structuredClone(await methods[method](params)),
  };
  function ask({ key, prompt, model }) {
    const digest = JSON.stringify([prompt, model]);
    if ((digests.get(key) ?? digest) !== digest) return { error: describeError('key_conflict', 'Used.') };
    const replayed = turns.has(key);
    digests.set(key, digest);
    if (!replayed) turns.set(key, { key, prompt, state: 'queued' });
    return { turn: { ...turns.get(key), replayed } };
  }
  const methods = {
    status: () => ({ cursor: 0 }),
    events: () => setImmediate({ cursor: 0, events: [] }),
    list: ({ prefix }) => ({ turns: [...turns.values()].filter(({ key }) => key.startsWith(prefix)), more: false }),
    wait: ({ key }) => turns.get(key),
    retry: ({ key }) => Object.assign(turns.get(key), { state: 'queued' }),
    show({ key }) {
      if (!turns.has(key)) throw new TabtetherError('key_unknown', 'No such key.');
      return { turn: turns.get(key) };
    },
    cancel_many: ({ keys }) => ({ turns: keys.map((key) => Object.assign(turns.get(key), { state: 'not_sent' })) }),
    async ask_many({ requests }) {
      await setImmediate();
      const results = requests.map(ask);
      broker.work();
      return {
        results: results.map(({ turn, error }) => ({ error, turn: turn && { ...turn, ...turns.get(turn.key) } })),
      };
    },
  };
  return broker;
}
