import browser, { type Tabs } from 'webextension-polyfill';
import { TabtetherError } from '../../shared/errors.js';
import { CHATGPT_HOME } from '../../shared/place.js';
import { OWN_TAB_MARK } from '../draw-events.js';
import type { BrowserTab, BrowserTabs } from './browser-tabs.js';
import { keepOutOfCollapsedGroups } from './collapsed-groups.js';
import { loadClaims, ownedTabIds, saveClaims, savePositions } from './stored-claims.js';

/** Not `console.warn`, which lights "Errors" on the extension's card for a tab that has merely closed. */
export function warn(error: unknown): void {
  console.info('tabtether:', error);
}

function statusOf(tab: Tabs.Tab & { frozen?: boolean }): BrowserTab['status'] {
  if (tab.discarded || tab.status === 'unloaded') return 'dormant';
  if (tab.frozen) return 'frozen';
  return tab.status === 'complete' ? 'loaded' : 'loading';
}

/** Firefox shows a new tab as about:blank until its page has answered. */
const opening = new Map<number, { url: string; at: number }>();
/** At first it even calls that tab complete and hides its address, as for one that has left for another site. */
const BLANK_MS = 5000;

function describe(tab: Tabs.Tab): BrowserTab | undefined {
  const { id: tabId, windowId = 0, title = '', active } = tab;
  if (tabId === undefined) return undefined;
  const shown = tab.url && tab.url !== 'about:blank' ? tab.url : undefined;
  const isNew = Date.now() - (opening.get(tabId)?.at ?? 0) < BLANK_MS;
  const hasLeft = tab.url === undefined && tab.status === 'complete' && !isNew;
  if (shown || hasLeft) opening.delete(tabId);
  const url = (shown ?? tab.pendingUrl ?? opening.get(tabId)?.url)?.replace(OWN_TAB_MARK, '');
  if (!url?.startsWith(CHATGPT_HOME)) return undefined;
  const status = statusOf(tab);
  return { tabId, windowId, url, title, active, status: !shown && status === 'loaded' ? 'loading' : status };
}

async function list(): Promise<BrowserTab[]> {
  return (await browser.tabs.query({})).flatMap((tab) => describe(tab) ?? []);
}

/** On macOS a browser goes on running with no window. A window's only tab would count as being looked at. */
async function createTab(url: string): Promise<Tabs.Tab> {
  const create = (windowId?: number): Promise<Tabs.Tab> => browser.tabs.create({ url, active: false, windowId });
  return create().catch(async (error: unknown) => {
    if ((await browser.windows.getAll({ windowTypes: ['normal'] })).length > 0) throw error;
    return create((await browser.windows.create({ url: 'about:blank', state: 'minimized' })).id);
  });
}

export const realTabs: BrowserTabs = {
  listen({ changed, replaced }) {
    const { tabs } = browser;
    const refresh = (tabId: number): void => void realTabs.get(tabId).then((tab) => changed(tabId, tab));
    const refreshAll = (): void =>
      void list().then((all) => {
        for (const tab of all) changed(tab.tabId, tab);
      }, warn);
    tabs.onUpdated.addListener((tabId, _, tab) => changed(tabId, describe(tab)));
    tabs.onRemoved.addListener((tabId) => {
      opening.delete(tabId);
      changed(tabId, undefined);
    });
    tabs.onReplaced.addListener((newTabId, oldTabId) => {
      replaced(oldTabId, newTabId);
      refresh(newTabId);
    });
    tabs.onAttached.addListener(refresh);
    tabs.onCreated.addListener((tab) => tab.id !== undefined && describe(tab) && changed(tab.id, describe(tab)));
    tabs.onActivated.addListener(refreshAll);
    const shifted = (): void => void savePositions().catch(warn);
    for (const event of [tabs.onCreated, tabs.onMoved, tabs.onAttached]) event.addListener(shifted);
    // A window is restored as it was before it began to close.
    tabs.onRemoved.addListener((_, { isWindowClosing }) => isWindowClosing || shifted());
    keepOutOfCollapsedGroups(ownedTabIds);
  },
  list,
  // It rejects only for a tab that is gone.
  get: (tabId) => browser.tabs.get(tabId).then(describe, () => undefined),
  async open(url) {
    if (!(await browser.permissions.contains({ origins: [`${CHATGPT_HOME}*`] }))) {
      throw new TabtetherError('site_access_withheld', 'The browser does not let the extension work on chatgpt.com.');
    }
    const tab = await createTab(url + OWN_TAB_MARK);
    if (tab.id !== undefined) opening.set(tab.id, { url, at: Date.now() });
    const described = describe(tab);
    if (!described) throw new Error('The browser opened no tab.');
    return described;
  },
  async load(tabId, url) {
    await (url ? browser.tabs.update(tabId, { url }) : browser.tabs.reload(tabId));
  },
  close: (tabId) => browser.tabs.remove(tabId),
  keep: ({ tabId }) => void browser.tabs.update(tabId, { autoDiscardable: false }).catch(warn),
  letGo: ({ tabId }) => void browser.tabs.update(tabId, { autoDiscardable: true }).catch(warn),
  loadClaims,
  saveClaims,
};
