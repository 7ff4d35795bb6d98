import { DRAW_CONTROL, isOwnTab } from '../draw-events.js';

/** A hidden tab gets no frames, and ChatGPT's page waits for them. This tells whether it is getting any. */
export interface Frames {
  /** The person may be looking at the tab. One of ours says that it is visible while it is drawn, so it never counts. */
  isInView(): boolean;
  /** Its timers then run at their usual speed. */
  isDrawn(): boolean;
  /** Calls back after each span of this length in which the browser did not draw. Returns the way to stop. */
  onStall(ms: number, listener: () => void): () => void;
  /** True as soon as the page is being drawn, and false if it is not within the time. */
  awaitDrawn(ms: number): Promise<boolean>;
  /** From the worker, where the drawing script stands in for the browser: one frame, or the end of them. */
  supply(isOn: boolean): void;
}

export function createFrames(): Frames {
  const waiters = new Set<() => void>();
  let hasHadFrame = false;
  let isSupplied = false;
  const wake = (): void => {
    for (const waiter of [...waiters]) waiter();
  };
  return {
    isInView: () => !document.hidden && !isOwnTab(),
    isDrawn: () => !document.hidden,
    onStall(ms, listener) {
      // A page can be told that it is visible and still get no frame, so a frame is asked for in each span.
      let isWaiting = false;
      const ask = (): void => {
        isWaiting = true;
        requestAnimationFrame(() => {
          isWaiting = false;
        });
      };
      ask();
      const timer = setInterval(() => {
        if (isWaiting || document.hidden) listener();
        if (!isWaiting) ask();
      }, ms);
      return () => clearInterval(timer);
    },
    awaitDrawn(ms) {
      if (isSupplied || (hasHadFrame && !document.hidden)) return Promise.resolve(true);
      return new Promise((resolve) => {
        const end = (isDrawn: boolean): void => {
          waiters.delete(onFrame);
          clearTimeout(timer);
          resolve(isDrawn);
        };
        const onFrame = (): void => end(true);
        const timer = setTimeout(() => end(false), ms);
        waiters.add(onFrame);
        // Firefox gives a hidden tab a frame now and then, which is not enough.
        requestAnimationFrame(function note() {
          hasHadFrame = true;
          if (!document.hidden) wake();
          else if (waiters.has(onFrame)) requestAnimationFrame(note);
        });
      });
    },
    supply(isOn) {
      const event = new CustomEvent(DRAW_CONTROL, { detail: isOn ? 'frame' : 'off', cancelable: true });
      isSupplied = !window.dispatchEvent(event) && isOn;
      if (isSupplied) wake();
    },
  };
}
