import { readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { connect, stopBroker } from '../../../broker/index.js';
import { runCli, runJson, startCli } from './process.js';
import { scratchFolder } from './scratch.js';

const PATIENTLY = { timeout: 30_000 };

function scratchHome() {
  const home = scratchFolder();
  onTestFinished(async () => {
    await stopBroker({ home });
  });
  return home;
}

test('a turn is queued, listed, cancelled and retried', async () => {
  const home = scratchHome();
  const json = (...args) => runJson(home, args);
  expect(await runCli(home, ['ask', '--key', 'my plan', '--detach', 'Plan\nit'])).toMatchObject({
    code: 0,
    stdout: 'my plan\n',
  });
  expect(await json('ask', '--key', 'my plan', 'Another')).toMatchObject({ code: 2, error: { code: 'key_conflict' } });

  writeFileSync(join(home, 'answer.md'), 'old');
  const waited = await runCli(home, ['wait', 'my plan', '--timeout', '1ms', '--output', 'answer.md']);
  expect(waited).toMatchObject({ code: 5, stdout: '' });
  expect(waited.stderr).toMatch(/waiting for a browser.*tabtether wait 'my plan'\n$/s);
  expect(readFileSync(join(home, 'answer.md'), 'utf8')).toBe('old');
  expect((await runCli(home, ['list'])).stdout).toMatch(/^KEY +STATE.*\nmy plan +queued \(browser\) .* Plan it\n$/);

  expect(await json('cancel', 'my plan')).toMatchObject({ code: 0, state: 'not_sent', mutation: 'not_attempted' });
  const cancelled = await runCli(home, ['wait', 'my plan']);
  expect(cancelled).toMatchObject({ code: 3, stderr: expect.stringContaining("tabtether resend 'my plan'") });
  expect(await json('list', '--state', 'queued,done', '--since', '1h')).toEqual({ code: 0, turns: [], more: false });
  expect(await json('retry', 'my plan')).toMatchObject({ code: 0, state: 'queued' });
  expect((await runCli(home, ['show', 'my plan'])).stdout).toMatch(/Prompt\nPlan\nit\n\nTimeline\n.*not_sent.*queued/s);
  expect(await json('show', 'other')).toMatchObject({ code: 2, error: { code: 'key_unknown' } });
});

test('status starts the broker, and a pause outlasts broker stop', async () => {
  const home = scratchHome();
  const json = (...args) => runJson(home, args);
  const first = await json('status');
  expect(first).toMatchObject({ code: 0, providers: [], paused: false, turns: { queued: 0 } });
  expect(await json('status')).toEqual(first);
  expect(await json('pause')).toEqual({ code: 0, paused: true });
  expect(await json('broker', 'stop')).toEqual({ code: 0, stopped: true, brokerPid: first.brokerPid });
  expect(await json('broker', 'stop')).toEqual({ code: 0, stopped: false });

  const foreground = startCli(home, ['broker']);
  await expect.poll(() => foreground.seen.stdout, PATIENTLY).toContain('listens');
  expect((await runCli(home, ['status'])).stdout).toMatch(new RegExp(`pid ${foreground.child.pid},.*paused`, 's'));
  expect(await json('broker')).toMatchObject({ code: 1, error: { code: 'broker_running' } });
  expect(await json('resume')).toEqual({ code: 0, paused: false });
  foreground.child.kill('SIGINT');
  expect((await foreground.ended).code).toBe(0);
});

test('a consumer of the feed goes on after what it has acknowledged', async () => {
  const home = scratchHome();
  const following = startCli(home, ['events', '--consumer', 'ci', '--follow', '--ack', '--limit', '1', '--json']);
  await runCli(home, ['pause']);
  expect(JSON.parse((await following.ended).stdout)).toMatchObject({ type: 'paused' });
  await runCli(home, ['resume']);
  expect((await runJson(home, ['events', '--consumer', 'ci'])).events).toMatchObject([{ type: 'resumed' }]);
  expect((await runCli(home, ['events'])).stdout).toMatch(/^\d+ .* paused\n\d+ .* resumed\n$/);
});

test('slips get a note: --work in a conversation, a mistyped key', async () => {
  const home = scratchHome();
  const asked = await runCli(home, ['ask', '-k', 'review-7', '--detach', '--work', '-c', 'abc', 'Review']);
  expect(asked.stderr).toMatch(/--work is only for a new chat/);
  expect(await runJson(home, ['show', 'reveiw-7'])).toMatchObject({ code: 2, similarKeys: ['review-7'] });
  expect(await runCli(home, ['stop', 'review-8'])).toMatchObject({
    code: 2,
    stderr: expect.stringContaining('review-8 is unknown. Did you mean review-7?'),
  });
});

test('a batch is queued whole or not at all, is withdrawn by its prefix, and joins after its folder has moved', async () => {
  const home = scratchHome();
  const cwd = scratchFolder({ 'a.png': 'image' });
  const client = await connect({ home });
  const rows = [
    { id: 'a', prompt: 'One', file: 'a.png' },
    { id: 'b', prompt: 'Two', after: 'a' },
  ];
  const run = (out, more = []) => client.batch({ rows: [...rows, ...more], cwd, out: join(cwd, out), timeoutMs: 0 });
  await expect(run('out', [{ id: 'c', prompt: 'Three', after: 'z' }])).rejects.toThrow(/^Row 3: z is neither/);
  expect((await client.list()).turns).toEqual([]);

  const { prefix, counts } = await run('out');
  expect(counts).toEqual({ queued: 2 });
  expect((await runJson(home, ['cancel', '--prefix', prefix])).turns).toMatchObject([
    { state: 'not_sent' },
    { state: 'not_sent' },
  ]);
  renameSync(join(cwd, 'out'), join(cwd, 'moved'));
  expect(await run('moved')).toMatchObject({ prefix, counts: { queued: 2 } });
  expect((await client.list()).turns).toMatchObject([{ state: 'queued' }, { state: 'queued' }]);
  await client.close();
});
