import { setImmediate } from 'node:timers/promises';
import { expect, test, vi } from 'vitest';
import { createStreamView } from '../../../extension/content/stream/create-stream-view.js';
import { MAX_CONVERSATIONS, MAX_SENDS } from '../../../extension/witness/decoder/ledger.js';
import { installWitness } from '../../../extension/witness/witness.js';
import { WITNESS_UPDATE } from '../../../extension/witness-events.js';
import { fakeWindow, witnessedPage } from './fake-page.js';
import { add, answer, append, END, finish, load, pair, replyOf, request, START, unfinished } from './wire.js';

test("the page's request and response pass untouched, and no header is read", async () => {
  const { page, last } = witnessedPage();
  const stream = replyOf(answer('x'));
  const sent = new Request('https://chatgpt.com/backend-api/f/conversation', {
    method: 'POST',
    body: JSON.stringify(request()),
  });
  const headers = vi.fn();
  const init = Object.defineProperty({}, 'headers', { get: headers });
  const response = Object.defineProperty(new Response(stream), 'headers', { get: headers });
  const outcome = Promise.resolve(response);
  page.respond = () => outcome;
  expect(page.fetch(sent, init)).toBe(outcome);
  expect(await (await outcome).text()).toBe(stream);
  expect(await sent.json()).toEqual(request());
  expect(page.calls).toHaveLength(1);
  expect(page.calls[0][0]).toBe(sent);
  await expect.poll(() => last()?.status).toBe('done');
  expect(headers).not.toHaveBeenCalled();
});

test.for([(response) => response, (response) => new Response(response.body)])(
  'in Firefox, the page can read its response by method or as a stream: %#',
  async (readable, { onTestFinished }) => {
    vi.stubGlobal('mozInnerScreenX', 0);
    onTestFinished(() => vi.unstubAllGlobals());
    const { page, last } = witnessedPage();
    const stream = replyOf(answer('x'));
    page.respond = async () => new Response(stream);
    const response = await page.fetch('/backend-api/f/conversation', {
      method: 'POST',
      body: JSON.stringify(request()),
    });
    expect(await readable(response).text()).toBe(stream);
    await expect.poll(() => last()?.status).toBe('done');
  },
);

test.for(['/backend-api/f/conversation/prepare', '/api/auth/session', 'https://example.com/backend-api/conversation'])(
  '%s is not copied',
  async (url) => {
    const { page, view } = witnessedPage();
    const clone = vi.fn();
    page.respond = async () => ({ clone });
    await page.fetch(url, { method: 'POST', body: JSON.stringify(request()) });
    await setImmediate();
    expect(clone).not.toHaveBeenCalled();
    expect(view.sent()).toEqual([]);
  },
);

test('sockets keep their class, and a second witness stands down', () => {
  const { page } = witnessedPage();
  const { fetch, WebSocket } = page;
  class Own extends WebSocket {}
  expect(new Own('wss://a')).toBeInstanceOf(Own);
  expect(new WebSocket('wss://a').constructor).toBe(WebSocket);
  expect([new WebSocket('wss://a').url, WebSocket.OPEN]).toEqual(['wss://a', 1]);
  installWitness(page);
  expect(page.fetch).toBe(fetch);
});

test('a view that starts late gets a replay and then the rest, and old values stay as they were', async () => {
  const site = witnessedPage();
  const stream = await site.open(request());
  await stream.write(START, add(1, unfinished('a')));
  const late = createStreamView(site.page);
  const [before] = late.sent();
  await stream.write(append('b'));
  expect(before).toMatchObject({ prompt: 'Hi', partial: 'a' });
  expect(late.sent()).toMatchObject([{ partial: 'ab' }]);
  expect(late.sent()).toEqual(site.view.sent());
});

test('a view may start first, switched on or off', () => {
  for (const isOn of [true, false]) {
    const page = fakeWindow();
    const view = createStreamView(page);
    view.setEnabled(isOn);
    expect(view.isPresent()).toBe(false);
    installWitness(page);
    expect(view.isPresent()).toBe(isOn);
  }
});

test('while off, the view is empty and nothing is copied', async () => {
  const site = witnessedPage();
  const stream = await site.open(request());
  await stream.write(START, add(1, unfinished('a')));
  site.view.setEnabled(false);
  site.page.crossed.length = 0;
  await stream.write(finish(), END);
  await site.get('conversations/C', load(pair('U')));
  expect([site.page.crossed, site.view.sent(), site.exchanges()]).toEqual([[], [], undefined]);
  site.view.setEnabled(true);
  expect((await site.play(request(), replyOf(answer('x')))).status).toBe('done');
});

test('an orphaned view that was off does not switch its successor off', async () => {
  const site = witnessedPage();
  site.view.setEnabled(false);
  const successor = createStreamView(site.page);
  await site.play(request(), replyOf(answer('x')));
  expect(successor.sent()).toMatchObject([{ status: 'done' }]);
});

test('a malformed update is ignored', () => {
  const { page, view } = witnessedPage();
  const listener = vi.fn();
  view.onChange(listener);
  for (const detail of [undefined, { exchanges: [] }, '{', '{"exchanges":[{"key":1}]}'])
    page.dispatchEvent(new CustomEvent(WITNESS_UPDATE, { detail }));
  expect(listener).not.toHaveBeenCalled();
});

test('each piece of text crosses once, and the whole once more', async () => {
  const site = witnessedPage();
  await site.play(request(), START, add(1, unfinished()), ...Array(300).fill(append('§§')), finish(), END);
  expect(site.page.crossed.join().split('§').length - 1).toBe(2 * 600);
});

test('old sends and conversations are forgotten, but never the one that is shown', async () => {
  const site = witnessedPage();
  site.page.location.pathname = '/c/shown';
  await site.get('conversations/shown', load(pair('U')));
  const ids = Array.from({ length: MAX_SENDS + 5 }, (_, index) => `N${index}`);
  for (const id of ids) await site.play(request(id), ...pair(id).map((one, c) => add(c, one)), END);
  expect([site.view.sent().length, site.exchanges().length]).toEqual([MAX_SENDS, MAX_SENDS]);
  for (const id of ids) await site.get(`conversations/${id}`, load(pair('U')));
  expect([...ids, 'C', 'shown'].filter((id) => site.exchanges(id))).toHaveLength(MAX_CONVERSATIONS);
  expect(site.exchanges('shown')).toHaveLength(1);
});
