import assert from 'node:assert/strict';
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { connect, stopBroker } from '../../broker/index.js';
import { Reply } from '../../shared/wire/envelope.js';

/** Calls that answer at once in a broker with no browser. */
const CALLS = {
  hello: { protocol: 1, build: 'fuzz' },
  status: {},
  ask: { key: 'k', prompt: 'Hello', model: 'm', tool: 'search' },
  wait: { key: 'k', timeoutMs: 0 },
  show: { key: 'k' },
  list: { limit: 5, states: ['queued'] },
  cancel: { key: 'k' },
  retry: { key: 'k', attemptId: 'a' },
  resend: { key: 'k' },
  files: { key: 'k' },
  file_read: { key: 'k', sha256: 'a', offset: 0 },
  similar_keys: { key: 'k' },
  acknowledge: { consumer: 'c', cursor: 0 },
  put_chunk: { transferId: 't', offset: 0, base64: '' },
  report: { attemptId: 'a' },
};

function lineOf({ pick, mangle, below, bytes, text }, id) {
  if (!below(6)) return pick([bytes(60), Buffer.from(text()), Buffer.from('['.repeat(below(20_000)))]);
  const method = pick(Object.keys(CALLS));
  const params = mangle(CALLS[method], 6);
  // Without its deadline, a wait rightly stays open.
  if (method === 'wait' && params?.key) params.timeoutMs = 0;
  const line = Buffer.from(JSON.stringify({ ...mangle({ id, method }, 20), params }));
  return below(10) ? line : line.subarray(0, below(line.length));
}

/** A broker of its own, in a scratch home, must answer every line and never with an internal error. */
export async function socket() {
  const home = mkdtempSync('/tmp/tt-fuzz-');
  const client = await connect({ home });
  const { brokerPid } = await client.status();
  return {
    async run(random) {
      const lines = random.some(8, (id) => Buffer.concat([lineOf(random, id), Buffer.from('\n')]));
      const connection = createConnection(join(home, 'broker.sock')).setEncoding('utf8');
      let received = '';
      connection.on('data', (chunk) => {
        received += chunk;
      });
      for (const piece of random.cut(Buffer.concat([...lines, Buffer.from('{"id":"last","method":"health"}\n')])))
        connection.write(piece);
      connection.end();
      await once(connection, 'close', { signal: AbortSignal.timeout(10_000) });
      const replies = received
        .trim()
        .split('\n')
        .map((line) => Reply.parse(JSON.parse(line)));
      assert(
        replies.some(({ id }) => id === 'last'),
        'the last call got no reply',
      );
      assert.deepEqual(
        replies.filter(({ error }) => error?.code === 'internal_error'),
        [],
      );
    },
    memory: () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(brokerPid)], { encoding: 'utf8' })) * 1024,
    async close() {
      await client.close();
      await stopBroker({ home });
      rmSync(home, { recursive: true, force: true, maxRetries: 5 });
    },
  };
}
