import { expect, test } from 'vitest';
import { digestOfAsk } from '../../broker/daemon/api/digest.js';
import { OPTION_ROWS } from '../../shared/wire/ask-options.js';

const newChatAt = (projectUrl) => ({ namespace: 'chatgpt.bootstrap', bootstrapKey: 'any', projectUrl });
const PLACES = {
  home: newChatAt('https://chatgpt.com/'),
  project: newChatAt(`https://chatgpt.com/g/g-p-${'0a'.repeat(16)}-notes/project`),
  conversation: { namespace: 'chatgpt.conversation', conversationId: 'c1', canonicalUrl: 'https://chatgpt.com/c/c1' },
};
const SWITCHED_OFF = { work: false, manual: false, temporary: false, archive: false, marker: true };
const LEFT_OUT = { key: 'k', draft: 'fail', priority: 3, sendByMs: 9, resendRefused: true, fetchFiles: false };
const EVERY_OPTION = {
  account: 'work',
  after: 'earlier',
  app: 'Drive',
  archive: true,
  effort: 'Pro',
  ifLastMessage: 'm1',
  manual: true,
  marker: false,
  model: '6',
  temporary: true,
  title: 'Notes',
  tool: 'search',
  work: true,
};

// Journals hold these digests, which the released 0.2.0 gave. If one changes, a user's repeat becomes a `key_conflict`.
test.for([
  ['home', {}, [], 'kkhxZKUgBPBksElqDo_RWwhs1pCO7qrg4_6vSYq-tdA'],
  ['home', { ...SWITCHED_OFF, ...LEFT_OUT }, [], 'kkhxZKUgBPBksElqDo_RWwhs1pCO7qrg4_6vSYq-tdA'],
  ['project', {}, [{ name: 'a.txt', digest: 'ab12', size: 1 }], 'qDVLtCwgTdzEb86afvhkzLfNoZozUsmIzD-CEGwsNvU'],
  ['nowhere', { after: 'plain' }, [], 'oydVGywW-zrHoSAh34WzglqDvNbPLegzAI9vhesQNvE'],
  ['conversation', EVERY_OPTION, [], 'YBs7T0Qi6wZO947BtVs6pRYMa0pL-HKdtQoWZiKT24s'],
])('the digest of a request to %s with %j is the one that is stored', ([place, options, files, digest]) => {
  expect(digestOfAsk('Grüße\n', options, PLACES[place], files)).toBe(digest);
});

test('each option has its own place in the digest, and only one that the broker gets has any', () => {
  const placed = OPTION_ROWS.map(([, row]) => row).filter(({ digest }) => typeof digest === 'number');
  expect(new Set(placed.map(({ digest }) => digest)).size).toBe(placed.length);
  expect(placed.filter(({ readBy }) => readBy === 'client')).toEqual([]);
});
