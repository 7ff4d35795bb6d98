import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { detachDebugger } from '../../extension/background/draw-by-debugger.js';
import { TabDrawing } from '../../extension/background/drawing.js';
import { createFrames } from '../../extension/content/frames.js';

vi.mock('../../extension/background/draw-by-debugger.js', () => ({
  attachDebugger: async () => true,
  detachDebugger: vi.fn(),
  onDebuggerLost() {},
}));

beforeEach(() => vi.useFakeTimers());
afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
  vi.unstubAllGlobals();
});

function watchPage(frameMs) {
  vi.stubGlobal('document', { hidden: false });
  vi.stubGlobal('requestAnimationFrame', (callback) => setTimeout(callback, frameMs));
  const [frames, onStalled] = [createFrames(), vi.fn()];
  frames.watch(onStalled);
  return { frames, onStalled };
}

test('a page that is called visible and gets one frame a second is stalled', async () => {
  const { frames, onStalled } = watchPage(1000);
  await vi.advanceTimersByTimeAsync(1000);
  expect([frames.stalls(), onStalled.mock.calls.length]).toEqual([2, 1]);
});

test('a freeze is a stall, though frames come before it and after', async () => {
  const { frames, onStalled } = watchPage(16);
  await vi.advanceTimersByTimeAsync(2100);
  expect(frames.stalls()).toBe(0);
  const now = performance.now.bind(performance);
  vi.spyOn(performance, 'now').mockImplementation(() => now() + 2000);
  await vi.advanceTimersByTimeAsync(2000);
  expect([frames.stalls(), onStalled.mock.calls.length]).toEqual([1, 0]);
});

test('of many tabs whose work is done, only the last few stay drawn for a while', async () => {
  const drawing = new TabDrawing();
  const released = () => detachDebugger.mock.calls.flat();
  drawing.draw(new Map([1, 2, 3, 4, 5, 6].map((tabId) => [tabId, {}])));
  expect(released()).toEqual([]);
  drawing.draw(new Map());
  expect(released()).toEqual([1, 2]);
  await vi.runAllTimersAsync();
  expect(released()).toEqual([1, 2, 3, 4, 5, 6]);
});
