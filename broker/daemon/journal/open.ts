import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import type Sqlite from 'libsql';
import { TabtetherError } from '../../../shared/errors.js';
import { openSqlite, type ReadMode } from '../../platform/sqlite.js';
import { APPLICATION_ID, FORMAT_VERSION, MIGRATIONS } from './schema.js';

/** A larger journal would take too long to read through. Damage in it is caught by the query that meets it. */
const MAX_CHECKED_BYTES = 16 * 1024 * 1024;
export const BUSY_TIMEOUT_MS = 1000;

export const walOf = (path: string): string => `${path}-wal`;

export const isDamage = (error: unknown): boolean =>
  /malformed|not a database|unsupported file/.test((error as Error).message);

function pragma(sqlite: Sqlite.Database, name: string): unknown {
  return Object.values(sqlite.prepare(`PRAGMA ${name}`).get([]) as object)[0];
}

export function migrate(sqlite: Sqlite.Database, from = pragma(sqlite, 'user_version') as number): void {
  if (from === FORMAT_VERSION) return;
  const stamp = `PRAGMA application_id = ${APPLICATION_ID}; PRAGMA user_version = ${FORMAT_VERSION};`;
  sqlite.exec(`BEGIN; ${MIGRATIONS.slice(from).join('')} ${stamp} COMMIT;`);
}

/** Made under another name first, so that an empty or half-made journal.db can only mean damage. */
function create(path: string): void {
  const draft = `${path}.new`;
  rmSync(draft, { force: true });
  const sqlite = openSqlite(draft);
  // A prepared statement would keep the file open past `close`, and Windows renames no open file.
  migrate(sqlite, 0);
  sqlite.close();
  renameSync(draft, path);
}

function faultOf(sqlite: Sqlite.Database, path: string): string | undefined {
  if (pragma(sqlite, 'application_id') !== APPLICATION_ID) return 'it is not a tabtether journal';
  const version = pragma(sqlite, 'user_version') as number;
  if (version > FORMAT_VERSION) {
    throw new TabtetherError('journal_newer', `${path} has format ${version}; this build knows ${FORMAT_VERSION}.`);
  }
  if (statSync(path).size > MAX_CHECKED_BYTES) return undefined;
  return pragma(sqlite, 'quick_check(1)') === 'ok' ? undefined : 'it fails its integrity check';
}

/** Checks a journal and lets `read` look at it. The connection is read-only, so a journal that is refused stays as it was. */
export function inspect<Value>(path: string, mode: ReadMode, read: (sqlite: Sqlite.Database) => Value): Value {
  const damaged = (fault: string) => new TabtetherError('journal_damaged', `${path} is damaged: ${fault}.`);
  const sqlite = openSqlite(path, { mode });
  try {
    const fault = faultOf(sqlite, path);
    if (fault) throw damaged(fault);
    return read(sqlite);
  } catch (error) {
    throw isDamage(error) && !(error instanceof TabtetherError) ? damaged((error as Error).message) : error;
  } finally {
    sqlite.close();
  }
}

/** Opens a journal that has passed `inspect`, or makes a new one. */
export function openJournalFile(path: string): Sqlite.Database {
  if (!existsSync(path)) create(path);
  const sqlite = openSqlite(path);
  // Without these, a sync on macOS does not reach the disk. Other systems ignore them.
  sqlite.exec('PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON;');
  sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = ON;');
  sqlite.exec(`PRAGMA journal_size_limit = 8388608; PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS};`);
  migrate(sqlite);
  return sqlite;
}
