import { afterAll, afterEach, beforeAll, beforeEach, expect, test } from 'vitest';
import { stopBroker } from '../../../broker/index.js';
import { button, startScreens, textsOf } from './screens.js';

let screens;
let rig;
beforeAll(async () => {
  screens = await startScreens();
  ({ rig } = screens);
});
afterAll(() => screens?.close());
beforeEach(() => rig.site.reset());
afterEach(async () => {
  await screens.closeScreens();
  expect(screens.faults).toEqual([]);
});

test('the popup and badge show what is under way, the switch pauses, and a row opens its turn', async () => {
  const popup = await screens.open('popup');
  await popup.getByText('Nothing is running.').waitFor();
  expect(await textsOf(popup, 'code')()).toEqual(['tabtether ask "Say hello"']);
  expect(await screens.badge()).toBe('');
  await popup.getByRole('switch').press('Space');
  await expect.poll(screens.badge).toBe('II');
  expect((await rig.client.status()).paused).toBe(true);

  const prompt = '<img src="x" onerror="window.ran = true">';
  const writing = rig.site.nextTurn().write('Soon');
  await rig.client.ask({ key: 'running', prompt });
  await expect.poll(textsOf(popup, '.running span')).toEqual([prompt, 'Queued', 'Waiting for sending to resume']);
  expect(rig.site.requests).toEqual([]);
  await popup.getByRole('switch', { checked: true }).press('Enter');
  await expect.poll(textsOf(popup, '.running span')).toEqual([prompt, 'Generating', 'running']);
  await expect.poll(screens.badge).toBe('1');

  await popup.locator('.running').click();
  const dashboard = () => screens.context.pages().find((page) => page.url().endsWith('dashboard.html#turn=running'));
  await expect.poll(dashboard).toBeDefined();
  writing.finish();
  await expect.poll(textsOf(dashboard(), 'article[aria-label=Answer]')).toEqual(['Soon']);
  await expect.poll(screens.badge).toBe('');
});

test.for([
  ['signed_out', { session: 'signedOut' }],
  ['challenge', { challenge: 'page' }],
])('%s is announced once, its button brings up the tab, and it clears by itself', async ([code, settings]) => {
  await rig.closeSiteTabs();
  rig.site.configure(settings);
  for (const key of [code, `${code}-2`]) await rig.client.ask({ key, prompt: 'Hello' });
  await expect.poll(screens.notifications).toEqual([`${code}:${rig.browser.providerId}`]);
  await expect.poll(screens.badge).toBe('1!');
  const popup = await screens.open('popup');
  await button(popup, 'Show tab').click();
  await expect.poll(screens.activeTabUrl).toBe('https://chatgpt.com/');

  rig.site.reset();
  await rig.browser.evaluateInWorker(() => chrome.tabs.reload());
  for (const key of [code, `${code}-2`]) expect((await rig.client.wait(key)).state).toBe('done');
  await expect.poll(screens.notifications).toEqual([]);
  await expect.poll(screens.badge).toBe('');
  expect(rig.site.requests).toHaveLength(2);
});

test('a stopped broker is named with its fix, and the popup recovers with it', async () => {
  const popup = await screens.open('popup');
  await expect.poll(textsOf(popup, '.link-state')).toEqual(['Connected']);
  await stopBroker({ home: rig.home });
  await expect.poll(textsOf(popup, '.link-state')).toEqual(['Not connected']);
  expect(await popup.getByRole('alert').locator('code').first().textContent()).toMatch(/^tabtether /);
  await expect.poll(screens.badge).toBe('!');
  await rig.client.status();
  await expect.poll(textsOf(popup, '.link-state')).toEqual(['Connected']);
  await expect.poll(screens.badge).toBe('');
});

test('a rate limit is announced, with the time at which sending goes on', async () => {
  await rig.browser.openTab(rig.site.url);
  await rig.site.updateOpenPages({ dialog: 'rateLimit' });
  await rig.client.ask({ key: 'limited', prompt: 'Hello' });
  await expect.poll(screens.notifications).toEqual([expect.stringMatching(/^rate_limit:/)]);
  const popup = await screens.open('popup');
  await popup.getByText(/Waiting for a limit to reset, until \d/).waitFor();
  expect(rig.site.requests).toEqual([]);
});
