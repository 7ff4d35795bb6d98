// tabtether makes no tab group: the browser would save each one, sync it to other devices, and offer no way to delete it.

/** The title of the group that older versions kept their tabs in. */
const OLD_TITLE = 'tabtether';
const NO_GROUP = -1;
const ANSWER_LIMIT_MS = 1000;

/** Older Firefox has no tab groups, and in Arc a query never settles. */
async function idsOfTabsIn(which: { title?: string; collapsed?: boolean }): Promise<number[]> {
  const query = async (): Promise<number[]> => {
    const groups = (await chrome.tabGroups?.query(which)) ?? [];
    const tabs = await Promise.all(groups.map(({ id }) => chrome.tabs.query({ groupId: id })));
    return tabs.flat().flatMap(({ id }) => id ?? []);
  };
  const late = new Promise<number[]>((resolve) => setTimeout(resolve, ANSWER_LIMIT_MS, []));
  return Promise.race([query().catch(() => []), late]);
}

export const tabsInOldGroup = (): Promise<number[]> => idsOfTabsIn({ title: OLD_TITLE });

/** A group that loses its last tab is deleted, with its saved copy. */
export function ungroup([first, ...others]: number[]): void {
  // It fails for a tab that has closed, or is being dragged.
  if (first !== undefined) chrome.tabs.ungroup([first, ...others]).catch(() => {});
}

/** The browser freezes the tabs of a collapsed group, so ours leave one that the person has put them in. */
export function keepOutOfCollapsedGroups(ownedTabIds: () => Promise<number[]>): void {
  const look = async (): Promise<void> => {
    const [collapsed, owned] = await Promise.all([idsOfTabsIn({ collapsed: true }), ownedTabIds()]);
    ungroup(collapsed.filter((tabId) => owned.includes(tabId)));
  };
  chrome.tabGroups?.onUpdated?.addListener(({ collapsed }) => void (collapsed && look()));
  chrome.tabs.onUpdated.addListener((_, { groupId = NO_GROUP }) => void (groupId !== NO_GROUP && look()));
}
