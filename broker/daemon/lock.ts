import Sqlite from 'libsql';
import { TabtetherError } from '../../shared/errors.js';

/** Kept, so that the connection and its lock are not collected. */
const held: Sqlite.Database[] = [];

/**
 * The system lets this lock go when the process ends, however it ends.
 * Nothing else may open the file: closing any descriptor of it would drop the lock.
 */
export function takeLifetimeLock(path: string): void {
  try {
    const lock = new Sqlite(path);
    held.push(lock);
    // Two starters can each hold a shared lock for an instant; a short wait lets one of them through.
    lock.exec('PRAGMA busy_timeout = 50; PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE;');
  } catch (error) {
    const { message } = error as Error;
    if (message.includes('locked')) throw new TabtetherError('broker_running', 'A broker already runs in this home.');
    throw new TabtetherError('home_invalid', `${path} cannot be locked: ${message}.`);
  }
}
