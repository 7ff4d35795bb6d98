import { setTimeout as delay } from 'node:timers/promises';
import type { GateName, Settings } from '../settings.js';

export function deferred<T = void>(): { promise: Promise<T>; resolve(value: T): void } {
  let resolve: (value: T) => void = () => undefined;
  const promise = new Promise<T>((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}

export interface Gate {
  /** Resolves when something first waits at the gate. */
  reached: Promise<void>;
  release(): void;
}

export class Gates {
  readonly #held = new Map<GateName, { gate: Gate; arrive(): void; opened: Promise<void> }>();

  hold(name: GateName): Gate {
    const existing = this.#held.get(name);
    if (existing) return existing.gate;
    const reached = deferred();
    const opened = deferred();
    const gate = {
      reached: reached.promise,
      release: () => {
        if (this.#held.get(name)?.gate === gate) this.#held.delete(name);
        opened.resolve();
      },
    };
    this.#held.set(name, { gate, arrive: reached.resolve, opened: opened.promise });
    return gate;
  }

  /** The gates that are worth a page's while to ask about. */
  active(settings: Settings): GateName[] {
    return [...this.#held.keys(), ...(Object.keys(settings.delays) as GateName[])];
  }

  async pass(name: GateName, settings: Settings): Promise<void> {
    const held = this.#held.get(name);
    held?.arrive();
    await held?.opened;
    if (settings.delays[name]) await delay(settings.delays[name], undefined, { ref: false });
  }

  releaseAll(): void {
    for (const { gate } of [...this.#held.values()]) gate.release();
  }
}
