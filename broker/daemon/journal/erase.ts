// Erasing has three steps: the rows in one commit, then the files, then what SQLite still holds in unused space.

import type { Base } from '../base.js';
import type { Journal } from './journal.js';
import type { TurnRecord } from './records.js';
import { compactIndex, unindex } from './search/indexer.js';

/** Set with the rows' deletion and cleared by `wipe`, so that a wipe which a crash has cut short is made up for. */
const WIPE_DUE = 'wipe due';

/** A draft is known by its print and the number of its files, so their names can go. */
function blankFileNames({ drafts }: Journal, turns: TurnRecord[]): void {
  const names = new Set(turns.flatMap(({ request }) => request.files.map(({ name }) => name)));
  if (names.size === 0) return;
  for (const [print, fileNames] of drafts.entries()) {
    const blanked = fileNames.map((name) => (names.has(name) ? '' : name));
    if (fileNames.some((name) => names.has(name))) drafts.set(print, blanked);
  }
}

function dropChores({ chores }: Journal, turns: TurnRecord[]): void {
  const keys = new Set<string | undefined>(turns.map(({ key }) => key));
  for (const [name, { key, kind }] of chores.entries()) if (keys.has(key) && kind !== 'archive') chores.delete(name);
}

/** An unsent turn that is erased for `age` can be asked again, so its record stays whole. */
export async function erase(
  { journal, files }: Pick<Base, 'journal' | 'files'>,
  chosen: TurnRecord[],
  reason: 'forgotten' | 'temporary' | 'age',
): Promise<void> {
  const { db, turns, texts, erasures, switches } = journal;
  const digests = chosen.flatMap((turn) => texts.filesOf(turn));
  db.transaction(() => {
    for (const turn of chosen) {
      const step = reason === 'forgotten' && erasures.get(turn.key) !== reason ? { type: reason } : undefined;
      if (reason !== 'age') erasures.set(turn.key, reason);
      texts.drop(turns.change(turn, { pruned: true }, step));
      unindex(db, turn.seq);
    }
    blankFileNames(journal, chosen);
    dropChores(journal, chosen);
    switches.set(WIPE_DUE, true);
  });
  for (const turn of chosen) await files.made.remove(turn);
  for (const digest of digests) if (!texts.isFileUsed(digest)) await files.remove(digest);
}

export const isWipeDue = ({ switches }: Journal): boolean => switches.get(WIPE_DUE) === true;

/**
 * SQLite zeroes what it deletes, but earlier versions of those pages lie in the `-wal`. `rewrite` also reaches the search
 * index's dead entries, scraps of rows that were moved between pages, and pages that older builds freed without zeroing.
 */
export function wipe({ db, custody, switches }: Journal, { rewrite }: { rewrite: boolean }): void {
  custody.flush();
  if (rewrite) {
    compactIndex(db);
    db.run('VACUUM');
    custody.flush();
  }
  switches.delete(WIPE_DUE);
}
