import { expect, test } from 'vitest';
import { accountIds } from '../../simulator/index.js';
import {
  answers,
  ask,
  browser,
  click,
  open,
  sendButton,
  shows,
  site,
  texts,
  useSimulatorPage,
  write,
} from '../support/simulator-page.js';

useSimulatorPage();

const chat = (seed = {}) => site.createConversation({ exchanges: [{ prompt: 'q', answer: 'a' }], ...seed });

test('after another sign-in an open page keeps its ids, and its send goes to the new account', async () => {
  const tab = await open();
  await shows(tab, `html[data-theme-user-id="${accountIds('default').userId}"] form`);
  site.configure({ account: 'other' });
  await ask(tab, 'go');
  expect(await site.waitForMessage()).toMatchObject({ account: 'other' });
  await browser.navigate(tab, chat().url);
  await shows(tab, `html[data-theme-user-id="${accountIds('other').userId}"] .text-center`);
  expect(site.calls.filter(({ authorised, byPage }) => authorised && !byPage)).toEqual([]);
});

test('Retry replays a refused prompt, which forks a chat that has moved on', async () => {
  const { id, url } = chat();
  site.configure({ sendFault: 'unusualActivity' });
  const tab = await open(url);
  await expect.poll(() => answers(tab)).toEqual(['a']);
  await ask(tab, 'go');
  await shows(tab, 'aside[role=alert]');
  site.configure({ sendFault: 'none' });
  site.addExchange(id, 'from a phone', 'b');
  await click(tab, 'aside[role=alert] button');
  expect(await site.waitForMessage()).toMatchObject({ id: site.requests[0].id, forks: true });
  expect(site.requests.map(({ status }) => status)).toEqual([403, 200]);
  expect(await texts(tab, '[data-user-message-bubble]')).toEqual(['q', 'go']);
});

/** Clicks the element whose text starts with `label`, or presses the pointer on it. */
const choose = (tab, css, label = '', type = 'click') =>
  browser.waitFor(
    tab,
    ({ css, label, type }) => {
      const element = [...document.querySelectorAll(css)].find((node) => node.textContent.startsWith(label));
      element?.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true }));
      return Boolean(element);
    },
    { css, label, type },
  );

test.for([
  ['shell-november', 'click', 'Websuche', '[Websuche](chatgpt-system-hint://search) ', { tool: 'search' }, 'Websuche '],
  ['classic-section', 'pointerdown', 'Tracker', '@Tracker ', { app: 'Tracker' }, ''],
])('in %s a row of the + menu changes the sent text', async ([layout, gesture, label, added, fields, left]) => {
  site.configure({ layout, language: 'de', apps: ['Tracker'] });
  const tab = await open();
  await write(tab, 'go ', 'pasteText');
  await choose(tab, '[aria-label="Dateien und mehr"]', '', gesture);
  await choose(tab, '[data-list-navigation-item], .__menu-item', label);
  await click(tab, sendButton);
  expect(await site.waitForMessage()).toMatchObject({ text: `go ${added}`, ...fields });
  expect(await texts(tab, 'form .ProseMirror')).toEqual([left]);
});

test.for(['shell-november', 'classic-section'])(
  'in %s a chat is renamed by its row and archived by the header',
  async (layout) => {
    site.configure({ layout, listPageSize: 2, rowsRecycled: true });
    const [oldest, other, newest] = ['oldest', 'other', 'newest'].map((title) => chat({ title }));
    const tab = await open(oldest.url);
    const menu = site.hold('chatMenu');
    await expect.poll(() => texts(tab, '.sidebar-row')).toEqual([newest.title, other.title]);
    await choose(tab, '[data-app-action-sidebar-scroll], nav:has(#history)', '', 'scroll');
    await expect.poll(() => texts(tab, '.sidebar-row')).toHaveLength(3);
    await choose(tab, '.sidebar-row button', '', 'pointerdown');
    await menu.reached;
    await site.moveToTop(other.id);
    menu.release();
    await choose(tab, '[role=menuitem]', 'Rename');
    await shows(tab, 'input[value=other]');
    await browser.evaluate(tab, () => {
      const input = Object.assign(document.querySelector('input[value=other]'), { value: 'Ours' });
      input.dispatchEvent(new Event('input'));
      input.dispatchEvent(new KeyboardEvent('keydown', { key: 'Enter' }));
      input.form?.requestSubmit();
    });
    await expect.poll(() => other.title).toBe('Ours');
    await choose(tab, 'header [aria-haspopup]', '', 'pointerdown');
    await choose(tab, '[role=menuitem]', 'Archive');
    await expect
      .poll(() => site.edits)
      .toMatchObject([{ kind: 'rename' }, { kind: 'archive', conversationId: oldest.id, stored: true }]);
  },
);

test('a steer joins the running turn, and one that comes after its end is an ordinary send', async () => {
  site.configure({ steering: true, steerStyle: 'echoed' });
  const turn = site.nextTurn().write('One');
  const tab = await open();
  await ask(tab, 'first');
  await expect.poll(() => answers(tab)).toEqual(['One']);
  await ask(tab, 'second');
  await site.waitForMessage(({ steers }) => steers === site.messages[0].id);
  turn.write('Two');
  await expect.poll(() => answers(tab)).toEqual(['One', 'Two']);
  const gate = site.hold('steer');
  site.script('Three');
  await ask(tab, 'third');
  await gate.reached;
  turn.finish();
  gate.release();
  await expect.poll(() => answers(tab)).toEqual(['One', 'Two', 'Three']);
  expect(site.messages.map(({ state }) => state)).toEqual(['finished', 'steered', 'finished']);
});

test('a temporary chat goes on in its tab, and a late title replaces the one that a lasting chat was given', async () => {
  const title = site.hold('title');
  const tab = await open(`${site.url}?temporary-chat=true`);
  for (const prompt of ['one', 'two']) {
    await ask(tab, prompt);
    await site.waitForMessage(({ text, state }) => text === prompt && state === 'finished');
  }
  site.configure({ temporaryChats: 'ignored' });
  await browser.navigate(tab, `${site.url}?temporary-chat=true`);
  await ask(tab, 'three');
  const { conversationId } = await site.waitForMessage(({ temporary }) => !temporary);
  expect(site.messages[1]).toMatchObject({ temporary: true, conversationId: site.messages[0].conversationId });
  await expect.poll(() => texts(tab, '.sidebar-row')).toEqual(['New chat']);
  site.conversation(conversationId).title = 'Ours';
  title.release();
  await expect.poll(() => texts(tab, '.sidebar-row')).toEqual([expect.stringMatching(/^Chat \d+$/)]);
});
