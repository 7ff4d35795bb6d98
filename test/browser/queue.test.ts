import { execFileSync } from 'node:child_process';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { startRig, withoutMarker } from '../support/rig.js';

let rig;
let client;
beforeAll(async () => {
  rig = await startRig();
  ({ client } = rig);
});
afterAll(() => rig?.close());
beforeEach(async () => {
  rig.site.reset();
  await rig.configure();
});

const received = () => rig.site.messages.map(({ text }) => withoutMarker(text));
const newConversation = () => rig.site.createConversation({ exchanges: [{ prompt: 'Start', answer: 'Started' }] }).url;

test('turns wait behind a busy conversation, and go by priority, then in order', async () => {
  const conversation = newConversation();
  const writing = rig.site.nextTurn().write('Busy');
  await client.ask({ key: 'busy', prompt: 'busy', conversation });
  await writing.received;
  for (const [key, priority] of [
    ['early', 0],
    ['dropped', 0],
    ['late', 0],
    ['urgent', 5],
  ]) {
    expect(await client.ask({ key, prompt: key, conversation, priority })).toMatchObject({
      waitingFor: 'conversation',
    });
  }
  expect(await client.cancel('dropped')).toMatchObject({ state: 'not_sent', mutation: 'not_attempted' });
  expect(await client.cancel('busy')).toMatchObject({ mutation: 'attempted' });
  writing.finish();
  expect((await client.wait('late')).state).toBe('done');
  expect(received()).toEqual(['busy', 'urgent', 'early', 'late']);
});

test('a turn that names another with after goes on in that conversation', async () => {
  await client.ask({ key: 'step-1', prompt: 'One' });
  const second = await rig.turn({ key: 'step-2', prompt: 'Two', after: 'step-1' });
  expect(rig.site.messages.map(({ conversationId }) => conversationId)).toEqual([
    second.conversationId,
    second.conversationId,
  ]);
});

test('the generating slots and the gap hold turns back, and a pause holds all', async () => {
  await rig.configure({ pacing: { maxGenerating: 1 } });
  const writing = rig.site.nextTurn().write('Slot');
  await client.ask({ key: 'slot', prompt: 'slot' });
  await writing.received;
  expect(await client.ask({ key: 'next', prompt: 'next' })).toMatchObject({ waitingFor: 'pacing' });

  await rig.configure({ pacing: { minGapMs: 600_000 } });
  writing.finish();
  const { sentAt } = await client.wait('slot');
  const paced = await client.wait('next', { timeoutMs: 0 });
  expect(Date.parse(paced.retryAt) - Date.parse(sentAt)).toBeGreaterThanOrEqual(600_000);

  await client.pause();
  await rig.configure();
  await rig.killBroker();
  expect(await client.wait('next', { timeoutMs: 0 })).toMatchObject({ state: 'queued', waitingFor: 'resume' });
  expect(received()).toEqual(['slot']);
  await client.resume();
  expect((await client.wait('next')).state).toBe('done');
});

test('a silent turn gives up its slot, is reread, and gets its answer', async () => {
  await rig.configure({ pacing: { maxGenerating: 1 }, timing: { silenceMs: 500 } });
  const silent = rig.site.nextTurn({ match: 'silent' }).write('Half ').stall();
  await client.ask({ key: 'silent', prompt: 'silent' });
  await silent.received;
  expect((await rig.turn({ prompt: 'other' })).state).toBe('done');
  silent.finish('and whole.');
  expect((await client.wait('silent')).answer.markdown).toBe('Half and whole.');
  const { timeline, evidence } = await client.show('silent');
  expect(timeline.map(({ type }) => type)).toEqual(expect.arrayContaining(['queued', 'armed', 'reread', 'done']));
  expect(evidence.join(' ')).toMatch(/one permit.*known by its marker.*end of the reply/);
  expect(received()).toEqual(['silent', 'other']);
});

test.runIf(process.platform === 'linux')(
  'a disk that takes no writes refuses to arm, and holds back done',
  async () => {
    const { brokerPid } = await client.status();
    const limitFileSize = (bytes) => execFileSync('prlimit', ['--pid', String(brokerPid), `--fsize=${bytes}:`]);
    const writing = rig.site.nextTurn().write('Kept ');
    await client.ask({ key: 'answered', prompt: 'answered' });
    await rig.awaitTurn('answered', ({ state }) => state === 'generating');
    const upload = rig.site.hold('upload');
    const uploads = [{ name: 'a.txt', mimeType: 'text/plain', base64: 'YQ==' }];
    await client.ask({ key: 'unarmed', prompt: 'unarmed', uploads });
    await upload.reached;

    // Room for the log, which is short, but not for the journal's next page.
    limitFileSize(32_768);
    await expect(client.ask({ key: 'refused', prompt: 'refused' })).rejects.toMatchObject({
      code: 'journal_write_failed',
    });
    writing.finish('safe.');
    upload.release();
    await expect.poll(() => rig.log()).toContain('"during":"report"');
    await expect.poll(() => rig.log()).toContain('"during":"arm"');
    expect(await client.wait('answered', { timeoutMs: 0 })).toMatchObject({ state: 'generating' });
    expect(received()).toEqual(['answered']);

    limitFileSize('unlimited');
    expect((await client.wait('answered')).answer.markdown).toBe('Kept safe.');
    expect((await client.wait('unarmed')).state).toBe('done');
    expect(received()).toEqual(['answered', 'unarmed']);
  },
);
