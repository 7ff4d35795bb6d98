// A turn is one row of `search_turns`. One that is too long to index at a stroke is many rows of `search_pieces`.

import type { Base } from '../../base.js';
import { TOPICS } from '../../signals.js';
import type { Database } from '../database.js';
import { readBacklog, type Unindexed } from './backlog.js';
import { gramsOf, MAX_QUERY_LENGTH } from './grams.js';

/** A piece's row id is its turn's number times this, plus its own. */
export const PIECES_PER_TURN = 2 ** 16;
const PIECE_LENGTH = 32 * 1024;
const MERGE_PAGES = 64;
/** Changes that come together are indexed together. */
const DELAY_MS = 1000;
const AFTER_FAULT_MS = 60_000;

export function unindex(db: Database, seq: number): void {
  const first = seq * PIECES_PER_TURN;
  db.run('DELETE FROM search_turns WHERE rowid = CAST(? AS INTEGER)', seq);
  db.run('DELETE FROM search_pieces WHERE rowid >= ? AND rowid < ?', first, first + PIECES_PER_TURN);
}

function insert(db: Database, table: 'search_turns' | 'search_pieces', rowid: number, text: string): void {
  db.run(`INSERT INTO ${table} (rowid, grams) VALUES (CAST(? AS INTEGER), ?)`, rowid, gramsOf(text));
}

/** False once the turn's texts have changed since they were read. They may have been erased, and must not be indexed. */
function isCurrent(db: Database, { seq, changes }: Unindexed): boolean {
  return db.get('SELECT 1 FROM unindexed WHERE seq = ? AND changes = ?', seq, changes) !== undefined;
}

/** A turn that has changed again meanwhile stays in the backlog. */
function markIndexed(db: Database, { seq, changes }: Unindexed): void {
  db.run('DELETE FROM unindexed WHERE seq = ? AND changes = ?', seq, changes);
}

function* indexInPieces(db: Database, turn: Unindexed): Generator<void> {
  unindex(db, turn.seq);
  for (let piece = 0; piece * PIECE_LENGTH < turn.text.length; piece++) {
    if (!isCurrent(db, turn)) return;
    const text = turn.text.slice(piece * PIECE_LENGTH, (piece + 1) * PIECE_LENGTH + MAX_QUERY_LENGTH);
    yield insert(db, 'search_pieces', turn.seq * PIECES_PER_TURN + piece, text);
  }
  markIndexed(db, turn);
}

function indexWhole(db: Database, batch: Unindexed[]): void {
  const turns = batch.filter((turn) => isCurrent(db, turn));
  // FTS5 writes a segment whenever a row id falls, so the rows go in together and in order.
  db.transaction(() => {
    for (const turn of turns) unindex(db, turn.seq);
    for (const turn of turns) markIndexed(db, turn);
    for (const { seq, text } of turns) insert(db, 'search_turns', seq, text);
  });
}

/** A deleted row is only marked as such until its segment is merged. */
function* merge(db: Database, table: string): Generator<void> {
  const changes = (): number => db.get<{ total: number }>('SELECT total_changes() AS total')?.total ?? 0;
  for (;;) {
    const before = changes();
    db.run(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', ${MERGE_PAGES})`);
    if (changes() - before < 2) return;
    yield;
  }
}

/** Rewrites the index at a stroke, so that nothing of a deleted row is left in it. */
export function compactIndex(db: Database): void {
  for (const table of ['search_turns', 'search_pieces']) db.run(`INSERT INTO ${table} (${table}) VALUES ('optimize')`);
}

/** Empties the backlog in short steps. */
export function* indexBacklog(db: Database): Generator<void> {
  for (let page = readBacklog(db); page.length > 0; page = readBacklog(db)) {
    let batch: Unindexed[] = [];
    let length = 0;
    for (const turn of page.reverse()) {
      if (turn.text.length > PIECE_LENGTH) {
        yield* indexInPieces(db, turn);
        continue;
      }
      batch.push(turn);
      length += turn.text.length;
      if (length < PIECE_LENGTH) continue;
      yield indexWhole(db, batch);
      batch = [];
      length = 0;
    }
    if (batch.length > 0) yield indexWhole(db, batch);
    if (db.get('SELECT 1 FROM unindexed LIMIT 1')) continue;
    yield* merge(db, 'search_turns');
    yield* merge(db, 'search_pieces');
  }
}

export function keepIndexing({ journal, signals, log }: Pick<Base, 'journal' | 'signals' | 'log'>): void {
  let isDue = false;
  async function catchUp(): Promise<void> {
    try {
      for (const _ of indexBacklog(journal.db)) await signals.pause(1);
      isDue = false;
    } catch (error) {
      log.fault('indexing', error);
      signals.after(AFTER_FAULT_MS, catchUp);
    }
  }
  function catchUpSoon(): void {
    if (!isDue) signals.after(DELAY_MS, catchUp);
    isDue = true;
  }
  catchUpSoon();
  signals.on(TOPICS.queue, catchUpSoon);
}
