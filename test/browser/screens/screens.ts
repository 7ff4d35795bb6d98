// The rig, with the extension's own pages opened through playwright-core.
import { chromium } from 'playwright-core';
import { expect } from 'vitest';
import { startRig } from '../../support/rig.js';

export async function startScreens() {
  const rig = await startRig({ launch: { debuggingPort: true } });
  const driver = await chromium.connectOverCDP(rig.browser.debuggingUrl);
  const [context] = driver.contexts();
  const origin = `chrome-extension://${await rig.browser.extensionId()}`;
  const faults = [];
  context.on('weberror', (event) => event.page()?.url().startsWith(origin) && faults.push(event.error()));

  return {
    rig,
    context,
    /** Uncaught errors in the extension's pages. */
    faults,

    async open(screen, turn) {
      const page = await context.newPage();
      await page.goto(`${origin}/dist/extension/ui/${screen}.html${turn ? `#${new URLSearchParams({ turn })}` : ''}`);
      return page;
    },

    async closeScreens() {
      for (const page of context.pages()) if (page.url().startsWith(origin)) await page.close();
    },

    badge: () => rig.browser.evaluateInWorker(() => chrome.action.getBadgeText({})),
    badgeTitle: () => rig.browser.evaluateInWorker(() => chrome.action.getTitle({})),
    activeTabUrl: () =>
      rig.browser.evaluateInWorker(
        async () => (await chrome.tabs.query({ active: true, lastFocusedWindow: true }))[0].url,
      ),
    notifications: async () => Object.keys(await rig.browser.evaluateInWorker(() => chrome.notifications.getAll())),

    async close() {
      await driver.close();
      await rig.close();
    },
  };
}

export const button = (page, name) => page.getByRole('button', { name, exact: true });

/** For `expect.poll`: the text of every match, as it is now. */
export const textsOf = (page, selector) => () => page.locator(selector).allTextContents();

export const expectState = (page, name) => expect.poll(textsOf(page, '.detail .tag')).toEqual([name]);

/** Gives what the page has copied. The system's clipboard is shared with whatever else runs here. */
export async function watchClipboard(page) {
  await page.evaluate(() => {
    navigator.clipboard.writeText = async (text) => {
      window.copied = text;
    };
  });
  return () => page.evaluate(() => window.copied);
}
