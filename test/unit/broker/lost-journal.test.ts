import {
  cpSync,
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  renameSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { Channel } from '../../../broker/client/channel.js';
import { Client } from '../../../broker/client/client.js';
import { locateHome } from '../../../broker/home.js';
import { stopBroker } from '../../../broker/index.js';
import { isRunning, until } from '../../support/rig.js';
import { runCli, runJson } from '../cli/process.js';

const LOST = { code: 'journal_lost' };

let scratch;
let home;
let channel;
let client;
function useHome(name) {
  channel?.close();
  home = locateHome(join(scratch, name));
  channel = new Channel(home);
  client = new Client(channel, {});
}
beforeEach(() => {
  scratch = mkdtempSync('/tmp/tt-');
  useHome('home');
});
afterEach(async () => {
  await stop();
  rmSync(scratch, { recursive: true });
});

const wal = () => `${home.journal}-wal`;
const backup = () => join(scratch, 'backup.db');
const ask = (key) => client.ask({ key, prompt: `The prompt of ${key}` });
const keys = async () => (await client.list()).turns.map(({ key }) => key).reverse();
const stop = () => stopBroker({ home: home.dir });
const idle = () => until(() => statSync(wal()).size === 0, 'a checkpoint');
const renew = () => client.newJournal();

function removeJournal() {
  for (const suffix of ['', '-wal', '-shm']) rmSync(home.journal + suffix, { force: true });
}

async function kill() {
  const { brokerPid } = await client.status();
  process.kill(brokerPid, 'SIGKILL');
  await until(() => !isRunning(brokerPid));
}

/** Kills the broker with the key's turn in the `-wal` alone. */
async function killAfter(key) {
  await ask(key);
  await kill();
  expect(statSync(wal()).size).toBeGreaterThan(0);
}

async function expectHeld() {
  await expect(ask('fresh')).rejects.toMatchObject(LOST);
  for (const method of ['wait', 'cancel', 'show', 'target_settle']) {
    await expect(channel.call(method, { key: 'fresh' })).rejects.toMatchObject(LOST);
  }
  expect((await client.status()).attention[0]).toMatchObject(LOST);
}

async function expectWhole(...known) {
  expect(await keys()).toEqual(known);
  expect((await client.status()).attention).toEqual([]);
  expect(await ask(`after ${known.length}`)).toMatchObject({ state: 'queued' });
}

test('a journal that is deleted under the broker takes no key, and a new one keeps the keys that the broker knew', async () => {
  await ask('one');
  removeJournal();
  await expectHeld();
  expect(await ask('one')).toMatchObject({ replayed: true });
  expect(await renew()).toEqual({ renewed: true, doubtfulKeys: [] });
  await expectWhole('one');
});

test('a journal that is moved away under the broker, and back, goes on', async () => {
  await ask('one');
  renameSync(home.journal, backup());
  await expectHeld();
  renameSync(backup(), home.journal);
  await expectWhole('one');
});

test('a -wal that is deleted under the broker loses nothing', async () => {
  await ask('one');
  rmSync(wal());
  await ask('two');
  await kill();
  await expectWhole('one', 'two');
});

test.for(['a mark', 'no mark yet'])('a used home with %s whose journal is gone waits for a new one', async (kind) => {
  await ask('one');
  await stop();
  removeJournal();
  if (kind !== 'a mark') rmSync(home.mark);
  await expectHeld();
  await expect(client.list()).rejects.toMatchObject(LOST);
  await kill();
  await expectHeld();
  expect(existsSync(home.journal)).toBe(false);
  await renew();
  await expectWhole();
  expect(await renew()).toMatchObject({ renewed: false });
  expect(await keys()).toEqual(['after 0']);
});

test.for(['stopped', 'running'])(
  'an orphan -wal is kept, and is of use when journal.db comes back (%s)',
  async (how) => {
    await killAfter('one');
    const before = readFileSync(wal());
    renameSync(home.journal, backup());
    await expectHeld();
    if (how === 'stopped') await stop();
    expect(readFileSync(wal()).equals(before)).toBe(true);
    renameSync(backup(), home.journal);
    await expectWhole('one');
  },
);

test('a damaged -wal holds sending, stays as it is, and is set aside for a new journal', async () => {
  await ask('one');
  await idle();
  await killAfter('two');
  const damaged = readFileSync(wal()).fill(0xab, 5000, 5016);
  writeFileSync(wal(), damaged);
  await expectHeld();
  expect(await client.list()).toMatchObject({ turns: [{ key: 'one' }], incomplete: LOST });
  await stop();
  const { setAside } = await renew();
  expect(await ask('three')).toMatchObject({ state: 'queued' });
  expect(readFileSync(join(setAside, 'journal.db-wal')).equals(damaged)).toBe(true);
});

test('a copy of journal.db alone, taken while the broker is idle, is whole', async () => {
  await ask('one');
  await ask('two');
  await idle();
  cpSync(home.journal, backup());
  await kill();
  removeJournal();
  cpSync(backup(), home.journal);
  await expectWhole('one', 'two');
});

test.for(['stopped', 'running', 'killed'])(
  'an older copy over the journal of a %s broker is only read',
  async (how) => {
    await ask('one');
    await stop();
    cpSync(home.journal, backup());
    await ask('two');
    await stop();
    await (how === 'killed' ? killAfter('three') : ask('three'));
    if (how === 'stopped') await stop();
    const [newest, older] = [readFileSync(home.journal), readFileSync(backup())];
    writeFileSync(home.journal, older);
    await expectHeld();
    expect(await keys()).toEqual(['one']);
    expect((await client.show('one')).request.prompt).toBe('The prompt of one');
    expect(readFileSync(home.journal).equals(older)).toBe(true);
    writeFileSync(home.journal, newest);
    await expectWhole('one', 'two', 'three');
  },
);

test("another home's journal is not taken for this one's, however long it is", async () => {
  for (const key of ['a', 'b', 'c']) await ask(key);
  await stop();
  cpSync(home.journal, backup());
  useHome('other');
  await ask('one');
  await stop();
  cpSync(backup(), home.journal);
  await expectHeld();
});

test('what an older copy has as unsent is never called so, and cannot be sent after a new journal', async () => {
  await ask('queued');
  await ask('withdrawn');
  await client.cancel('withdrawn');
  await stop();
  cpSync(home.journal, backup());
  await client.retry('withdrawn');
  await stop();
  cpSync(backup(), home.journal);
  const presumedSent = { mutation: 'attempted', error: LOST };
  expect(await client.cancel('queued')).toMatchObject({ state: 'unknown', ...presumedSent });
  expect(await renew()).toMatchObject({ renewed: true, doubtfulKeys: ['queued'] });
  for (const key of ['queued', 'withdrawn']) {
    expect(await ask(key)).toMatchObject({ replayed: true, ...presumedSent });
    await expect(client.retry(key)).rejects.toThrow();
    await client.resend(key).catch(() => {});
    expect(await channel.call('target_settle', { key })).toMatchObject({ mutation: 'attempted' });
  }
  expect((await client.status()).turns).toMatchObject({ queued: 0, unknown: 1, failed: 1 });
});

test('a mark that lags, is spoilt or is missing raises no alarm, and nor does a home that was copied whole', async () => {
  await ask('one');
  const lagging = readFileSync(home.mark);
  const known = ['one'];
  for (const mark of [lagging, Buffer.alloc(lagging.length), '', undefined]) {
    known.push(`key ${known.length}`);
    await killAfter(known.at(-1));
    if (mark === undefined) rmSync(home.mark);
    else writeFileSync(home.mark, mark);
    expect(await client.list()).not.toHaveProperty('incomplete');
  }
  await stop();
  cpSync(home.dir, join(scratch, 'moved'), { recursive: true });
  useHome('moved');
  await expectWhole(...known);
});

test('a home that never had a browser gives no verdict on a key that it does not know', async () => {
  for (const method of ['wait', 'cancel', 'stop', 'recheck', 'target_settle']) {
    await expect(channel.call(method, { key: 'elsewhere' })).rejects.toMatchObject({ code: 'key_unknown' });
  }
  expect(await keys()).toEqual([]);
});

test('when a forwarded socket dies or goes, there is no verdict and no new broker', async () => {
  await ask('live');
  const far = locateHome(join(scratch, 'far'));
  mkdirSync(far.dir);
  symlinkSync(home.socket, far.socket);
  const connected = new Channel(far);
  expect(await connected.call('wait', { key: 'live', timeoutMs: 0 })).toMatchObject({ state: 'queued' });
  const expectUnavailable = (line) =>
    expect(line.call('wait', { key: 'live', timeoutMs: 0 })).rejects.toMatchObject({ code: 'broker_unavailable' });
  await kill();
  await expectUnavailable(new Channel(far));
  rmSync(home.socket);
  await expectUnavailable(new Channel(far));
  rmSync(far.socket);
  await expect(connected.call('wait', { key: 'live', timeoutMs: 0 })).rejects.toThrow('Nothing answers');
  expect(readdirSync(far.dir)).toEqual([]);
});

test('the command line names the way out, and takes it', async () => {
  await ask('one');
  await stop();
  removeJournal();
  const refused = await runCli(home.dir, ['ask', '-k', 'one', '--detach', 'The prompt of one']);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('setup --new-journal') });
  expect((await runCli(home.dir, ['status'])).stdout).toMatch(/Sending +held/);
  expect(await runJson(home.dir, ['setup', '--new-journal'])).toMatchObject({ code: 0, renewed: true });
  await expectWhole();
});

test('the command line forgets a turn, and its key stays used', async () => {
  await ask('one');
  expect(await runCli(home.dir, ['forget', 'one'])).toMatchObject({ code: 0, stdout: 'one: forgotten\n' });
  expect(readFileSync(home.journal).includes('The prompt of one')).toBe(false);
  expect(await ask('one')).toMatchObject({ state: 'not_sent', error: { code: 'text_erased' } });
  expect(await runJson(home.dir, ['forget'])).toMatchObject({ code: 2 });
});
