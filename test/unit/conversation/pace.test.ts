import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { Pace } from '../../../extension/content/conversation/pace.js';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function start(given) {
  const now = { reads: 0, feeds: 0, ...given };
  const pace = new Pace({
    page: {
      url: () => 'https://chatgpt.com/',
      isParsing: () => false,
      onChange(listener) {
        now.mutate = () => now.isSkipping || listener();
        return { skipMutations: () => (now.isSkipping = true), resume: () => (now.isSkipping = false) };
      },
    },
    stream: {
      isPresent: () => true,
      sent: () => [{ status: now.status }],
      onChange: (listener) => (now.hear = listener),
    },
    isVisible: () => !!now.isVisible,
    isWatching: () => !!now.isWatching,
    isDrawn: () => !!now.isDrawn,
    awaitsStream: () => !!now.isJustPressed,
    isGenerating: () => false,
    isSettled: () => true,
    read: () => now.reads++,
    feed: () => now.feeds++,
  });
  return Object.assign(now, { pace });
}

test.for([
  ['a hidden tab', {}, [100, 100]],
  ['a watched turn that only the page shows', { isVisible: true, isWatching: true }, [100, 100]],
  ['a drawn tab between the press and the reply', { isDrawn: true, isWatching: true, isJustPressed: true }, [0, 1]],
  ["a person's tab", { isVisible: true }, [0, 1]],
  ['a tab whose answer streams', { status: 'streaming', isWatching: true }, [0, 1]],
])('a hundred mutations of %s', ([, given, reads]) => {
  const tab = start(given);
  for (let count = 0; count < 100; count++) tab.mutate();
  const atOnce = tab.reads;
  vi.runAllTimers();
  expect([atOnce, tab.reads]).toEqual(reads);
});

test('mutations are not observed while a read is due, and are again after it', () => {
  const tab = start({ isVisible: true });
  for (const reads of [1, 2]) {
    tab.mutate();
    expect(tab.isSkipping).toBe(true);
    vi.runAllTimers();
    expect([tab.reads, tab.isSkipping]).toEqual([reads, false]);
  }
});

test("a stream's text is passed on, and its end is read, without a timer", () => {
  const tab = start({ status: 'streaming', isWatching: true });
  tab.hear();
  expect([tab.feeds, tab.reads]).toEqual([1, 0]);
  tab.status = 'done';
  tab.hear();
  expect([tab.reads, vi.getTimerCount()]).toEqual([1, 0]);
});

test('a command finds the page read, and hears of every change', async () => {
  const tab = start({ status: 'streaming' });
  tab.mutate();
  await tab.pace.during(async () => {
    expect(tab.reads).toBe(1);
    tab.mutate();
    expect(tab.reads).toBe(2);
  });
});
