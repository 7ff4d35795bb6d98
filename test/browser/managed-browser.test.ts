import { execFileSync } from 'node:child_process';
import { expect, onTestFinished, test } from 'vitest';
import { confinementFlags } from '../../simulator/index.js';
import { CLI, startRig } from '../support/rig.js';
import { startProgram } from './agents/program.js';

test('the managed browser takes a label, serves turns through a SIGKILL, and leaves nothing running', async () => {
  const rig = await startRig({ browser: false });
  onTestFinished(() => rig.close());
  const args = [CLI, 'browser', '--json', '--headless', '--account', 'work', '--', ...confinementFlags(rig.site)];
  const managed = startProgram(process.execPath, args, { env: { ...rig.env, TMPDIR: rig.scratch } });
  const pids = () => [...managed.seen.stderr.matchAll(/running as process (\d+)/g)].map(([, pid]) => Number(pid));
  const browserProcesses = () =>
    execFileSync('ps', ['-A', '-ww', '-o', 'args='], { encoding: 'utf8' })
      .split('\n')
      .filter((line) => line.includes(`${rig.home}/profiles`) || line.includes(rig.homeDir));

  await expect.poll(() => managed.seen.stderr).toContain('is signed in, as the account work.');
  const { providers } = await rig.client.status();
  expect(providers).toMatchObject([{ account: 'work', connected: true }]);
  const first = await rig.turn({ key: 'first', prompt: 'Hello', account: 'work' });
  expect(first.answer.markdown).toBe(rig.site.messages[0].answer);

  const writing = rig.site.nextTurn().write('Before, ');
  await rig.client.ask({ key: 'second', prompt: 'Go on', after: 'first' });
  await rig.awaitTurn('second', ({ partial }) => partial);
  process.kill(pids()[0], 'SIGKILL');
  await expect.poll(() => managed.seen.stderr).toContain('The browser crashed.');
  writing.finish('and after.');
  expect(await rig.client.wait('second', { timeoutMs: 60_000 })).toMatchObject({
    conversationId: first.conversationId,
    answer: { markdown: 'Before, and after.' },
  });
  expect(rig.site.requests).toHaveLength(2);
  expect(browserProcesses()).not.toEqual([]);

  const { code, stdout } = await managed.kill('SIGINT');
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 0, providerId: providers[0].id, relaunches: 1 });
  await expect.poll(browserProcesses).toEqual([]);
  await expect.poll(async () => (await rig.client.status()).providers).toMatchObject([{ connected: false }]);
});
