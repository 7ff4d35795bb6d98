import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { releasedBuild } from '../../support/released.js';
import { startRig } from '../../support/rig.js';

let rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig?.close());

test('500 waits that end at once for a client that does not read cost little, and all are answered', async () => {
  const writing = rig.site.nextTurn().write('Long: ');
  await rig.client.ask({ key: 'long', prompt: 'At length' });
  const socket = createConnection(join(rig.home, 'broker.sock'));
  onTestFinished(() => socket.destroy());
  const waits = Array.from({ length: 500 }, (_, id) => ({ id, method: 'wait', params: { key: 'long' } }));
  socket.write([...waits, { id: 'last', method: 'health' }].map((call) => `${JSON.stringify(call)}\n`).join(''));
  await once(socket, 'readable');
  const { brokerPid } = await rig.client.status();
  const megabytes = () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(brokerPid)])) / 1024;
  const before = megabytes();
  writing.finish('word '.repeat(50_000));
  const { answer } = await rig.client.wait('long');
  expect(megabytes() - before).toBeLessThan(60);

  const answered = new Set();
  for await (const line of createInterface(socket.end())) {
    const { id, result } = JSON.parse(line);
    if (result.answer?.markdown === answer.markdown) answered.add(id);
  }
  expect(answered.size).toBe(500);
});

test('the released library is told of a wait for approval in a word that it knows', async () => {
  const released = await import(pathToFileURL(join(await releasedBuild(), 'dist/node/index.js')).href);
  const client = await released.connect({ home: rig.home });
  onTestFinished(() => client.close());
  const request = { key: 'asks', prompt: 'Use the app' };
  rig.site.nextTurn().askApproval({ app: 'Tracker' });
  await client.ask(request);
  await rig.awaitTurn('asks', ({ waitingFor }) => waitingFor === 'approval');
  const turns = [
    await client.ask(request),
    await client.wait('asks', { timeoutMs: 0 }),
    await client.cancel('asks'),
    (await client.show('asks')).turn,
    (await client.list()).turns[0],
    (await client.stream('asks').next()).value.turn,
  ];
  expect(turns.map(({ waitingFor }) => waitingFor)).toEqual(Array(6).fill('conversation'));
  expect((await client.status()).turns.generating).toBe(1);
});
