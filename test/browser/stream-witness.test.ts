import { copyFileSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { build } from 'esbuild';
import { afterAll, afterEach, beforeAll, expect, test } from 'vitest';
import { startSimulator } from '../../simulator/index.js';
import { launchLightBrowser } from '../support/light-browser.js';

/** The content script: it answers the test's questions with what its view holds. */
const PROBE = `
  import { createStreamView } from './extension/content/stream/create-stream-view.js';
  const view = createStreamView();
  addEventListener('probe', ({ detail: id }) => {
    const state = { sent: view.sent(), conversation: view.conversation(id), loadTrouble: view.loadTrouble(id) };
    const late = createStreamView();
    document.documentElement.dataset.state = JSON.stringify({ ...state, late: late.sent(), present: view.isPresent() });
  });`;
const ANSWER = '# Tïtle 👩‍💻\n\n- `a<b>` and *c*!\n\n```js\nlet x = "<div></div>";\n```';

const scratch = mkdtempSync(join(tmpdir(), 'stream-witness-'));
let site;
let browser;
let tab;

beforeAll(async () => {
  const extensionDir = join(scratch, 'extension');
  const script = { matches: ['https://chatgpt.com/*'], run_at: 'document_start' };
  const content_scripts = [
    { ...script, js: ['witness.js'], world: 'MAIN' },
    { ...script, js: ['probe.js'] },
  ];
  mkdirSync(extensionDir);
  copyFileSync('dist/extension/witness.js', join(extensionDir, 'witness.js'));
  writeFileSync(
    join(extensionDir, 'manifest.json'),
    JSON.stringify({ manifest_version: 3, name: 'probe', version: '1', content_scripts }),
  );
  await build({ stdin: { contents: PROBE, resolveDir: '.' }, bundle: true, outfile: join(extensionDir, 'probe.js') });
  site = await startSimulator({ pollMs: 20, needsDrawing: false, readLimits: false });
  browser = await launchLightBrowser(site, scratch, { extensionDir });
  tab = await browser.openTab(site.url);
});
afterEach(() => site.reset());
afterAll(async () => {
  await browser?.close();
  await site?.close();
  rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
});

const state = (conversationId = '') =>
  browser.evaluate(
    tab,
    (detail) => {
      dispatchEvent(new CustomEvent('probe', { detail }));
      return JSON.parse(document.documentElement.dataset.state);
    },
    conversationId,
  );
const expectSent = (expected) => expect.poll(async () => (await state()).sent.at(-1)).toMatchObject(expected);
const expectLoaded = (id, expected) => expect.poll(async () => (await state(id)).conversation).toMatchObject(expected);

async function open(settings = {}, url = site.url) {
  site.configure(settings);
  await browser.navigate(tab, url);
}

async function ask(prompt = 'Hello') {
  await browser.waitFor(tab, () => document.querySelector('form .ProseMirror') !== null);
  await browser.evaluate(tab, (text) => document.querySelector('form .ProseMirror').firstChild.append(text), prompt);
  await browser.waitFor(tab, () => {
    const send = document.querySelector('form button[type=submit]:enabled');
    send?.click();
    return send !== null;
  });
}

/** Sends a prompt whose turn takes these steps, and gives the server's record of it. */
async function play(steps) {
  const turn = site.nextTurn();
  steps(turn);
  await ask();
  return turn.received;
}

const doneAs = ({ id, conversationId, text, answerId, answerModel }, markdown) => ({
  userMessageId: id,
  conversationId,
  prompt: text,
  delivered: true,
  status: 'done',
  answer: { markdown, messageId: answerId, model: answerModel, source: 'stream' },
});

test('every answer style, echo and transport gives the exact answer, live and from a load', async () => {
  await open({ deltaLength: 9, answerModel: 'gpt-5-6-mini' });
  const echoes = ['both', 'delta', 'input', 'none'];
  for (const answerStyle of ['plain', 'dil', 'merged', 'noChannel', 'wholeMessages'])
    for (const transport of ['http', 'websocket', 'resume']) {
      const count = site.messages.length;
      site.configure({ answerStyle, transport, echo: echoes[count % 4], chunkBytes: count % 2 ? 61 : 0 });
      await play((turn) => turn.think('Hm').preamble('Looking').useTool('query').finish(ANSWER));
      const message = await site.waitForMessage((one) => one === site.messages[count] && one.endedAt);
      await expectSent({ ...doneAs(message, ANSWER), thoughts: expect.stringMatching(/Hm.*Looking/s) });
    }
  const { sent, late, present } = await state();
  expect({ late, present }).toEqual({ late: sent, present: true });
  expect(sent.filter(({ answer }) => answer.lossy)).toEqual([]);
  expect(site.requests).toHaveLength(15);

  const { conversationId } = site.messages[0];
  const exchanges = site.messages.map((message) => doneAs(message, ANSWER));
  await expectLoaded(conversationId, { exchanges, complete: true });
  await open({ loadFormat: 'mapping' }, site.conversation(conversationId).url);
  await expectLoaded(conversationId, { exchanges, complete: true });
  await open({ loadFormat: 'messages' }, site.conversation(conversationId).url);
  await expectLoaded(conversationId, { exchanges: exchanges.slice(5), complete: false });
  await browser.waitFor(tab, () => document.querySelector('[data-turn-key]') !== null);
  await expect
    .poll(async () => {
      await browser.evaluate(tab, () => {
        for (let node = document.querySelector('[data-turn-key]'); node; node = node.parentElement) {
          node.dispatchEvent(new WheelEvent('wheel', { deltaY: -1e6 }));
          node.scrollTop = -1e6;
        }
      });
      return (await state(conversationId)).conversation;
    })
    .toMatchObject({ exchanges, complete: true });
});

test('turn steps', async () => {
  await open();
  const source = { title: 'A page', url: 'https://example.com/a' };
  const cited = { markdown: 'See [A page](https://example.com/a).' };
  for (const [steps, answer] of [
    [(turn) => turn.write('One two').truncate(3).finish('!'), { markdown: 'One!' }],
    [(turn) => turn.write('One').nextMessage().finish('Two'), { markdown: 'One\n\nTwo' }],
    [(turn) => turn.write('See ').cite(source).finish('.'), cited],
    [(turn) => turn.write('See ').cite(source, { late: true }).finish('.'), cited],
    [(turn) => turn.event('safety_review_update', { active: true }).finish('x'), { markdown: 'x' }],
    [(turn) => turn.write('See').daggerCite(source).finish('.'), { ...cited, sources: [source] }],
    [(turn) => turn.createDocument({ name: 'a', content: 'Old' }).finish('Made'), { markdown: 'Old\n\nMade' }],
    [(turn) => turn.updateDocument([{ pattern: 'O', replacement: 'Go' }]).finish('Ok'), { markdown: 'Gold\n\nOk' }],
    [(turn) => turn.unknownMessage('hologram').finish('x'), { lossy: expect.stringContaining('hologram') }],
    [(turn) => turn.file('a.csv').finish(), { artifacts: [{ kind: 'file', name: 'a.csv' }] }],
    [(turn) => turn.image().finishWithoutText(), { markdown: '', artifacts: [{ kind: 'image' }] }],
    [(turn) => turn.widget('<box>Rich</box>', 'Poor').finish(), { markdown: 'Rich' }],
  ]) {
    const { id } = await play(steps);
    await expectSent({ userMessageId: id, status: 'done', answer });
  }
  await play((turn) => turn.offerChoice('This', 'That'));
  await expectSent({ status: 'waiting', pendingWork: 'choice', partial: '' });
});

test.for(['continue', 'replay', 'tokenless', 'persisted'])('a cut stream is whole after resume: %s', async (resume) => {
  await open({ resume });
  const turn = site.nextTurn().write('Half');
  await ask();
  await expectSent({ status: 'streaming', partial: 'Half' });
  turn.cut().write(' and').finish(' half');
  await turn.ended;
  await expectSent(doneAs(site.messages[0], 'Half and half'));
});

test.for(['unavailable', 'never'])('a cut stream is broken until a load: %s', async (resume) => {
  await open({ resume });
  const turn = site.nextTurn().write('Half');
  await ask();
  await expectSent({ status: 'streaming', partial: 'Half' });
  await turn.cut().finish(' more').ended;
  await expectSent({ status: 'broken', delivered: true, partial: 'Half' });
  const [message] = site.messages;
  await open({}, site.conversation(message.conversationId).url);
  await expectLoaded(message.conversationId, { exchanges: [doneAs(message, 'Half more')] });
});

test.for(['replay', 'tokenless'])('a reload mid-turn finds the answer: %s', async (resume) => {
  await open({ resume });
  const turn = site.nextTurn().write('Half');
  await ask();
  const { conversationId } = await turn.received;
  await open({}, site.conversation(conversationId).url);
  await expectLoaded(conversationId, { exchanges: [{ status: expect.stringMatching(/streaming|waiting/) }] });
  await turn.finish(' more').ended;
  await expectLoaded(conversationId, { exchanges: [doneAs(site.messages[0], 'Half more')] });
});

test('a stopped turn says so, live and from a load', async () => {
  await open();
  const { conversationId } = await play((turn) => turn.write('Half'));
  await expectSent({ partial: 'Half' });
  await browser.evaluate(tab, () => document.querySelector('form button[aria-label^=Stop]').click());
  await expectSent({ status: 'stopped', partial: 'Half' });
  await open({}, site.conversation(conversationId).url);
  await expectLoaded(conversationId, { exchanges: [{ status: 'stopped', partial: 'Half' }] });
});

test.for([
  [{ sendFault: 'tooLong' }, 'refused', false, 'message_too_long'],
  [{ sendFault: 'usageCap' }, 'refused', false, 'usage_cap'],
  [{ sendFault: 'rateLimit' }, 'refused', false, 'rate_limit'],
  [{ challenge: 'send' }, 'refused', false, 'challenge'],
  [{ sendFault: 'badGateway' }, 'broken', false, 'turn_failed'],
  [{ sendFault: 'lostBeforeStore' }, 'broken', false, undefined],
  [{ sendFault: 'lostAfterStore' }, 'broken', false, undefined],
  [{ sendFault: 'failedTurn' }, 'failed', true, 'turn_failed'],
  [{ sendFault: 'conversationFull' }, 'failed', true, 'conversation_full'],
  [{ sendFault: 'fullAfterAnswer' }, 'done', true, 'conversation_full'],
])('a send that meets %j is %s', async ([settings, status, delivered, code]) => {
  await open(settings);
  await ask();
  await expectSent({ status, delivered, ...(code && { trouble: { code } }) });
});

test('a throttled load is named, and a scheduled reply is given to no prompt', async () => {
  const exchanges = [
    { prompt: 'Mine', answer: 'Yours' },
    { prompt: 'Daily', answer: 'News', scheduled: true },
  ];
  const { id, url } = site.createConversation({ exchanges });
  await open({ loadFault: 'throttled' }, url);
  await expect.poll(() => state(id)).toMatchObject({ loadTrouble: { code: 'rate_limit' } });
  await open({ loadFault: 'none' }, url);
  await expectLoaded(id, { exchanges: expect.arrayContaining([expect.objectContaining({ partial: 'Yours' })]) });
});

test('a page that aborts the moment it reads the last line leaves the witness a whole copy', async () => {
  await open({ chunkBytes: 200 });
  site.respondWith(() => ANSWER);
  await browser.evaluate(tab, async () => {
    for (let count = 0; count < 20; count++) {
      const abort = new AbortController();
      const messages = [
        { id: crypto.randomUUID(), author: { role: 'user' }, content: { parts: ['Hello'] }, metadata: {} },
      ];
      const body = JSON.stringify({ action: 'next', messages, model: 'gpt-6' });
      const request = new Request('/backend-api/f/conversation', { method: 'POST', body, signal: abort.signal });
      const reader = (await fetch(request)).body.getReader();
      let seen = '';
      while (!seen.includes('[DONE]')) seen += new TextDecoder().decode((await reader.read()).value) || '[DONE]';
      abort.abort();
    }
  });
  await expect
    .poll(async () => (await state()).sent.map(({ answer }) => answer?.markdown))
    .toEqual(Array(20).fill(ANSWER));
});
