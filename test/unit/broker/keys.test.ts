import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { startRig } from '../../support/rig.js';
import { noteFormerBrowser } from './former-browser.js';

let rig;
let client;
beforeAll(async () => {
  rig = await startRig({ browser: false });
  ({ client } = rig);
  noteFormerBrowser(rig.home);
});
afterAll(() => rig?.close());

const CONFLICT = { code: 'key_conflict' };

test('a key is one request, through a crash, however its conversation and line ends are written', async () => {
  const request = { key: 'one', prompt: 'Two\nlines', conversation: 'abc' };
  const first = await client.ask(request);
  await rig.killBroker();
  const repeat = await client.ask({
    ...request,
    prompt: '\uFEFFTwo\r\nlines',
    conversation: 'https://chatgpt.com/g/g-p-1/c/abc',
  });
  expect(repeat).toMatchObject({ replayed: true, attemptId: first.attemptId, state: 'queued' });
  for (const change of [{ prompt: 'Other' }, { conversation: 'abd' }, { model: '6' }, { marker: false }]) {
    await expect(client.ask({ ...request, ...change })).rejects.toMatchObject(CONFLICT);
  }
});

test('a file is part of the request by its bytes', async () => {
  const path = join(rig.scratch, 'a.bin');
  const request = {
    key: 'file',
    prompt: 'Look',
    uploads: [{ name: 'a.bin', mimeType: 'application/octet-stream', path }],
  };
  await expect(client.ask(request)).rejects.toMatchObject({ code: 'file_missing' });
  writeFileSync(path, 'first');
  await client.ask(request);
  writeFileSync(path, 'second');
  await expect(client.ask(request)).rejects.toMatchObject(CONFLICT);
  expect(readdirSync(join(rig.home, 'files'))).toContain((await client.show('file')).request.files[0].digest);
});

test('without a key, a call joins an identical unfinished request, and only that', async () => {
  const first = await client.ask({ prompt: 'No key' });
  expect(await client.ask({ prompt: 'No key' })).toMatchObject({ key: first.key, replayed: true });
  await client.cancel(first.key);
  expect((await client.ask({ prompt: 'No key' })).key).not.toBe(first.key);
});

test('asking about an unseen key keeps a delayed request from sending', async () => {
  expect(await client.wait('late')).toMatchObject({ state: 'not_sent', error: { code: 'key_unseen' } });
  expect(await client.ask({ key: 'late', prompt: 'Delayed' })).toMatchObject({ state: 'not_sent', replayed: true });
  expect(await client.retry('late')).toMatchObject({ state: 'queued' });
});

test('a stop that overtakes its request is not lost', async () => {
  await client.stop('overtaken');
  expect(await client.ask({ key: 'overtaken', prompt: 'Delayed' })).toMatchObject({ state: 'not_sent' });
});

test('a repeated retry opens one attempt', async () => {
  await client.ask({ key: 'again', prompt: 'Again' });
  await expect(client.retry('again')).rejects.toMatchObject({ code: 'state_conflict' });
  const { attemptId } = await client.cancel('again');
  const retried = await client.retry('again', { attemptId });
  await client.cancel('again');
  expect(await client.retry('again', { attemptId })).toMatchObject({ state: 'not_sent', attemptId: retried.attemptId });
});

test('a missed time to send by, and a predecessor that was not answered, are not_sent', async () => {
  await client.ask({ key: 'first', prompt: 'First', sendByMs: 50 });
  await client.ask({ key: 'second', prompt: 'Second', after: 'first' });
  expect(await client.wait('first')).toMatchObject({ state: 'not_sent', error: { code: 'send_by_passed' } });
  expect(await client.wait('second')).toMatchObject({ state: 'not_sent', error: { code: 'predecessor_failed' } });
  await expect(client.ask({ prompt: 'Third', after: 'nobody' })).rejects.toMatchObject({ code: 'key_unknown' });
});

test('the feed is ordered, and a named consumer goes on after a crash from what it acknowledged', async () => {
  const { cursor } = await client.status();
  await client.acknowledge('reader', cursor);
  const awaited = client.events({ consumer: 'reader', timeoutMs: 30_000 });
  const { attemptId } = await client.ask({ key: 'fed', prompt: 'Feed' });
  expect((await awaited).events).toMatchObject([{ cursor: cursor + 1, type: 'queued', key: 'fed', attemptId }]);
  await client.acknowledge('reader', cursor + 1);
  await client.acknowledge('reader', cursor);
  await client.cancel('fed');
  await rig.killBroker();
  expect((await client.events({ consumer: 'reader' })).events).toMatchObject([
    { cursor: cursor + 2, type: 'not_sent' },
  ]);
});

test('pruning drops settled texts, and keeps keys, digests and unsettled turns', async () => {
  await rig.configure({ keepTextDays: 0 });
  await rig.awaitTurn('fed', ({ pruned }) => pruned);
  await rig.configure();
  expect((await client.show('fed')).request).toBeUndefined();
  expect((await client.show('one')).request.prompt).toBe('Two\nlines');
  await expect(client.ask({ key: 'fed', prompt: 'Other' })).rejects.toMatchObject(CONFLICT);
  await expect(client.retry('fed')).rejects.toMatchObject({ code: 'state_conflict' });
  expect(await client.ask({ key: 'fed', prompt: 'Feed' })).toMatchObject({ replayed: true, state: 'not_sent' });
  expect(await client.retry('fed')).toMatchObject({ state: 'queued' });
});
