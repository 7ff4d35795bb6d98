import { setImmediate as afterMicrotasks } from 'node:timers/promises';

const EPOCH = Date.UTC(2026, 0, 1);

/** Virtual time for everything in this process, so that hours of deadlines pass in milliseconds. */
export function installClock() {
  const real = { setTimeout, clearTimeout, dateNow: Date.now, now: performance.now };
  let timers = [];
  let now = 0;
  let slept = 0;

  globalThis.setTimeout = (action, ms = 0) => {
    const timer = { at: now + Math.max(Math.ceil(ms), 1), action };
    timers.splice(timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
    return timer;
  };
  globalThis.clearTimeout = (timer) => {
    timers = timers.filter((other) => other !== timer);
  };
  Date.now = () => EPOCH + now + slept;
  performance.now = () => now;

  return {
    /** The wall clock jumps and the monotonic one does not, as when a laptop's lid is shut. */
    sleep(ms) {
      slept += ms;
    },
    async runUntil(isDone, limitMs) {
      const end = now + limitMs;
      for (await afterMicrotasks(); !isDone() && timers[0]?.at <= end; await afterMicrotasks()) {
        const timer = timers.shift();
        now = timer.at;
        timer.action();
      }
    },
    uninstall() {
      Object.assign(globalThis, { setTimeout: real.setTimeout, clearTimeout: real.clearTimeout });
      Date.now = real.dateNow;
      performance.now = real.now;
    },
  };
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const never = new Promise(() => {});
