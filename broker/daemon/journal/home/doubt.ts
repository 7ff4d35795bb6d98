// Judges the journal's files at the broker's start, and changes none of them.

import { existsSync, readFileSync, statSync } from 'node:fs';
import type { Home } from '../../../home.js';
import { openSqlite } from '../../../platform/sqlite.js';
import { inspect, isDamage, walOf } from '../open.js';
import { type EventRef, holdsEvent, type Mark } from './mark.js';

export interface Doubt {
  message: string;
  /** The files that can still be read together: journal.db and its `-wal`, journal.db alone, or none. */
  readable: string[];
}

export const GONE = "The home's journal.db is gone, so the keys that were sent are not known.";
const ORPHAN = 'journal.db is gone, and its journal.db-wal is left. The keys that were sent are not known.';
const BEHIND =
  "journal.db lacks the home's latest turns: it is an older copy or another home's, or its -wal is damaged.";

/** For a home without a mark. A broker writes these lines only once it has opened a journal. */
function hasLoggedAStart({ log }: Home): boolean {
  return [log, `${log}.1`].some((path) => existsSync(path) && readFileSync(path, 'utf8').includes('"what":"started"'));
}

/** SQLite cannot tell that a `-wal` belongs to a later copy of its database, and would mix the pages of the two. */
function isOlderThanItsWal(path: string, checkpointed: EventRef): boolean {
  const sqlite = openSqlite(path, { mode: 'withoutWal' });
  try {
    return !holdsEvent(sqlite, checkpointed);
  } catch (error) {
    // A crash in mid-checkpoint leaves a file that is whole only with its `-wal`. `inspect` judges the two together.
    if (isDamage(error) || /no such table/.test((error as Error).message)) return false;
    throw error;
  } finally {
    sqlite.close();
  }
}

/** Why the journal may lack keys that this home has sent. It throws for one that is damaged or too new. */
export function doubtAbout(home: Home, mark: Mark | undefined): Doubt | undefined {
  const { journal } = home;
  const hasWal = Boolean(statSync(walOf(journal), { throwIfNoEntry: false })?.size);
  if (!existsSync(journal)) {
    if (hasWal) return { message: ORPHAN, readable: [] };
    return (mark ? mark.newest : hasLoggedAStart(home)) ? { message: GONE, readable: [] } : undefined;
  }
  if (hasWal && mark?.checkpointed && isOlderThanItsWal(journal, mark.checkpointed)) {
    inspect(journal, 'withoutWal', () => undefined);
    return { message: BEHIND, readable: [journal] };
  }
  const isWhole = inspect(journal, 'readOnly', (sqlite) => !mark?.newest || holdsEvent(sqlite, mark.newest));
  return isWhole ? undefined : { message: BEHIND, readable: hasWal ? [journal, walOf(journal)] : [journal] };
}
