import { randomUUID } from 'node:crypto';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { createCertificate } from '../../../simulator/server/listener.js';
import { capturesDir, describeCaptures } from '../../support/captures.js';
import { useSiteRig } from '../../support/site-rig.js';
import { classicTurn } from '../page/fixtures.js';

const OWN_ID = '00000000-0000-4000-8000-00000000c0de';

const rig = useSiteRig({ browser: false });
/** By path: the HTML, or a function that writes it. */
const pages = new Map();
let server;

beforeAll(async () => {
  const { key, cert, spki } = await createCertificate();
  server = createServer({ key, cert }, ({ url }, response) => {
    const page = pages.get(url);
    response.writeHead(page ? 200 : 404, { 'content-type': 'text/html; charset=utf-8' });
    if (typeof page === 'function') page(response);
    else response.end(page);
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  await rig.startBrowser({ site: { port: server.address().port, spki } });
});
afterAll(() => server?.close().closeAllConnections());

test('a page whose HTML comes in two parts is read whole', async () => {
  const id = randomUUID();
  const exchange = (n) => classicTurn('user', `u${n}`) + classicTurn('assistant', `a${n}`);
  const sending = new Promise((resolve) => pages.set(`/c/${id}`, resolve));
  const reading = rig.client.read(id);
  const response = await sending;
  response.write(`<!doctype html><title>Half</title><main>${exchange(1)}${exchange(2)}`);
  await rig.inTab(() => document.querySelectorAll('section').length === 4);
  await expect.poll(() => rig.client.targets.inventory()).toMatchObject({ conversations: [{ title: 'Half' }] });
  response.end(`${exchange(3)}</main>`);
  const { complete, messages } = await reading;
  expect([complete, messages.map(({ markdown }) => markdown).join()]).toEqual([true, 'u1,a1,u2,a2,u3,a3']);
});

describeCaptures('recorded pages, served as they are at the address of a conversation', () => {
  async function look(name, { id = randomUUID(), change = (html) => html } = {}) {
    pages.set(`/c/${id}`, change(readFileSync(join(capturesDir, 'pages', `${name}.html`), 'utf8')));
    const target = await rig.targetOn({ id, url: `https://chatgpt.com/c/${id}` });
    return { seen: await target.observe({ includeUserHistory: true }), read: await rig.client.read(id) };
  }

  test.for([
    ['at its own address', { id: OWN_ID }, ''],
    ['at another address than its markup names', {}, ''],
    ['without its composer', { change: (html) => html.replace(/<form[\s\S]*<\/form>/, '') }, undefined],
  ])('a finished exchange %s', async ([, options, composerText]) => {
    const { seen, read } = await look('2026-09-shell-completed', options);
    expect(seen).toMatchObject({
      latestUserText: 'Reply with exactly: OK',
      latestAssistantResponse: 'OK',
      latestTurnRole: 'assistant',
      isGenerating: false,
      providerFailureText: '',
    });
    expect(seen.composerText).toBe(composerText);
    expect(read).toMatchObject({ isGenerating: false, complete: true });
    expect(read.messages.map(({ role, markdown }) => [role, markdown])).toEqual([
      ['user', 'Reply with exactly: OK'],
      ['assistant', 'OK'],
    ]);
  });

  test('a turn that is thinking, under a provisional id, has no answer yet', async () => {
    const { seen, read } = await look('2026-09-shell-thinking');
    expect(seen).toMatchObject({ isGenerating: true, latestAssistantResponse: '', assistantMessages: [] });
    expect(seen.latestUserText).toMatch(/^## Task/);
    expect(read).toMatchObject({ isGenerating: true, messages: [{ role: 'user', lossy: expect.any(String) }] });
  });

  test('a Stop button alone means generating', async () => {
    const { seen, read } = await look('2026-10-shell-stop-button');
    expect(seen.isGenerating).toBe(true);
    expect(read).toMatchObject({ isGenerating: true, complete: false, messages: [] });
  });

  test.for([
    ['2026-07-turn-reasoning-streaming', true, /console\.l\n```$/, /console\.l$/],
    ['2026-07-turn-reasoning-final', false, /_FINISH$/, /_FINISH$/],
    [
      '2026-05-thread-collapsed-user-table-code',
      false,
      /```elixir\n[\s\S]*\| Country /,
      /^defmodule[\s\S]*^Country\t/m,
    ],
    ['2026-03-thread-code', false, /```python\nprint/, /^print/m],
  ])('%s', async ([name, isGenerating, answer, plainAnswer]) => {
    const { seen, read } = await look(name);
    expect(seen).toMatchObject({ isGenerating, latestAssistantResponse: expect.stringMatching(plainAnswer) });
    expect(seen.latestAssistantResponse).not.toContain('```');
    expect(read.isGenerating).toBe(isGenerating);
    expect(read.messages.at(-1)).toMatchObject({ role: 'assistant', markdown: expect.stringMatching(answer) });
    const { ending, lossy } = read.messages.at(-1);
    expect([ending, !!lossy]).toEqual(isGenerating ? ['running', true] : [undefined, false]);
  });
});
