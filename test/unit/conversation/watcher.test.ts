import { expect, test } from 'vitest';
import { Watcher } from '../../../extension/content/conversation/watcher.js';

function start() {
  const heard = { userMessageId: 'user', conversationId: 'chat', delivered: true, status: 'streaming', partial: 'One' };
  const now = { heard, pageReads: 0, reports: [], question: undefined };
  const witnesses = {
    stream: { sent: () => [heard] },
    conversationId: () => 'chat',
    exchanges() {
      now.pageReads++;
      return [{ id: 'user', heard, shown: { hasFrame: () => false } }];
    },
    questions: { openIn: ({ shown }) => shown && now.question },
  };
  const link = {
    async call(_method, sighting) {
      now.reports.push(sighting);
      return { isSettled: false, needsWholeText: false };
    },
  };
  const host = { witnesses, link, documentId: 'document', nextSequence: () => now.reports.length + 1 };
  const watcher = new Watcher(host, { attemptId: 'attempt', userMessageId: 'user', conversationId: 'chat' });
  async function hear(change) {
    Object.assign(heard, change);
    watcher.feed();
    await new Promise(setImmediate);
  }
  return Object.assign(now, { watcher, hear });
}

test('a streaming answer is passed on without reading the page again, until it ends', async () => {
  const tab = start();
  for (const partial of ['One', 'One two', 'One two three']) await tab.hear({ partial });
  expect(tab.reports.map(({ partial }) => partial.text)).toEqual(['One', ' two', ' three']);
  expect(tab.pageReads).toBe(1);
  await tab.hear({ status: 'done', answer: { markdown: 'One two three' } });
  expect(tab.reports.at(-1).status).toBe('done');
  expect(tab.pageReads).toBeGreaterThan(1);
});

test('a question that only the page shows stays in the reports while the stream goes on', async () => {
  const tab = start();
  await tab.hear({});
  tab.question = 'approval';
  tab.watcher.check();
  await tab.hear({ partial: 'One two' });
  await tab.hear({ partial: 'One two three' });
  expect(tab.reports.map(({ pendingWork }) => pendingWork)).toEqual([undefined, 'approval', 'approval', 'approval']);
});
