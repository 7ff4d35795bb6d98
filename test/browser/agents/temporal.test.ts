import { execFile, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { createServer } from 'node:net';
import { promisify } from 'node:util';
import { expect, onTestFinished, test } from 'vitest';
import { inPackage } from '../../../broker/package-root.js';
import { startRig, withoutMarker } from '../../support/rig.js';
import { startProgram, startScript } from './program.js';

const EXAMPLE = inPackage('examples/temporal');

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

test('Temporal turns survive a killed worker, travel by key when long, and stop when cancelled', {
  timeout: 300_000,
}, async ({ skip }) => {
  skip(!!spawnSync('temporal', ['--version']).error, '`temporal` is not on PATH; conda-forge has it as temporalio-cli');
  skip(!existsSync(`${EXAMPLE}/node_modules`), 'run `npm ci` in examples/temporal first');
  const rig = await startRig({ config: { timing: { confirmMs: 1000 } } });
  onTestFinished(() => rig.close());
  const port = await freePort();
  const options = { cwd: EXAMPLE, env: { ...rig.env, TEMPORAL_ADDRESS: `127.0.0.1:${port}` } };
  const server = startProgram(
    'temporal',
    ['server', 'start-dev', '--headless', '--ip=127.0.0.1', `--port=${port}`],
    options,
  );
  await expect.poll(() => server.seen.stdout).toContain(`:${port}`);
  const startWorker = () => startScript(['src/worker.ts', 'laptop'], options);
  const runWorkflow = (...args) => startScript(['src/start.ts', 'laptop', ...args], options).ended;
  async function attemptsOf(id) {
    const args = ['workflow', 'show', `--workflow-id=${id}`, '--output=json'];
    const { events } = JSON.parse((await promisify(execFile)('temporal', args, options)).stdout);
    return events.flatMap((event) => event.activityTaskStartedEventAttributes?.attempt ?? []);
  }

  const writing = rig.site.nextTurn().write('A ');
  const doomed = startWorker();
  const finished = runWorkflow('review', 'Propose a schema');
  await writing.received;
  await doomed.kill();
  writing.finish('schema.');
  startWorker();
  const { code, stdout } = await finished;
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject([{ key: 'review/prompt-1', markdown: 'A schema.' }]);
  expect(await attemptsOf('review')).toEqual([2]);
  expect(rig.site.messages.map(({ text }) => withoutMarker(text))).toEqual(['Propose a schema']);
  expect(rig.site.requests).toHaveLength(1);

  // A long answer stays out of the history. A cancelled workflow ends only once Stop has been pressed.
  rig.site.reset();
  rig.site.script('word '.repeat(20_000).trim());
  const [long] = JSON.parse((await runWorkflow('long', 'At length')).stdout);
  expect(long).toEqual({ key: 'long/prompt-1', bytes: 99_999, conversationUrl: expect.any(String) });
  const endless = rig.site.nextTurn().write('On and on');
  const cancelled = runWorkflow('endless', 'Never end');
  await endless.received;
  await promisify(execFile)('temporal', ['workflow', 'cancel', '--workflow-id=endless'], options);
  expect(await cancelled).toMatchObject({ code: 1, stderr: expect.stringContaining('cancel') });
  expect(rig.site.messages[1].state).toBe('stopped');

  // The second prompt's delivery is unknown, which fails the workflow with no further try.
  rig.site.reset();
  rig.site.script(() => {
    rig.site.configure({ sendFault: 'lostBeforeStore' });
    return 'Fine.';
  });
  expect(await runWorkflow('lost', 'Arrives', 'Does not')).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Do not ask again'),
  });
  expect(await attemptsOf('lost')).toEqual([1, 1]);
  expect(rig.site.requests.map(({ outcome }) => outcome)).toEqual(['accepted', 'lost']);
});
