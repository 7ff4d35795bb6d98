import browser from 'webextension-polyfill';
import { conversationIdOf } from '../../shared/place.js';
import type { BrowserTab, Claim, StoredClaims } from './browser-tabs.js';
import { groupedTabIds } from './tab-group.js';

interface Owned {
  tabId: number;
  place: string;
  claim: Claim;
}

const placeOfTab = ({ url }: BrowserTab): string => conversationIdOf(url) ?? url;

/** Within a run, by tab id. From one run to the next, a tab is ours only if its group and its address both say so. */
export async function loadClaims(tabs: BrowserTab[]): Promise<StoredClaims> {
  const { run } = (await browser.storage.session.get('run')) as { run?: StoredClaims };
  if (run) return run;
  const { owned = [] } = (await browser.storage.local.get('owned')) as { owned?: Owned[] };
  const grouped = await groupedTabIds();
  const claims = reclaim(
    tabs.filter(({ tabId }) => grouped.has(tabId)),
    owned,
  );
  const fresh = { runId: crypto.randomUUID(), claims };
  await browser.storage.session.set({ run: fresh });
  injectInto(tabs);
  return fresh;
}

function reclaim(grouped: BrowserTab[], owned: Owned[]): StoredClaims['claims'] {
  const claims = new Map<number, Claim>();
  const left = new Set(owned);
  for (const tab of grouped) {
    const alike = [...left].filter(({ place }) => place === placeOfTab(tab));
    const match = alike.find(({ tabId }) => tabId === tab.tabId) ?? alike[0];
    if (match && left.delete(match)) claims.set(tab.tabId, match.claim);
  }
  // A new chat's tab can be restored at an address that it had before its id. Which key's it was is then not known.
  const newChats = [...left].filter(({ claim }) => claim.openedFor?.namespace === 'chatgpt.bootstrap');
  for (const { tabId, url } of grouped) {
    const match = claims.has(tabId) || conversationIdOf(url) ? undefined : newChats.pop();
    if (match) claims.set(tabId, { ownerToken: match.claim.ownerToken, clients: [] });
  }
  return [...claims];
}

/** Tabs that were open before this run have no content script, or an orphaned one. */
function injectInto(tabs: BrowserTab[]): void {
  for (const { tabId, status } of tabs) {
    if (status === 'dormant') continue;
    const injection = { target: { tabId }, files: ['/dist/extension/content.js'], injectImmediately: true };
    // A tab that shows an error page takes no script, and the broker then treats it as lost.
    browser.scripting.executeScript(injection).catch(() => {});
  }
}

export async function saveClaims(run: StoredClaims, tabs: BrowserTab[]): Promise<void> {
  const owned = run.claims.flatMap(([tabId, claim]): Owned[] => {
    const tab = tabs.find((one) => one.tabId === tabId);
    return tab && claim.ownerToken ? [{ tabId, place: placeOfTab(tab), claim }] : [];
  });
  await Promise.all([browser.storage.session.set({ run }), browser.storage.local.set({ owned })]);
}
