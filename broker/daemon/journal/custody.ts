import type { ErrorInfo } from '../../../shared/errors.js';

/** Whether the journal can be trusted to know every key that this home has sent. */
export interface Custody {
  /** Why nothing may be sent. It checks now, and is cheap. `TOPICS.queue` fires when a fault has cleared. */
  fault(): ErrorInfo | undefined;
}

/** A journal that belongs to no home has no file that could be lost. */
export const WITHOUT_HOME: Custody = { fault: () => undefined };
