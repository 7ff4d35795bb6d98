import { DRAW_CONTROL, isOwnTab } from '../draw-events.js';

/** Half of a gesture's deadline, so that a gesture which fails for lack of frames has a whole stalled span in it. */
const SPAN_MS = 500;
/** A page can be told that it is visible and still get only a frame or two in a second. */
const FRAMES_PER_SPAN = 3;
/** Later than a hidden tab's slow timers make it: the tab was frozen in between. */
const LATE_SPAN_MS = 1200;
/** One stalled span may be just a long task of the page's own. */
const SPANS_BEFORE_ALARM = 2;

/** A hidden tab gets no frames, and ChatGPT's page waits for them. This tells whether it is getting any. */
export interface Frames {
  /** The person may be looking at the tab. One of ours says that it is visible while it is drawn, so it never counts. */
  isInView(): boolean;
  /** Its timers then run at their usual speed. */
  isDrawn(): boolean;
  /** Counts stalls, and calls back while they go on. Returns the way to stop. */
  watch(onStalled: () => void): () => void;
  /** How many of the watched spans had too few frames. */
  stalls(): number;
  /** True as soon as the page is being drawn, and false if it is not within the time. */
  awaitDrawn(ms: number): Promise<boolean>;
  /** From the worker, where the drawing script stands in for the browser: one frame, or the end of them. */
  supply(isOn: boolean): void;
}

export function createFrames(): Frames {
  const waiters = new Set<() => void>();
  let hasHadFrame = false;
  let isSupplied = false;
  let stalls = 0;

  /** The browser's frames and the script's both count. */
  const awaitFrames = (count: number, ms: number): Promise<boolean> =>
    new Promise((resolve) => {
      let left = count;
      const end = (isDrawn: boolean): void => {
        waiters.delete(onFrame);
        clearTimeout(timer);
        resolve(isDrawn);
      };
      const onFrame = (): void => {
        if (--left === 0) end(true);
      };
      const timer = setTimeout(() => end(false), ms);
      waiters.add(onFrame);
      requestAnimationFrame(function note() {
        hasHadFrame = true;
        // Firefox gives a hidden tab a frame now and then, which is not enough.
        if (!document.hidden) onFrame();
        if (waiters.has(onFrame)) requestAnimationFrame(note);
      });
    });

  return {
    isInView: () => !document.hidden && !isOwnTab(),
    isDrawn: () => !document.hidden,
    watch(onStalled) {
      let inARow = 0;
      let isWatching = true;
      let checkedAt = performance.now();
      const check = async (): Promise<void> => {
        if (performance.now() - checkedAt > LATE_SPAN_MS) stalls++;
        checkedAt = performance.now();
        inARow = (await awaitFrames(FRAMES_PER_SPAN, SPAN_MS)) ? 0 : inARow + 1;
        if (!isWatching || inARow === 0) return;
        stalls++;
        if (inARow >= SPANS_BEFORE_ALARM) onStalled();
      };
      void check();
      const timer = setInterval(check, SPAN_MS);
      return () => {
        isWatching = false;
        clearInterval(timer);
      };
    },
    stalls: () => stalls,
    awaitDrawn: async (ms) => isSupplied || (hasHadFrame && !document.hidden) || awaitFrames(1, ms),
    supply(isOn) {
      const event = new CustomEvent(DRAW_CONTROL, { detail: isOn ? 'frame' : 'off', cancelable: true });
      isSupplied = !window.dispatchEvent(event) && isOn;
      if (isSupplied) for (const waiter of [...waiters]) waiter();
    },
  };
}
