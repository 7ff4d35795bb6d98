import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { ERROR_CODES } from '../../../shared/error-codes.js';
import { until, withoutMarker } from '../../support/rig.js';
import { useSiteRig, WITNESSES } from '../../support/site-rig.js';

const rig = useSiteRig({ config: { timing: { confirmMs: 1000, retryMs: 100 } } });
beforeEach(() => rig.startOver());

const stored = () => rig.site.messages.map(({ text }) => withoutMarker(text));
const uploads = () => rig.site.calls.filter(({ method }) => method === 'PUT').length;

function someFile() {
  const path = join(rig.scratch, 'b.bin');
  writeFileSync(path, Buffer.from([0, 1, 2, 3]));
  return path;
}

describe('resend does whatever is safe', () => {
  test('no fix names another way to try again', () => {
    expect(Object.values(ERROR_CODES).filter(({ fix }) => /retry|recheck/i.test(fix))).toEqual([]);
  });

  test('it queues a not_sent turn under its own key, once however often it is called', async () => {
    await rig.client.pause();
    const key = await rig.ask({ prompt: 'Hello' });
    const { attemptId } = await rig.client.cancel(key);
    await rig.client.resume();
    await expect(rig.client.resend(key, { key: 'other' })).rejects.toMatchObject({ code: 'not_resendable' });
    const runs = await Promise.all([rig.cli(['resend', key]), rig.cli(['resend', key])]);
    expect(runs).toMatchObject([0, 0].map((code) => ({ code, stdout: expect.stringContaining('Hello') })));
    expect(await rig.client.retry(key, { attemptId })).toMatchObject({ state: 'done', replayed: true });
    expect(await rig.client.resend(key)).toMatchObject({ key, state: 'done', replayed: true });
    expect(stored()).toEqual(['Hello']);
  });

  test('it gives the answer of an unknown turn whose prompt has arrived after all', async () => {
    const chat = rig.storedChat();
    const turn = rig.site.nextTurn({ hold: 'store' });
    const key = await rig.ask({ prompt: 'Late', conversation: chat.url });
    const { text } = await until(() => rig.site.requests[0]);
    turn.cut();
    expect((await rig.end(key)).state).toBe('unknown');
    rig.site.addExchange(chat.id, text, 'It came.');
    expect(await rig.cli(['resend', key])).toMatchObject({ code: 0, stdout: 'It came.' });
    expect(rig.site.requests).toHaveLength(1);
  });

  test('it reads a failed turn again, and does not send what ChatGPT has', async () => {
    rig.site.configure({ sendFault: 'failedTurn' });
    const { key, error } = await rig.turn({ prompt: 'Broken' });
    expect(error.fix).toContain('tabtether resend');
    const loads = rig.site.conversationLoads.length;
    await expect(rig.client.resend(key)).rejects.toMatchObject({ code: 'not_resendable' });
    expect([rig.site.conversationLoads.length > loads, stored()]).toEqual([true, ['Broken']]);
  });
});

test('an upload that meets an expired session waits for the sign-in like the turns after it', async () => {
  await rig.turn({ prompt: 'first' });
  rig.site.configure({ session: 'expired' });
  const keys = [];
  for (const prompt of ['a', 'b', 'c']) keys.push(await rig.ask({ prompt, files: [someFile()], resendRefused: true }));
  for (const key of keys) await rig.awaitWaitingFor(key, 'login');
  rig.site.configure({ session: 'active' });
  for (const key of keys) expect((await rig.end(key)).state).toBe('done');
  expect(stored().sort()).toEqual(['a', 'b', 'c', 'first']);
});

test('a tool is waited for while its menu is still loading', async () => {
  rig.site.configure({ delays: { toolMenu: 3500 } });
  expect((await rig.turn({ prompt: 'News', tool: 'search' })).state).toBe('done');
  expect(rig.site.messages).toMatchObject([{ tool: 'search' }]);
});

