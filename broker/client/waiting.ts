export interface WaitOptions {
  /** When it passes, the turn is given as it stands. The default is to wait for its end. */
  timeoutMs?: number;
  /** Ends the wait by throwing its reason. The turn goes on. */
  signal?: AbortSignal;
  /** A folder for the answer's images and files. The default is the one that this client's `ask` named. */
  save?: string;
}

const LONGEST_TIMER_MS = 2 ** 31 - 1;

/** Gives the time left, so that a wait which reconnects does not start over. */
export function countdown(timeoutMs: number | undefined): () => number | undefined {
  if (timeoutMs === undefined || timeoutMs > LONGEST_TIMER_MS) return () => undefined;
  const deadline = Date.now() + timeoutMs;
  return () => Math.max(0, Math.ceil(deadline - Date.now()));
}
