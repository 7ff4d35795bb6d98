import type { ErrorInfo } from '../../../shared/errors.js';
import { TabtetherError } from '../../../shared/errors.js';

/** The journal's ties to its home: whether it can be trusted to know every key that the home has sent. */
export interface Custody {
  /** Why nothing may be sent. It checks now, and is cheap. `TOPICS.queue` fires when a fault has cleared. */
  fault(): ErrorInfo | undefined;
  /** The home's journal is gone, and an empty one stands in for it. */
  readonly isStandInEmpty: boolean;
  /** Moves every commit into journal.db and empties its `-wal`. */
  flush(): void;
  /** Makes what the journal knows now the home's journal, and ends the broker. Gives the folder for the old files. */
  renew(): string | undefined;
  /** The folder of the journals that `renew` has replaced, if there is one. */
  setAside(): string | undefined;
}

/** A journal that belongs to no home has no file that could be lost. */
export const WITHOUT_HOME: Custody = {
  fault: () => undefined,
  isStandInEmpty: false,
  flush() {},
  renew: () => undefined,
  setAside: () => undefined,
};

export function refuseInDoubt(custody: Custody): void {
  const fault = custody.fault();
  if (fault) throw TabtetherError.from(fault);
}
