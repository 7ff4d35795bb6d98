import type { Signals } from './signals.js';

const TICK_MS = 1000;
const SHORTEST_SLEEP_MS = 5000;

export interface SleepWatch {
  hasSlept(): boolean;
  stop(): void;
}

/**
 * Tells whether the machine sleeps from now on. The monotonic clock stands still in sleep on Linux, but not on macOS or
 * Windows. A gap on the wall clock between two ticks shows on all three.
 */
export function watchForSleep(signals: Signals): SleepWatch {
  let lookedAt = Date.now();
  let wasAsleep = false;
  function hasSlept(): boolean {
    wasAsleep ||= Date.now() - lookedAt > TICK_MS + SHORTEST_SLEEP_MS;
    lookedAt = Date.now();
    return wasAsleep;
  }
  function tick(): void {
    if (!hasSlept()) cancel = signals.after(TICK_MS, tick);
  }
  let cancel = signals.after(TICK_MS, tick);
  return { hasSlept, stop: () => cancel() };
}
