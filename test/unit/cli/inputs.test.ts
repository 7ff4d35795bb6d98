// What goes into a request, and what Ctrl-C takes back. No browser is connected, so every turn stays queued.
import { execFile, spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connect, stopBroker } from '../../../broker/index.js';
import { CLI } from '../../support/rig.js';
import { runCli, runJson, startCli } from './process.js';
import { scratchFolder } from './scratch.js';

const PATIENTLY = { timeout: 30_000 };
const TOKEN = `ghp_${'aB3'.repeat(12)}`;
const WITH_DIFF = 'Review\n\n### File: stdin\n```\n1 | +é\n```';

async function scratchBroker(files) {
  const home = scratchFolder(files);
  const client = await connect({ home });
  onTestFinished(async () => {
    await client.close();
    await stopBroker({ home });
  });
  const states = async () => Object.fromEntries((await client.list()).turns.map(({ key, state }) => [key, state]));
  return { home, client, states };
}

describe('piped input', () => {
  const DRY_RUN = ['ask', '--dry-run', '--json', 'Review'];
  const promptsIn = (stdout) =>
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line).prompt);

  /** Runs a line of shell in which `ask` is a dry run of the prompt "Review". */
  function shell(line, files) {
    const cwd = scratchFolder(files);
    const script = `ask() { "$NODE" "$CLI" ${DRY_RUN.join(' ')} "$@"; }; ${line}`;
    const env = { ...process.env, NODE: process.execPath, CLI, TABTETHER_HOME: cwd };
    return promisify(execFile)('sh', ['-c', script], { cwd, env });
  }

  test.for([
    ['echo +é | ask', [WITH_DIFF]],
    ['echo +é | ask --file -', [WITH_DIFF]],
    ['ask < crlf', [WITH_DIFF]],
    ['cat wide | ask', [WITH_DIFF]],
    ['echo | ask', ['Review']],
    ['ask < /dev/null', ['Review']],
    ['cat list | while read line; do ask --no-stdin; done', ['Review', 'Review']],
  ])('%s', async ([line, prompts]) => {
    const files = { crlf: '\uFEFF+é\r\n', wide: Buffer.from('\uFEFF+é\r\n', 'utf16le'), list: 'one\ntwo\n' };
    expect(promptsIn((await shell(line, files)).stdout)).toEqual(prompts);
  });

  test.runIf(process.platform === 'linux')("the rest of a loop's list is not sent", async () => {
    const { stdout } = await shell('while read line; do ask; done < list', { list: 'one\ntwo\n' });
    expect(promptsIn(stdout)).toEqual(['Review', 'Review']);
  });

  test('a slow pipeline is waited for, with a note', async () => {
    const writer = 'until grep -qs "Waiting for standard input" said; do sleep 0.1; done; echo +é';
    expect(promptsIn((await shell(`(${writer}) | ask 2> said`)).stdout)).toEqual([WITH_DIFF]);
  });

  test('an input that its program leaves open is given up with a note, and bytes that come later fail the command', async () => {
    const { home, client, states } = await scratchBroker();
    const start = (...args) => {
      const child = spawn(process.execPath, [CLI, 'ask', '--key', 'k', ...args, 'Review'], {
        env: { ...process.env, TABTETHER_HOME: home },
      });
      const run = { child, said: '', ended: once(child, 'exit') };
      child.stderr.on('data', (text) => {
        run.said += text;
      });
      return run;
    };
    const [detached, waiting] = [start('--detach'), start()];
    expect((await detached.ended)[0]).toBe(0);
    await expect.poll(() => waiting.said, PATIENTLY).toMatch(/open but silent.*key: k/s);
    expect(await runCli(home, ['ask', '--key', 'k', '--detach', 'Review'])).toMatchObject({ code: 0 });
    expect((await client.show('k')).request.prompt).toBe('Review');

    waiting.child.stdin.write('+é');
    await expect.poll(() => waiting.said, PATIENTLY).toContain('came too late');
    waiting.child.kill('SIGTERM');
    expect((await waiting.ended)[0]).not.toBe(0);
    expect(await states()).toEqual({ k: 'queued' });
  });

  test('it follows a steer too', async () => {
    const { home, client } = await scratchBroker();
    await client.ask({ key: 'a', prompt: 'Go' });
    await runCli(home, ['steer', 'a', '--key', 's', 'Review'], { input: '+é\n' });
    expect((await client.show('s')).request.prompt).toBe(WITH_DIFF);
  });
});

