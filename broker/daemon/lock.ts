import type Sqlite from 'libsql';
import { TabtetherError } from '../../shared/errors.js';
import { type Home, unusableHome } from '../home.js';
import { openSqlite } from '../platform/sqlite.js';

/** Kept, so that the connection and its lock are not collected. */
const held: Sqlite.Database[] = [];

/**
 * The system lets this lock go when the process ends, however it ends.
 * Nothing else may open the file: closing any descriptor of it would drop the lock.
 */
export function takeLifetimeLock(home: Home): void {
  let lock: Sqlite.Database | undefined;
  try {
    lock = openSqlite(home.lock);
    // Two starters can each hold a shared lock for an instant; a short wait lets one of them through.
    lock.exec('PRAGMA busy_timeout = 50; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;');
    held.push(lock);
  } catch (error) {
    lock?.close();
    if (error instanceof TabtetherError) throw error;
    if (!(error as Error).message.includes('locked')) throw unusableHome(home, error);
    throw new TabtetherError('broker_running', 'A broker already runs in this home.');
  }
}
