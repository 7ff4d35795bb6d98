import type { BrowserTab } from './browser-tabs.js';

const TITLE = 'tabtether';

/** One at a time, or two tabs that open together would each make a group. */
let joining: Promise<unknown> = Promise.resolve();

/** Older Firefox has no tab groups. */
async function groupIds(windowId?: number): Promise<number[]> {
  return ((await chrome.tabGroups?.query({ title: TITLE, windowId })) ?? []).map(({ id }) => id);
}

export function joinGroup({ tabId, windowId }: BrowserTab): Promise<void> {
  const join = async (): Promise<void> => {
    if (!chrome.tabGroups) return;
    const [groupId] = await groupIds(windowId);
    const where = groupId === undefined ? { createProperties: { windowId } } : { groupId };
    const joined = await chrome.tabs.group({ tabIds: tabId, ...where });
    if (groupId === undefined) await chrome.tabGroups.update(joined, { title: TITLE, color: 'grey' });
  };
  const joined = joining.then(join, join);
  joining = joined;
  return joined;
}

export async function groupedTabIds(): Promise<Set<number | undefined>> {
  const groups = await Promise.all((await groupIds()).map((groupId) => chrome.tabs.query({ groupId })));
  return new Set(groups.flat().map(({ id }) => id));
}