describe('secrets', () => {
  test('every command refuses one by its place, and queues nothing', async () => {
    const files = {
      'deploy.js': `\nconst token = '${TOKEN}';`,
      '.env': 'A=1',
      'rows.csv': 'id,prompt,file,allow-secrets\na,Fine,,\nb,Why?,.env,true\n',
    };
    const { home, client, states } = await scratchBroker(files);
    await client.ask({ key: 'a', prompt: 'Go' });
    const diff = `diff\n\n+${TOKEN}\n`;
    for (const [args, place, input] of [
      [['ask'], 'stdin:3', diff],
      [['ask', 'Review'], 'stdin:3', diff],
      [['ask', '--dry-run', '--file', '-', 'Review'], 'stdin:3', diff],
      [['ask', '--prompt-file', 'deploy.js'], 'deploy.js:2'],
      [['ask', '--file', '.env', 'Why?'], '.env:1'],
      [['steer', 'a', `Use ${TOKEN}`], 'prompt:1'],
      [['batch', 'rows.csv', '--out', 'out'], 'Row 3: .env:1'],
    ]) {
      const { code, stdout, stderr } = await runCli(home, args, { input });
      expect([code, stdout, stderr]).toEqual([2, '', expect.stringContaining(`${place} holds`)]);
      expect(stderr).toContain('secret_found');
      expect(stderr).not.toContain(TOKEN);
    }
    expect(await states()).toEqual({ a: 'queued' });

    await runCli(home, ['batch', 'rows.csv', '--out', 'out', '--prefix', 'row-', '--detach', '--allow-secrets']);
    expect((await client.show('row-b')).request.prompt).toContain('A=1');
  });

  test('a repeat that is now refused, or now differs, names the wait for its key and queues nothing', async () => {
    const { home, client, states } = await scratchBroker({ 'src/a.txt': 'a', 'src/prod.tfvars': 'b', 'gone.txt': 'c' });
    const repeats = { swept: 'src', named: 'src/prod.tfvars', gone: 'gone.txt' };
    for (const [key, file] of Object.entries(repeats)) {
      await client.ask({ key, prompt: 'Review', files: [file], cwd: home, allowSecrets: true });
    }
    rmSync(join(home, 'gone.txt'));
    for (const [key, file] of Object.entries(repeats)) {
      expect(await runCli(home, ['ask', '--key', key, '--file', file, 'Review'])).toMatchObject({
        code: 2,
        stderr: expect.stringContaining(`tabtether wait ${key}`),
      });
    }
    expect(Object.keys(await states()).sort()).toEqual(['gone', 'named', 'swept']);
  });
});

describe('Ctrl-C', () => {
  async function interrupted(home, args, signal = 'SIGINT', sign = 'waiting for a browser') {
    const run = startCli(home, args);
    await expect.poll(() => run.seen.stderr, PATIENTLY).toContain(sign);
    run.child.kill(signal);
    return run.ended;
  }

  test('it withdraws an unsent turn, which the same command queues again, unlike a cancelled one', async () => {
    const { home, client, states } = await scratchBroker();
    const ask = ['ask', '--key', 'k', 'Oops'];
    for (const _round of [1, 2]) {
      expect(await interrupted(home, ask)).toMatchObject({ code: 3, stderr: expect.stringContaining('withdrawn') });
      expect(await states()).toEqual({ k: 'not_sent' });
    }
    expect(await interrupted(home, ask, 'SIGTERM')).toMatchObject({ code: 5 });
    expect(await states()).toEqual({ k: 'queued' });

    await client.cancel('k');
    expect(await runJson(home, ask)).toMatchObject({ code: 3, error: { code: 'cancelled' } });
  });

  test('it leaves a turn that the command only joined', async () => {
    const { home, client, states } = await scratchBroker();
    await client.ask({ key: 'k', prompt: 'Theirs' });
    for (const args of [
      ['ask', '--key', 'k', 'Theirs'],
      ['ask', 'Theirs'],
      ['wait', 'k'],
    ]) {
      expect(await interrupted(home, args)).toMatchObject({ code: 5 });
    }
    expect(await states()).toEqual({ k: 'queued' });
  });

  test("it withdraws a batch's own rows, and the same command queues them again", async () => {
    const { home, states } = await scratchBroker({ 'rows.csv': 'id,prompt,after\na,One,\n' });
    const batch = ['batch', 'rows.csv', '--out', 'out', '--prefix', 'row-'];
    await runCli(home, [...batch, '--detach']);
    writeFileSync(join(home, 'rows.csv'), 'id,prompt,after\na,One,\nb,Two,\nc,Three,b\n');
    for (const _round of [1, 2]) {
      expect((await interrupted(home, batch)).stderr).toContain('queue the unsent rows');
      expect(await states()).toEqual({ 'row-a': 'queued', 'row-b': 'not_sent', 'row-c': 'not_sent' });
    }
    expect(readFileSync(join(home, 'out/results.csv'), 'utf8')).toContain('b,not_sent');

    expect(await interrupted(home, batch, 'SIGTERM')).toMatchObject({ code: 5 });
    expect(await states()).toEqual({ 'row-a': 'queued', 'row-b': 'queued', 'row-c': 'queued' });
  });
});
