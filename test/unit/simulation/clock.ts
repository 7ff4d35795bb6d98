import { setImmediate as afterMicrotasks } from 'node:timers/promises';

const EPOCH = Date.UTC(2026, 0, 1);

/** Virtual time for everything in this process, so that hours of deadlines pass in milliseconds. */
export function installClock() {
  const undos = [];
  let timers = [];
  let awake = 0;
  const slept = { wall: 0, monotonic: 0 };

  /** Replaces properties of a global object until `uninstall`. */
  function replace(object, properties) {
    for (const [name, value] of Object.entries(properties)) {
      const own = Object.getOwnPropertyDescriptor(object, name);
      undos.push(() => (own ? Object.defineProperty(object, name, own) : delete object[name]));
      object[name] = value;
    }
  }

  replace(globalThis, {
    setTimeout(action, ms = 0) {
      const timer = { at: awake + Math.max(Math.ceil(ms), 1), action };
      timers.splice(timers.findLastIndex(({ at }) => at <= timer.at) + 1, 0, timer);
      return timer;
    },
    clearTimeout(timer) {
      timers = timers.filter((other) => other !== timer);
    },
  });
  replace(Date, { now: () => EPOCH + awake + slept.wall });
  replace(performance, { now: () => awake + slept.monotonic });

  return {
    replace,
    /**
     * The wall clock jumps, as when a laptop's lid is shut. The monotonic one `stands still` on Linux. On macOS and
     * Windows it `runs on`, so the timers that fell due meanwhile all fire late, on waking.
     */
    sleep(ms, monotonic = 'stands still') {
      slept.wall += ms;
      if (monotonic === 'stands still') return;
      slept.monotonic += ms;
      for (const timer of timers) timer.at = Math.max(timer.at - ms, awake);
    },
    /** `limitMs` counts only the time awake. */
    async runUntil(isDone, limitMs) {
      const end = awake + limitMs;
      for (await afterMicrotasks(); !isDone() && timers[0]?.at <= end; await afterMicrotasks()) {
        const timer = timers.shift();
        awake = timer.at;
        timer.action();
      }
    },
    uninstall() {
      while (undos.length > 0) undos.pop()();
    },
  };
}

export const pause = (ms) => new Promise((resolve) => setTimeout(resolve, ms));
export const never = new Promise(() => {});
