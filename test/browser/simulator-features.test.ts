import { expect, test } from 'vitest';
import { accountIds } from '../../simulator/index.js';
import { answers, ask, browser, click, open, shows, site, texts } from '../support/simulator-page.js';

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
