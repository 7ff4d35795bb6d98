import type { Turn } from '../../../shared/wire/turn.js';
import type { BatchRow, Standing } from './options.js';
import type { CheckedRow } from './plan.js';
import type { Version } from './record.js';

/** One version of a row, as this run works on it. */
export interface Job {
  version: Version;
  /** Absent for a version that the input no longer has. */
  checked?: CheckedRow;
  standing: Standing;
  /** The key of the row that it follows. */
  afterKey?: string;
  row: BatchRow;
  /** This run queued its turn, and did not only join it. */
  isOurs?: boolean;
}

/** By key: the turns that the broker has for the record's versions, each at the end of its resends. */
export type KnownTurns = Map<string, Turn>;

export const jobFor = (version: Version, standing: Standing): Job => ({
  version,
  standing,
  row: { id: version.id, key: version.key, state: 'not_queued' },
});
