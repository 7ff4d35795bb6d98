import { existsSync, renameSync, rmSync, statSync } from 'node:fs';
import type Sqlite from 'libsql';
import { TabtetherError } from '../../../shared/errors.js';
import { openSqlite } from '../../platform/sqlite.js';
import { APPLICATION_ID, FORMAT_VERSION, MIGRATIONS } from './schema.js';

/** A larger journal would take too long to read through. Damage in it is caught by the query that meets it. */
const MAX_CHECKED_BYTES = 16 * 1024 * 1024;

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
  for (const stale of [draft, `${path}-wal`, `${path}-shm`]) rmSync(stale, { force: true });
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

/** Through a read-only connection, so that a journal which is refused stays as it was. */
function inspect(path: string): void {
  let fault: string | undefined;
  const sqlite = openSqlite(path, { readOnly: true });
  try {
    fault = faultOf(sqlite, path);
  } catch (error) {
    if (!/malformed|not a database|unsupported file/.test((error as Error).message)) throw error;
    fault = (error as Error).message;
  } finally {
    sqlite.close();
  }
  if (fault) throw new TabtetherError('journal_damaged', `${path} is damaged: ${fault}.`);
}

export function openJournalFile(path: string): Sqlite.Database {
  try {
    if (existsSync(path)) inspect(path);
    else create(path);
    const sqlite = openSqlite(path);
    // Without these, a sync on macOS does not reach the disk. Other systems ignore them.
    sqlite.exec('PRAGMA fullfsync = ON; PRAGMA checkpoint_fullfsync = ON;');
    sqlite.exec('PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA secure_delete = FAST;');
    sqlite.exec('PRAGMA journal_size_limit = 8388608; PRAGMA busy_timeout = 1000;');
    migrate(sqlite);
    return sqlite;
  } catch (error) {
    if (error instanceof TabtetherError) throw error;
    throw new TabtetherError('journal_write_failed', `${path} cannot be opened: ${(error as Error).message}.`);
  }
}
