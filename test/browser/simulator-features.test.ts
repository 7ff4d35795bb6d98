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
  write,
} from '../support/simulator-page.js';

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
