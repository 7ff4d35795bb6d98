import { afterEach, expect, test, vi } from 'vitest';
import { keepOutOfCollapsedGroups } from '../../../extension/background/collapsed-groups.js';
import { reclaim } from '../../../extension/background/reclaim.js';

const HOME = 'https://chatgpt.com/';
const CHAT = `${HOME}c/abc`;
const claim = { ownerToken: 'token', clients: [], openedFor: { namespace: 'chatgpt.bootstrap', bootstrapKey: 'k' } };

afterEach(() => {
  vi.unstubAllGlobals();
});

test.for([
  ['restored in its position', {}, { status: 'dormant' }, true],
  ['restored and loaded', {}, {}, true],
  ['left open by a reload of the extension', { place: HOME }, { tabId: 1, url: HOME, active: true }, true],
  ['restored from before its chat had an id', {}, { url: HOME, status: 'dormant' }, true],
  ['whose position was not stored', { index: undefined }, { status: 'dormant' }, false],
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
  ['fail', { query: () => Promise.reject(new Error('No.')) }],
])('where tab groups %s, a change of group is let pass', async ([, tabGroups]) => {
  const [addListener, ungroup] = [vi.fn(), vi.fn()];
  vi.stubGlobal('chrome', { tabGroups, tabs: { onUpdated: { addListener }, ungroup } });
  keepOutOfCollapsedGroups(async () => [1]);
  addListener.mock.calls[0][0](1, { groupId: 5 });
  // A rejection that nobody handles would fail the run by now.
  await new Promise(setImmediate);
  expect(ungroup).not.toHaveBeenCalled();
});
