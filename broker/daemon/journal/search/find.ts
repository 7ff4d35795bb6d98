import { setImmediate } from 'node:timers/promises';
import type { Database } from '../database.js';
import { conditionOf, IS_TEMPORARY, type TurnFilter } from '../turn-filter.js';
import { readBacklog } from './backlog.js';
import { fold, phraseOf } from './grams.js';
import { PIECES_PER_TURN } from './indexer.js';

/**
 * Older builds have indexed temporary chats, and left pruned texts in the index while their turn was in the backlog.
 * Any other turn's texts have only grown since they were indexed.
 */
const IS_CURRENT = `NOT ${IS_TEMPORARY} AND (NOT EXISTS (SELECT 1 FROM unindexed WHERE seq = turns.seq)
  OR EXISTS (SELECT 1 FROM texts WHERE seq = turns.seq AND kind = 'prompt'))`;

function findIndexed(db: Database, words: string[], filter: TurnFilter, limit: number): number[] {
  const { where, values } = conditionOf(filter);
  const phrases = words.map(phraseOf);
  const whole = db.all<{ seq: number }>(
    `SELECT seq FROM search_turns CROSS JOIN turns ON seq = search_turns.rowid
     WHERE search_turns MATCH ? AND search_turns.rowid < CAST(? AS INTEGER) AND ${where} AND ${IS_CURRENT}
     ORDER BY search_turns.rowid DESC LIMIT ?`,
    phrases.join(' '),
    filter.beforeSeq ?? Number.MAX_SAFE_INTEGER,
    ...values,
    limit,
  );
  // Each word may be in another piece.
  const inPieces = db.all<{ seq: number }>(
    `SELECT seq FROM turns WHERE seq IN (
       SELECT search_pieces.rowid / ${PIECES_PER_TURN} FROM json_each(?) AS phrase CROSS JOIN search_pieces
       WHERE search_pieces MATCH phrase.value GROUP BY 1 HAVING count(DISTINCT phrase.key) = ?
     ) AND ${where} AND ${IS_CURRENT} ORDER BY seq DESC LIMIT ?`,
    JSON.stringify(phrases),
    phrases.length,
    ...values,
    limit,
  );
  return [...whole, ...inPieces].map(({ seq }) => seq);
}

/** The numbers of the newest turns that hold every word. What is not yet indexed is read, so nothing is missed. */
export async function findTurns(db: Database, words: string[], filter: TurnFilter, limit: number): Promise<number[]> {
  const found: number[] = [];
  for (let { beforeSeq } = filter; found.length < limit; await setImmediate()) {
    const page = readBacklog(db, { ...filter, beforeSeq });
    if (page.length === 0) break;
    for (const { seq, text } of page) {
      const folded = fold(text);
      if (words.every((word) => folded.includes(word))) found.push(seq);
      beforeSeq = seq;
    }
  }
  // Last, since a turn may have left the backlog meanwhile.
  found.push(...findIndexed(db, words, filter, limit));
  return [...new Set(found)].sort((one, other) => other - one).slice(0, limit);
}
