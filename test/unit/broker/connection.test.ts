import { execFile, execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createConnection, createServer } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
import { Connection } from '../../../broker/client/connection.js';
import { inPackage } from '../../../broker/package-root.js';
import { startRig } from '../../support/rig.js';

let rig;
beforeAll(async () => {
  rig = await startRig({ browser: false });
});
afterAll(() => rig?.close());

test('a frozen broker is named with its pid by every call, and a wait without end rides it out', async () => {
  const { client } = rig;
  await client.ask({ key: 'held', prompt: 'Hello' });
  const { brokerPid } = await client.status();
  process.kill(brokerPid, 'SIGSTOP');
  onTestFinished(() => process.kill(brokerPid, 'SIGCONT'));
  const named = { code: 'broker_unresponsive', message: expect.stringContaining(`pid ${brokerPid}`) };
  const endless = client.wait('held');
  const commands = Promise.all(
    [['wait', 'held', '--timeout', '3s'], ['status'], ['doctor']].map((args) => rig.cli(args)),
  );

  const startedAt = Date.now();
  await expect(client.wait('held', { timeoutMs: 200 })).rejects.toMatchObject(named);
  expect(Date.now() - startedAt).toBeLessThan(2000);
  for (const { reason } of await Promise.allSettled([client.list(), rig.connect()]))
    expect(reason).toMatchObject(named);
  for (const { code, stdout, stderr } of await commands) {
    expect([code, stdout + stderr]).toEqual([1, expect.stringContaining(`kill -CONT ${brokerPid}`)]);
  }

  process.kill(brokerPid, 'SIGCONT');
  await client.cancel('held');
  expect((await endless).state).toBe('not_sent');
});

test('a call is not cut while its broker shows signs of life, and is cut once it shows none', async () => {
  const path = join(rig.scratch, 'slow.sock');
  let pings = 0;
  const server = createServer((socket) =>
    createInterface(socket).on('line', (line) => {
      const { id, method } = JSON.parse(line);
      if (method === 'health' && ++pings <= 2) socket.write(`${JSON.stringify({ id, ok: true, result: {} })}\n`);
    }),
  );
  await once(server.listen(path), 'listening');
  const connection = new Connection(createConnection(path));
  await expect(connection.call('wait', { key: 'a', timeoutMs: 0 })).rejects.toMatchObject({
    code: 'broker_unresponsive',
  });
  expect(pings).toBe(3);
  connection.close();
  server.close();
});

test('a program that has met line_too_long exits', async () => {
  const program = `
    import { connect } from '${pathToFileURL(inPackage('dist/node/index.js'))}';
    await (await connect()).show('x'.repeat(2 ** 25)).catch(({ code }) => console.log(code));`;
  const run = promisify(execFile)(process.execPath, ['--input-type=module', '-e', program], {
    env: rig.env,
    timeout: 20_000,
  });
  expect((await run).stdout).toBe('line_too_long\n');
});

test('a client that reads none of 500 large replies costs little, and holds up nobody', async () => {
  await rig.client.ask({ key: 'large', prompt: 'x'.repeat(2_000_000) });
  const { brokerPid } = await rig.client.status();
  const megabytes = () => Number(execFileSync('ps', ['-o', 'rss=', '-p', String(brokerPid)])) / 1024;
  const before = megabytes();
  const socket = createConnection(join(rig.home, 'broker.sock'));
  onTestFinished(() => socket.destroy());
  socket.write(`${JSON.stringify({ id: 1, method: 'show', params: { key: 'large' } })}\n`.repeat(500));
  await once(socket, 'readable');
  for (let round = 0; round < 50; round++) await rig.client.status();
  expect(megabytes() - before).toBeLessThan(60);
});
