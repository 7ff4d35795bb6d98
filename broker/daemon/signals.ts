/** A timer that fires this late has slept with the machine. */
const OVERSLEPT_MS = 2000;
const GRACE_MS = 15_000;
const LONGEST_TIMER_MS = 2 ** 31 - 1;

export const TOPICS = {
  providers: 'providers',
  config: 'config',
  /** Any commit of a turn, and anything else that may let a queued one go. */
  queue: 'queue',
  events: 'events',
  /** A commit of this turn. */
  turn: (key: string) => `turn ${key}`,
  /** News of this turn that is not journaled: text, activity, what it waits for. */
  news: (key: string) => `news ${key}`,
};

export const topicsOf = (key: string): string[] => [TOPICS.turn(key), TOPICS.news(key)];

export interface Patience {
  /** A deadline of the broker's own. It gets a grace period after sleep. */
  deadlineMs?: number;
  /** A client's limit, kept to the letter. */
  timeoutMs?: number;
  signal?: AbortSignal;
}

/** Everything in the broker that waits, waits here, so that closing this stops all work at once. */
export class Signals {
  private readonly listeners = new Map<string, Set<() => void>>();
  private readonly timers = new Set<NodeJS.Timeout>();
  private isClosed = false;

  on(topic: string, listener: () => void): () => void {
    const listeners = this.listeners.get(topic) ?? new Set();
    this.listeners.set(topic, listeners.add(listener));
    return () => {
      if (listeners.delete(listener) && listeners.size === 0) this.listeners.delete(topic);
    };
  }

  fire(topic: string): void {
    if (this.isClosed) return;
    for (const listener of [...(this.listeners.get(topic) ?? [])]) listener();
  }

  /** Returns the way to cancel. */
  after(ms: number, action: () => void): () => void {
    if (this.isClosed) return () => {};
    const fire = (): void => {
      this.timers.delete(timer);
      action();
    };
    const timer = setTimeout(fire, Math.min(Math.max(ms, 0), LONGEST_TIMER_MS));
    this.timers.add(timer);
    return () => {
      clearTimeout(timer);
      this.timers.delete(timer);
    };
  }

  /** Like `after`, but time that the machine slept through is not held against anyone. */
  deadline(ms: number, action: () => void): () => void {
    const dueAt = Date.now() + ms;
    let cancel = this.after(ms, () => {
      if (Date.now() - dueAt < OVERSLEPT_MS) action();
      else cancel = this.after(Math.min(ms, GRACE_MS), action);
    });
    return () => cancel();
  }

  pause(ms: number): Promise<void> {
    return new Promise((resolve) => this.after(ms, resolve));
  }

  /** True once the condition holds; false when patience ends first. It is tried whenever a topic fires. */
  until(topics: string[], condition: () => unknown, patience: Patience = {}): Promise<boolean> {
    if (condition()) return Promise.resolve(true);
    const { deadlineMs, timeoutMs, signal } = patience;
    if (timeoutMs === 0 || signal?.aborted) return Promise.resolve(false);
    return new Promise((resolve, reject) => {
      const release = (): void => {
        for (const undo of undos) undo();
        signal?.removeEventListener('abort', giveUp);
      };
      const giveUp = (): void => {
        release();
        resolve(false);
      };
      const check = (): void => {
        try {
          if (!condition()) return;
          resolve(true);
        } catch (error) {
          reject(error);
        }
        release();
      };
      const undos = topics.map((topic) => this.on(topic, check));
      if (deadlineMs !== undefined) undos.push(this.deadline(deadlineMs, giveUp));
      if (timeoutMs !== undefined) undos.push(this.after(timeoutMs, giveUp));
      signal?.addEventListener('abort', giveUp);
    });
  }

  close(): void {
    this.isClosed = true;
    for (const timer of this.timers) clearTimeout(timer);
  }
}
