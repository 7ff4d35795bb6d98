import type { Delivery } from './answers/delivery.js';

/** `save` and `extract` default to what this client's `ask` gave for the key. */
export interface WaitOptions extends Delivery {
  /** When it passes, the turn is given as it stands. The default is to wait for its end. */
  timeoutMs?: number;
  /** Ends the wait by throwing its reason. The turn goes on. */
  signal?: AbortSignal;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Gives the time left, so that a wait which reconnects does not start over. */
export function countdown(timeoutMs: number | undefined): () => number | undefined {
  if (timeoutMs === undefined || timeoutMs > LONGEST_TIMER_MS) return () => undefined;
  const deadline = Date.now() + timeoutMs;
  return () => Math.max(0, Math.ceil(deadline - Date.now()));
}