test("a new chat's draft whose tab is closed is set aside for the prompts, and then put back", async () => {
  const tab = await rig.browser.openTab(rig.site.url);
  await rig.browser.waitFor(tab, () => document.querySelector('.ProseMirror') !== null);
  await rig.browser.typeInto(tab, 'Half a sentence');
  await until(async () => (await rig.client.status()).providers[0].signedIn);
  const keys = [await rig.ask({ prompt: 'one' }), await rig.ask({ prompt: 'two' })];
  await rig.awaitWaitingFor(keys[0], 'draft');
  await rig.browser.closeTab(tab);
  for (const key of keys) expect((await rig.end(key)).state).toBe('done');
  const reports = () => Promise.all(keys.map((key) => rig.client.show(key)));
  expect((await reports()).flatMap(({ stashedDrafts }) => stashedDrafts)).toContain('Half a sentence');
  await until(async () => (await reports()).some(({ timeline }) => timeline.at(-1).type === 'draft_restored'));
  const later = await rig.browser.openTab(rig.site.url);
  expect(await rig.browser.waitFor(later, () => document.querySelector('.ProseMirror')?.textContent)).toBe(
    'Half a sentence',
  );
  expect(stored().sort()).toEqual(['one', 'two']);
});

test.for([
  { dialogIds: true, state: 'done', sent: ['first', 'second'], most: 2 },
  { dialogIds: false, state: 'not_sent', sent: ['first'], most: 3 },
])(
  'a file that ChatGPT has had before ends $state, with no round of uploads',
  async ({ dialogIds, state, sent, most }) => {
    rig.site.configure({ remarksOnDuplicates: true, dialogIds });
    await rig.turn({ prompt: 'first', files: [someFile()] });
    const turn = await rig.turn({ prompt: 'second', files: [someFile()] });
    expect([turn.state, turn.error?.code]).toEqual([state, dialogIds ? undefined : 'upload_failed']);
    expect([stored(), uploads()]).toEqual([sent, most]);
    expect(rig.site.messages.at(-1).attachments).toHaveLength(1);
  },
);

test.for(WITNESSES)('an archived chat says so, and can be read, by $witness', async ({ streamWitness }) => {
  await rig.startOver({ language: 'de' }, { streamWitness });
  const chat = rig.site.createConversation({ exchanges: [{ prompt: 'Start', answer: 'Started' }], archived: true });
  const { key, state, error } = await rig.turn({ prompt: 'More', conversation: chat.url });
  expect([state, error.code, stored()]).toEqual(['not_sent', 'conversation_archived', []]);
  expect((await rig.client.read(chat.url)).messages).toHaveLength(2);
  chat.archived = false;
  await rig.client.resend(key);
  expect((await rig.end(key)).state).toBe('done');
});

test("a project's page that only offers to try again is cannot_load, and no chat starts elsewhere", async () => {
  const project = rig.site.createProject('Plans');
  rig.site.configure({ projectFails: true });
  const key = await rig.ask({ prompt: 'Hello', project: project.url });
  const { error } = await rig.awaitTurn(key, (turn) => turn.error);
  expect(error).toMatchObject({ code: 'cannot_load', message: expect.stringContaining(project.id) });
  rig.site.configure({ projectFails: false });
  expect((await rig.end(key)).state).toBe('done');
  expect(rig.site.messages).toMatchObject([{ projectId: project.id }]);
});

test("a watched tab holds a lock, and if a temporary chat's freezes all the same, the person is told", async () => {
  await rig.configure({ timing: { silenceMs: 500 } });
  const turn = rig.site.nextTurn();
  const key = await rig.ask({ prompt: 'Secret', temporary: true });
  await rig.awaitTurn(key, ({ state }) => state === 'generating');
  const tab = await rig.tabOn('temporary-chat');
  const locks = () => rig.browser.evaluate(tab, async () => (await navigator.locks.query()).held.length);
  await expect.poll(locks).toBe(1);
  await rig.browser.freezeTab(tab);
  await expect
    .poll(async () => (await rig.client.status()).attention)
    .toMatchObject([{ key, code: 'tab_frozen', tabId: expect.any(Number), fix: expect.stringContaining('Click') }]);
  turn.finish('Kept.');
  await rig.browser.thawTab(tab);
  expect((await rig.end(key)).answer.markdown).toBe('Kept.');
  await expect.poll(locks).toBe(0);
});
