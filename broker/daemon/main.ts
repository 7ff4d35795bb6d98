import { rmSync, writeFileSync } from 'node:fs';
import { toErrorInfo } from '../../shared/errors.js';
import { BUILD_VERSION } from '../../shared/version.js';
import { createHome, locateHome } from '../home.js';
import { startBroker } from './broker.js';
import { ConfigFile } from './config-file.js';
import { FileStore } from './journal/file-store.js';
import { createJournal } from './journal/journal.js';
import { openJournalFile } from './journal/open.js';
import { listen } from './listen.js';
import { takeLifetimeLock } from './lock.js';
import { openLog } from './log-file.js';
import { Signals } from './signals.js';

/** Resolves once the broker listens. The process then lives until it is stopped. */
export async function runBroker(dir: string): Promise<void> {
  process.umask(0o077);
  const home = locateHome(dir);
  createHome(home);
  takeLifetimeLock(home.lock);
  const log = openLog(home.log);
  const signals = new Signals();
  const sqlite = openJournalFile(home.journal);
  const journal = createJournal(sqlite, signals);
  const settings = new ConfigFile(home.config, signals);

  function exit(): never {
    signals.close();
    rmSync(home.socket, { force: true });
    try {
      // So that journal.db alone is a whole backup.
      sqlite.exec('PRAGMA wal_checkpoint(TRUNCATE)');
    } catch (error) {
      log.fault('closing the journal', error);
    }
    log.note('stopped');
    process.exit(0);
  }
  function stopForGood(): void {
    writeFileSync(home.stopMarker, '');
    // After the reply has been written.
    setImmediate(exit);
  }

  const broker = startBroker({ journal, files: new FileStore(home.files), settings, signals, log }, stopForGood);
  process.on('SIGINT', stopForGood).on('SIGTERM', exit);
  process.on('unhandledRejection', (error) => log.fault('background work', error));
  process.on('uncaughtExceptionMonitor', (error) => log.fault('a crash', error));
  rmSync(home.stopMarker, { force: true });
  await listen(home.socket, broker.openSession);
  log.note('started', { pid: process.pid, build: BUILD_VERSION });
}

const [flag, dir] = process.argv.slice(2);
if (flag === '--detached' && dir) {
  // Whoever started the broker reads one line, and may be gone before that.
  process.stdout.on('error', () => {});
  runBroker(dir).then(
    () => process.stdout.write('{}\n'),
    (error: unknown) =>
      process.stdout.write(`${JSON.stringify({ error: toErrorInfo(error) })}\n`, () => process.exit(1)),
  );
}
