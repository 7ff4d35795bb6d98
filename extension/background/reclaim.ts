import { conversationIdOf } from '../../shared/place.js';
import type { BrowserTab, Claim, StoredClaims } from './browser-tabs.js';

/** One of our tabs, as it is remembered from one run to the next. */
export interface Owned {
  tabId: number;
  place: string;
  /** Its position in its window. */
  index?: number;
  claim: Claim;
}

export type FoundTab = BrowserTab & { index?: number };

export const placeOfTab = ({ url }: BrowserTab): string => conversationIdOf(url) ?? url;

/** The same position, and some sign that the person has not just opened it there. */
function standsFor(tab: FoundTab, { tabId, index }: Owned): boolean {
  if (index === undefined || tab.index !== index) return false;
  // Only the extension has restarted, or the browser has restored the tab and not loaded it.
  if (tab.tabId === tabId || tab.status === 'dormant') return true;
  // ChatGPT's home may be a start page, but hardly a conversation that tabtether had open.
  return !tab.active && conversationIdOf(tab.url) !== undefined;
}

/** The tabs of an earlier run that are still ours. In doubt a tab is the person's, and is then never closed. */
export function reclaim(tabs: FoundTab[], owned: Owned[]): StoredClaims['claims'] {
  const claims = new Map<number, Claim>();
  const left = new Set(owned);
  const matchesOf = (tab: FoundTab): Owned[] => [...left].filter((one) => standsFor(tab, one));
  for (const tab of tabs) {
    const alike = matchesOf(tab).filter(({ place }) => place === placeOfTab(tab));
    const match = alike.find(({ tabId }) => tabId === tab.tabId) ?? alike[0];
    if (match && left.delete(match)) claims.set(tab.tabId, match.claim);
  }
  // A new chat's tab can be restored at an address that it had before its id. Which key's it was is then not known.
  for (const tab of tabs.filter(({ tabId, url }) => !claims.has(tabId) && !conversationIdOf(url))) {
    const match = matchesOf(tab).find(({ claim }) => claim.openedFor?.namespace === 'chatgpt.bootstrap');
    if (match && left.delete(match)) claims.set(tab.tabId, { ownerToken: match.claim.ownerToken, clients: [] });
  }
  return [...claims];
}
