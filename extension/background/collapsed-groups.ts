// tabtether makes no tab group: the browser would save each one, sync it to other devices, and offer no way to delete it.

const NO_GROUP = -1;

/** The browser freezes the tabs of a collapsed group, so ours leave one that the person has put them in. */
export function keepOutOfCollapsedGroups(ownedTabIds: () => Promise<number[]>): void {
  async function leave(): Promise<void> {
    const [groups, owned] = await Promise.all([chrome.tabGroups.query({ collapsed: true }), ownedTabIds()]);
    const tabs = await Promise.all(groups.map(({ id }) => chrome.tabs.query({ groupId: id })));
    const [first, ...others] = owned.filter((tabId) => tabs.flat().some(({ id }) => id === tabId));
    if (first !== undefined) await chrome.tabs.ungroup([first, ...others]);
  }
  // Leaving fails for a tab that has closed or is being dragged, and in older Firefox, which has no tab groups.
  const look = (): void => void leave().catch(() => {});
  chrome.tabGroups?.onUpdated?.addListener(({ collapsed }) => collapsed && look());
  chrome.tabs.onUpdated.addListener((_, { groupId = NO_GROUP }) => groupId !== NO_GROUP && look());
}
