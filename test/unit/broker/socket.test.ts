import { once } from 'node:events';
import { statSync, writeFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { stopBroker } from '../../../broker/index.js';
import { MAX_SOCKET_LINE_BYTES } from '../../../shared/limits.js';
import { startRig } from '../../support/rig.js';

let rig;
beforeAll(async () => {
  rig = await startRig({ browser: false });
});
afterAll(() => rig?.close());

/** Writes, closes its sending side as `nc` would, and gives every reply. */
async function exchange(...pieces) {
  const socket = createConnection(join(rig.home, 'broker.sock'));
  const replies = [];
  createInterface(socket).on('line', (line) => replies.push(JSON.parse(line)));
  for (const piece of pieces)
    socket.write(typeof piece === 'object' && !Buffer.isBuffer(piece) ? `${JSON.stringify(piece)}\n` : piece);
  await once(socket.end(), 'close');
  return replies;
}

const HEALTH = { id: 'after', method: 'health' };
const READY = { id: 'after', ok: true, result: { status: 'ready' } };

test('the home and the socket are for their owner alone', () => {
  const modeOf = (name) => statSync(join(rig.home, name)).mode & 0o777;
  expect(['.', 'broker.sock', 'journal.db', 'broker.log'].map(modeOf)).toEqual([0o700, 0o600, 0o600, 0o600]);
});

test.for([
  ['not JSON', '{"id": 1,\n', 'invalid', 'invalid_request'],
  ['not UTF-8', Buffer.from([0x22, 0xff, 0x22, 0x0a]), 'invalid', 'invalid_request'],
  ['not an object', 'null\n', 'invalid', 'invalid_request'],
  ['without a method', { id: 7 }, 7, 'invalid_request'],
  ['with an inherited name', { id: 7, method: 'constructor' }, 7, 'method_unknown'],
  ['with a misspelt option', { id: 7, method: 'ask', params: { prompt: 'a', convo: 'b' } }, 7, 'invalid_request'],
  ['with an empty prompt', { id: 7, method: 'ask', params: { prompt: ' \n' } }, 7, 'prompt_required'],
  [
    'with a wrong URL',
    { id: 7, method: 'read', params: { conversation: 'https://chatgpt.com/' } },
    7,
    'CHATGPT_CONVERSATION_ID_MISSING',
  ],
  ['from another protocol', { id: 7, method: 'hello', params: { protocol: 99, build: '9' } }, 7, 'version_mismatch'],
  ['that arms without being a provider', { id: 7, method: 'arm', params: {} }, 7, 'provider_disconnected'],
  ['over the limit', `"${'x'.repeat(MAX_SOCKET_LINE_BYTES)}"\n`, 'invalid', 'line_too_long'],
])('a line %s gets a code, a cause and a fix, and the next line is served', async ([, line, id, code]) => {
  const replies = await exchange(line, HEALTH);
  const sentence = expect.stringMatching(/\w+ \w+/);
  expect(replies).toHaveLength(2);
  expect(replies).toContainEqual(READY);
  expect(replies).toContainEqual({
    id,
    ok: false,
    error: { code, message: sentence, fix: sentence, retryable: expect.any(Boolean) },
  });
});

test('CRLF, a byte-order mark and blank lines change nothing, and a slow call holds up no other', async () => {
  await rig.client.ask({ key: 'slow', prompt: 'Hello' });
  const wait = { id: 'slow', method: 'wait', params: { key: 'slow', timeoutMs: 200 } };
  const replies = await exchange(wait, `\r\n\uFEFF${JSON.stringify(HEALTH)}\r\n`);
  expect(replies).toMatchObject([READY, { id: 'slow', result: { state: 'queued', waitingFor: 'browser' } }]);
});

test('a broken config is named, refuses new turns only, and is forgotten once mended', async () => {
  writeFileSync(join(rig.home, 'config.json'), '{ "pacing": { "minGapMs": "soon" } }');
  const named = { code: 'config_invalid', message: expect.stringContaining('pacing.minGapMs') };
  await expect(rig.client.ask({ key: 'refused', prompt: 'Hello' })).rejects.toMatchObject(named);
  expect((await rig.client.status()).configError).toMatchObject(named);
  expect(await rig.client.ask({ key: 'slow', prompt: 'Hello' })).toMatchObject({ replayed: true });
  await rig.configure();
  expect(await rig.client.ask({ key: 'refused', prompt: 'Hello' })).toMatchObject({ state: 'queued' });
});

test('clients that start together get one broker', async () => {
  await stopBroker({ home: rig.home });
  const clients = await Promise.all(Array.from({ length: 6 }, () => rig.connect()));
  const statuses = await Promise.all(clients.map((client) => client.status()));
  expect(new Set(statuses.map(({ brokerPid }) => brokerPid)).size).toBe(1);
});
