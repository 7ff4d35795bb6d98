import { execFile, execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createConnection } from 'node:net';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { promisify } from 'node:util';
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest';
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

const hasPython = !spawnSync('python3', ['--version']).error;

test.skipIf(!hasPython)(
  "the manual's Python client prints the answer, and sends nothing when it is run again",
  async () => {
    const page = readFileSync(new URL('../../../docs/socket.md', import.meta.url), 'utf8');
    const [, program] = /```python\n(.*?)```/s.exec(page);
    const run = async () => (await promisify(execFile)('python3', ['-c', program], { env: rig.env })).stdout;
    const sentBefore = rig.site.requests.length;
    rig.site.script('Recovery, replication and audits.');
    expect([await run(), await run()]).toEqual(Array(2).fill('Recovery, replication and audits.\n'));
    expect(rig.site.requests).toHaveLength(sentBefore + 1);
  },
);
