import browser, { type Tabs } from 'webextension-polyfill';
import { CHATGPT_HOME } from '../../../shared/place.js';
import { localTabOf } from '../../../shared/wire/screens.js';
import type { Attention } from '../../../shared/wire/status.js';
import type { LinkStatus } from '../link-status.js';
import type { OpenScreens } from './open-screens.js';

async function raiseWindow(tab: Tabs.Tab): Promise<void> {
  if (tab.windowId !== undefined) await browser.windows.update(tab.windowId, { focused: true });
}

async function openTab(url: string): Promise<void> {
  // On macOS a browser goes on running with no window.
  if ((await browser.windows.getAll()).length === 0) await browser.windows.create({ url });
  else await raiseWindow(await browser.tabs.create({ url }));
}

/** False if the trouble has no tab in this browser, or no longer has. */
export async function showLocalTab(attention: Attention, link: LinkStatus): Promise<boolean> {
  const tabId = link.connected ? localTabOf(attention, link.providerId) : undefined;
  if (tabId === undefined || !(await browser.tabs.query({})).some(({ id }) => id === tabId)) return false;
  await raiseWindow(await browser.tabs.update(tabId, { active: true }));
  return true;
}

export async function openAttention(attention: Attention, link: LinkStatus): Promise<void> {
  if (await showLocalTab(attention, link)) return;
  await openTab(attention.conversationUrl?.startsWith(CHATGPT_HOME) ? attention.conversationUrl : CHATGPT_HOME);
}

export async function openDashboard(screens: OpenScreens, key?: string): Promise<void> {
  const page = browser.runtime.getURL('dist/extension/ui/dashboard.html');
  const url = key === undefined ? undefined : `${page}#${new URLSearchParams({ turn: key })}`;
  const tabId = screens.dashboardTabId;
  if (tabId === undefined) await openTab(url ?? page);
  else await raiseWindow(await browser.tabs.update(tabId, { active: true, url }));
}
