import type { TargetParts } from '../api/port/targets.js';
import type { ProgressStore } from '../follow/progress.js';
import type { Holds } from '../queue/holds.js';
import type { Pacing } from '../queue/pacing.js';
import type { Slots } from '../queue/slots.js';
import type { Sends } from '../sends/sends.js';

/** What the life of a turn is built from. */
export interface Parts extends TargetParts {
  pacing: Pacing;
  sends: Sends;
  holds: Holds;
  progressStore: ProgressStore;
  slots: Slots;
}
