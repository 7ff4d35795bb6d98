import type { Pacing } from '../sends/pacing.js';
import type { Sends } from '../sends/sends.js';
import type { TargetParts } from '../targets/port.js';
import type { Holds } from './holds.js';
import type { Traffic } from './traffic.js';
import type { Trails } from './trail.js';

/** What the life of a turn is built from. */
export interface Parts extends TargetParts {
  pacing: Pacing;
  sends: Sends;
  holds: Holds;
  trails: Trails;
  traffic: Traffic;
}
