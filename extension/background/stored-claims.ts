import browser from 'webextension-polyfill';
import type { BrowserTab, StoredClaims } from './browser-tabs.js';
import { type Owned, placeOfTab, reclaim } from './reclaim.js';

/** One at a time, so that the newest list is the one that stays. */
let saving: Promise<unknown> = Promise.resolve();

async function positions(): Promise<Map<number | undefined, number>> {
  return new Map((await browser.tabs.query({})).map(({ id, index }) => [id, index]));
}

async function storedOwned(): Promise<Owned[]> {
  return ((await browser.storage.local.get('owned')) as { owned?: Owned[] }).owned ?? [];
}

async function storedRun(): Promise<StoredClaims | undefined> {
  return ((await browser.storage.session.get('run')) as { run?: StoredClaims }).run;
}

export async function ownedTabIds(): Promise<number[]> {
  return ((await storedRun())?.claims ?? []).flatMap(([tabId, { ownerToken }]) => (ownerToken ? tabId : []));
}

/** Within a run, by tab id. From one run to the next, a tab is ours only if its position and its address both say so. */
export async function loadClaims(tabs: BrowserTab[]): Promise<StoredClaims> {
  const run = await storedRun();
  if (run) return run;
  const [owned, indexes] = await Promise.all([storedOwned(), positions()]);
  const found = tabs.map((tab) => ({ ...tab, index: indexes.get(tab.tabId) }));
  const fresh = { runId: crypto.randomUUID(), claims: reclaim(found, owned) };
  await browser.storage.session.set({ run: fresh });
  injectInto(tabs);
  return fresh;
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

function saveOwned(list: () => Promise<Owned[]>): Promise<void> {
  const save = async (): Promise<void> => {
    const [owned, indexes] = await Promise.all([list(), positions()]);
    await browser.storage.local.set({
      owned: owned.map((one) => ({ ...one, index: indexes.get(one.tabId) ?? one.index })),
    });
  };
  const saved = saving.then(save, save);
  saving = saved;
  return saved;
}

/** Any tab that opens, closes or moves can shift ours. */
export async function savePositions(): Promise<void> {
  if ((await ownedTabIds()).length > 0) await saveOwned(storedOwned);
}

export async function saveClaims(run: StoredClaims, tabs: BrowserTab[]): Promise<void> {
  const owned = run.claims.flatMap(([tabId, claim]): Owned[] => {
    const tab = tabs.find((one) => one.tabId === tabId);
    return tab && claim.ownerToken ? [{ tabId, place: placeOfTab(tab), claim }] : [];
  });
  await Promise.all([browser.storage.session.set({ run }), saveOwned(async () => owned)]);
}
