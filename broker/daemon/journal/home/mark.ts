// The mark is a small file beside the journal that names the journal's newest event. A journal that lacks that event
// is older than the home's, or another home's. The mark is written after the commit, so no crash can put it ahead.

import { closeSync, constants, fsyncSync, openSync, writeSync } from 'node:fs';
import type Sqlite from 'libsql';
import * as z from 'zod/mini';
import { readJson } from '../../../platform/files.js';

/** The time tells apart two journals that have both reached the cursor. */
const EventRef = z.object({ cursor: z.number(), at: z.string() });
export type EventRef = z.output<typeof EventRef>;

const Mark = z.object({
  /** Absent while the journal has no event. */
  newest: z.optional(EventRef),
  /** The newest event that journal.db holds without its `-wal`. */
  checkpointed: z.optional(EventRef),
});
export type Mark = z.output<typeof Mark>;

/** Every mark has this length, so that one write replaces it, also on a full disk. */
const MARK_BYTES = 200;

export const NEWEST_EVENT = "SELECT cursor, json_extract(event, '$.at') AS at FROM events ORDER BY cursor DESC LIMIT 1";

export function holdsEvent(sqlite: Sqlite.Database, { cursor, at }: EventRef): boolean {
  const sql = "SELECT 1 FROM events WHERE cursor = ? AND json_extract(event, '$.at') = ?";
  return sqlite.prepare(sql).all([cursor, at]).length > 0;
}

/** Nothing for a home that has no mark yet, or whose mark a power loss has spoilt. */
export function readMark(path: string): Mark | undefined {
  return Mark.safeParse(readJson(path)).data;
}

export function writeMark(path: string, mark: Mark, { sync = false } = {}): void {
  const file = openSync(path, constants.O_WRONLY | constants.O_CREAT, 0o600);
  try {
    writeSync(file, `${JSON.stringify(mark).padEnd(MARK_BYTES - 1)}\n`, 0);
    if (sync) fsyncSync(file);
  } finally {
    closeSync(file);
  }
}
