import { execFileSync } from 'node:child_process';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { chromium } from 'playwright-core';
import { expect, onTestFinished, test } from 'vitest';
import { confinementFlags } from '../../simulator/index.js';
import { installOtherBuild, THIS_BUILD } from '../support/other-build.js';
import { CLI, startRig } from '../support/rig.js';
import { startProgram } from './agents/program.js';

test('the managed browser takes a label, serves turns through an upgrade and a SIGKILL, and leaves nothing running', async () => {
  const rig = await startRig({ browser: false });
  onTestFinished(() => rig.close());
  const args = [
    installOtherBuild(join(rig.scratch, 'package')),
    'browser',
    '--json',
    '--headless',
    '--account',
    'work',
    '--',
    ...confinementFlags(rig.site),
  ];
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

  const upgrade = await rig.cli(['setup', '--user-data-dir', join(rig.home, 'profiles/account-work'), '--json']);
  expect(upgrade.json.steps).toEqual([]);
  expect((await rig.client.status()).providers).toMatchObject([{ build: THIS_BUILD, connected: true }]);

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
  expect(browserProcesses().join()).not.toMatch(/password-store=basic|use-mock-keychain/);

  const { code, stdout } = await managed.kill('SIGINT');
  expect({ code, ...JSON.parse(stdout) }).toMatchObject({ code: 0, providerId: providers[0].id, relaunches: 1 });
  await expect.poll(browserProcesses).toEqual([]);
  await expect.poll(async () => (await rig.client.status()).providers).toMatchObject([{ connected: false }]);
});

test('a profile from before the keychain keeps its cookies, and --sign-in opens a profile plainly', async () => {
  const rig = await startRig({ browser: false });
  onTestFinished(() => rig.close());
  const env = { ...rig.env, TMPDIR: rig.scratch };
  async function inManagedPage(script) {
    const flags = [...confinementFlags(rig.site), '--remote-debugging-port=0'];
    const managed = startProgram(process.execPath, [CLI, 'browser', '--headless', '--', ...flags], { env });
    await expect.poll(() => managed.seen.stderr).toContain('is signed in');
    expect(managed.seen.stderr).toContain("outside the system's keychain");
    const [port] = readFileSync(join(rig.home, 'profiles/default/DevToolsActivePort'), 'utf8').split('\n');
    const browser = await chromium.connectOverCDP(`http://127.0.0.1:${port}`);
    const page = browser
      .contexts()[0]
      .pages()
      .find((one) => one.url().startsWith('https://chatgpt.com'));
    const value = await page.evaluate(script);
    await browser.close();
    await managed.kill('SIGINT');
    return value;
  }
  // Such a profile has a browser's data, and no mark of the keychain.
  mkdirSync(join(rig.home, 'profiles/default/Default'), { recursive: true });
  await inManagedPage('document.cookie = "session=kept; max-age=9999"');
  expect(await inManagedPage('document.cookie')).toContain('session=kept');

  const program = join(rig.scratch, 'browser');
  writeFileSync(program, '#!/bin/sh\necho "$@" > "$0.flags"\n', { mode: 0o755 });
  async function signInFlags(...words) {
    expect((await rig.cli(['browser', '--sign-in', '--browser', program, ...words])).code).toBe(0);
    return readFileSync(`${program}.flags`, 'utf8');
  }
  expect(await signInFlags()).toContain('--password-store=basic --use-mock-keychain');
  const plain = await signInFlags('--account', 'new');
  expect(plain).toContain(`--user-data-dir=${rig.home}/profiles/account-new`);
  expect(plain).not.toMatch(/password-store|mock-keychain|automation|debugging|headless/);
});
