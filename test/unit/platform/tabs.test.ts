import { afterEach, expect, test, vi } from 'vitest';
import { reclaim } from '../../../extension/background/reclaim.js';
import { keepOutOfCollapsedGroups, tabsInOldGroup } from '../../../extension/background/tab-group.js';

const HOME = 'https://chatgpt.com/';
const CHAT = `${HOME}c/abc`;
const claim = { ownerToken: 'token', clients: [], openedFor: { namespace: 'chatgpt.bootstrap', bootstrapKey: 'k' } };

afterEach(() => {
  vi.unstubAllGlobals();
  vi.useRealTimers();
});

test.for([
  ['restored in its position', {}, { status: 'dormant' }, true],
  ['restored and loaded', {}, {}, true],
  ['left open by a reload of the extension', { place: HOME }, { tabId: 1, url: HOME, active: true }, true],
  ['restored from before its chat had an id', {}, { url: HOME, status: 'dormant' }, true],
  ["in an older version's group", { index: undefined }, { isInOldGroup: true }, true],
  ["outside an older version's group", { index: undefined }, { status: 'dormant' }, false],
  ['in another position', {}, { index: 2, status: 'dormant' }, false],
  ['with another conversation', {}, { url: `${HOME}c/other`, status: 'dormant' }, false],
  ['that the person has just opened', {}, { active: true }, false],
  ['that is a start page', { place: HOME }, { url: HOME }, false],
])('a tab %s', ([, saved, found, isOurs]) => {
  const tab = { tabId: 70, index: 3, url: CHAT, status: 'loaded', active: false, ...found };
  const claims = reclaim([tab], [{ tabId: 1, index: 3, place: 'abc', claim, ...saved }]);
  expect(claims.map(([, { ownerToken }]) => ownerToken)).toEqual(isOurs ? ['token'] : []);
});

test.for([
  ['are missing', undefined],
  ['never answer', { query: () => new Promise(() => {}) }],
  ['fail', { query: () => Promise.reject(new Error('No.')) }],
])('tab groups that %s hold nothing up', async ([, tabGroups]) => {
  vi.useFakeTimers();
  vi.stubGlobal('chrome', { tabGroups, tabs: { onUpdated: { addListener() {} } } });
  keepOutOfCollapsedGroups(async () => []);
  const tabs = tabsInOldGroup();
  await vi.advanceTimersByTimeAsync(1000);
  expect(await tabs).toEqual([]);
});
