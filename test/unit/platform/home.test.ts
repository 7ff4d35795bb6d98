import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import {
  chmodSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { openJournalFile } from '../../../broker/daemon/journal/open.js';
import { scrubber } from '../../../broker/frontends/doctor/privacy.js';
import { createHome, locateHome, unusableHome } from '../../../broker/home.js';
import { connect, stopBroker } from '../../../broker/index.js';
import { checkHost, setup } from '../../../broker/setup/index.js';
import { buildFolderOf } from '../../../broker/setup/runtime.js';
import { installOtherBuild, THIS_BUILD } from '../../support/other-build.js';
import { isRunning, until } from '../../support/rig.js';
import { runJson } from '../cli/process.js';
import { madeUpMachine } from './machine.js';

async function setUpHome() {
  const home = join(madeUpMachine('linux').root, 'home');
  await setup({ home, userDataDir: join(home, 'profile') });
  onTestFinished(async () => void (await stopBroker({ home })));
  return { home, record: JSON.parse(readFileSync(join(home, 'setup.json'), 'utf8')) };
}

async function brokerPidOf(home) {
  const client = await connect({ home });
  return (await client.status().finally(() => client.close())).brokerPid;
}

test('a broker listens again when its socket is deleted, and gives way when its lock is', async () => {
  const { home } = await setUpHome();
  const client = await connect({ home });
  const { brokerPid } = await client.status();
  for (const _ of [1, 2]) {
    rmSync(join(home, 'broker.sock'));
    await until(() => existsSync(join(home, 'broker.sock')));
    expect([await brokerPidOf(home), (await client.status()).brokerPid]).toEqual([brokerPid, brokerPid]);
  }
  await client.close();
  rmSync(join(home, 'broker.lock'));
  await until(() => !isRunning(brokerPid));
});

test("a service's broker takes over from one that was there first", async () => {
  const { home } = await setUpHome();
  await brokerPidOf(home);
  const service = spawn('/bin/sh', [join(home, 'runtime/tabtether'), 'broker', '--wait'], { env: {} });
  const ended = once(service, 'exit');
  onTestFinished(async () => void (service.kill() && (await ended)));
  let said = '';
  for (const stream of [service.stdout, service.stderr]) stream.on('data', (text) => (said += text));
  await until(() => said.includes('Another broker runs'));
  await stopBroker({ home });
  await until(() => said.includes('listens'));
  expect(await brokerPidOf(home)).toBe(service.pid);
});

test("a service's broker that still waits gives way to an upgrade, and a forwarded broker is left alone", async () => {
  const { home } = await setUpHome();
  const userDataDir = join(home, 'profile');
  const otherCli = installOtherBuild(join(home, '../package'));
  const env = { ...process.env, TABTETHER_HOME: home };
  spawnSync(process.execPath, [otherCli, 'setup', '--user-data-dir', userDataDir], { env });
  const brokerPid = await brokerPidOf(home);

  const remote = join(home, '../remote');
  mkdirSync(remote);
  symlinkSync(join(home, 'broker.sock'), join(remote, 'broker.sock'));
  await setup({ home: remote, userDataDir: join(remote, 'profile') });
  expect(await brokerPidOf(home)).toBe(brokerPid);

  const service = spawn('/bin/sh', [join(home, 'runtime/tabtether'), 'broker', '--wait'], { env: {} });
  onTestFinished(() => void service.kill());
  const ended = once(service, 'exit');
  await once(service.stderr, 'data');
  await setup({ home, userDataDir });
  expect(await ended).toEqual([1, null]);
  expect((await runJson(home, ['status'])).build).toBe(THIS_BUILD);
});

test("the home's copy has every package that the managed browser loads", async () => {
  const { home } = await setUpHome();
  const words = [join(home, 'runtime/tabtether'), 'browser', '--headless', '--browser', '/usr/bin/false', '--json'];
  const { stdout } = spawnSync('/bin/sh', words, { env: { TMPDIR: home }, encoding: 'utf8' });
  expect(JSON.parse(stdout).error).toMatchObject({
    code: 'browser_missing',
    message: expect.stringContaining('did not start'),
  });
});

test('a home that is read-only or full is named, with advice that keeps its journal', () => {
  const home = locateHome(madeUpMachine('linux').root);
  writeFileSync(home.journal, '');
  chmodSync(home.dir, 0o755);
  chmodSync(home.journal, 0o444);
  const isRoot = process.getuid() === 0;
  const fix = expect.stringContaining('Do not start an empty home');
  // No mode holds root back.
  if (isRoot) process.seteuid(65534);
  try {
    expect(() => createHome(home)).toThrow(
      expect.objectContaining({ message: expect.stringContaining('is read-only'), fix }),
    );
  } finally {
    if (isRoot) process.seteuid(0);
  }
  expect(unusableHome(home, new Error('database or disk is full'))).toMatchObject({
    message: expect.stringContaining('full disk'),
    fix,
  });
});

test('the journal asks for the sync that reaches a Mac’s disk', () => {
  const sqlite = openJournalFile(join(madeUpMachine('linux').root, 'journal.db'));
  const pragmas = ['fullfsync', 'checkpoint_fullfsync'].map((name) => sqlite.prepare(`PRAGMA ${name}`).get([])[name]);
  expect(pragmas).toEqual([1, 1]);
});

test('an upgrade keeps the build before it, and drops older ones', async () => {
  const { home, record } = await setUpHome();
  const [oldest, previous] = ['0.0.1', '0.0.2'].map((version) => join(home, 'runtime', `${version}-${'0'.repeat(12)}`));
  mkdirSync(oldest);
  renameSync(buildFolderOf(record.hostScript), previous);
  writeFileSync(
    join(home, 'setup.json'),
    JSON.stringify({ ...record, hostScript: join(previous, 'dist/node/host.js') }),
  );
  await setup({ home, userDataDir: join(home, 'profile') });
  expect([oldest, previous, record.hostScript].map(existsSync)).toEqual([false, true, true]);
  expect(readdirSync(join(home, 'runtime'))).toHaveLength(5);
});

test('doctor starts the host, and says why it fails; a client gets past a damaged copy', async () => {
  const { home, record } = await setUpHome();
  expect(await checkHost({ home })).toMatchObject({ status: 'ok' });
  await stopBroker({ home });
  rmSync(join(buildFolderOf(record.hostScript), 'node_modules/libsql'), { recursive: true });
  await brokerPidOf(home);
  rmSync(record.hostScript);
  expect(await checkHost({ home })).toMatchObject({
    status: 'broken',
    detail: expect.stringContaining('Cannot find module'),
  });
});

test('doctor returns by itself from a frozen broker, and names it', async () => {
  const { home } = await setUpHome();
  const brokerPid = await brokerPidOf(home);
  process.kill(brokerPid, 'SIGSTOP');
  const { code, checks } = await runJson(home, ['doctor']).finally(() => process.kill(brokerPid, 'SIGCONT'));
  expect(code).toBe(1);
  expect(checks.find(({ name }) => name === 'broker')).toMatchObject({
    status: 'broken',
    fix: expect.stringContaining('kill'),
  });
});

test.for([
  ['Registered in /home/ann/.config/chromium.', 'Registered in ~/.config/chromium.'],
  ['C:\\Users\\Ann Lee\\AppData and /mnt/c/Users/Ann Lee/x', 'C:\\Users\\<user>\\AppData and /mnt/c/Users/<user>/x'],
  ['/srv/ann/x cannot be used by acme (eu).', '/srv/<user>/x cannot be used by <account>.'],
  ['Delete "Tax (2026)"? ann.lee@example.com', 'Delete "<title>"? <email>'],
  ['https://chatgpt.com/g/g-p-1-my-plan/c/6a06ff7c-378d did not load', 'https://chatgpt.com/<chat> did not load'],
])('a report of "%s" names nobody', ([text, shared]) => {
  const scrub = scrubber({
    '~': ['/home/ann'],
    '<user>': ['ann'],
    '<account>': ['acme (eu)'],
    '<title>': ['Tax (2026)'],
  });
  expect(scrub(text)).toBe(shared);
});
