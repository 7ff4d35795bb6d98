import { rmSync, writeFileSync } from 'node:fs';
import { TabtetherError, toErrorInfo } from '../../shared/errors.js';
import { BUILD } from '../../shared/version.js';
import { createHome, type Home, locateHome } from '../home.js';
import type { Base } from './base.js';
import { startBroker } from './broker.js';
import { ConfigFile } from './config-file.js';
import { FileStore } from './journal/file-store.js';
import { HomeJournal } from './journal/home/home-journal.js';
import { keepIndexing } from './journal/search/indexer.js';
import { listen } from './listen.js';
import { takeLifetimeLock } from './lock.js';
import { openLog } from './log-file.js';
import { Signals } from './signals.js';
import { presumeSent } from './turns/outdated.js';

function openHomeJournal(home: Home, base: Pick<Base, 'signals' | 'log'>, exit: () => never): HomeJournal {
  try {
    return new HomeJournal(home, base, exit);
  } catch (error) {
    if (error instanceof TabtetherError) throw error;
    throw new TabtetherError('journal_write_failed', `${home.journal} cannot be opened: ${(error as Error).message}.`);
  }
}

/** Resolves once the broker listens. The process then lives until it is stopped. */
export async function runBroker(dir: string): Promise<void> {
  process.umask(0o077);
  const home = locateHome(dir);
  createHome(home);
  takeLifetimeLock(home);
  const log = openLog(home.log);
  const signals = new Signals();
  const homeJournal = openHomeJournal(home, { signals, log }, exit);
  const { journal } = homeJournal;
  if (homeJournal.doubt) presumeSent(journal);
  journal.events.onAppend(log.event);
  const settings = new ConfigFile(home.config, signals);

  let stopListening = (): void => {};

  /** A broker must be able to stop in a home that is full or read-only. */
  function attempt(what: string, step: () => void): void {
    try {
      step();
    } catch (error) {
      log.fault(what, error);
    }
  }
  function exit(): never {
    signals.close();
    attempt('removing the socket', stopListening);
    attempt('closing the journal', () => homeJournal.close());
    log.note('stopped');
    process.exit(0);
  }
  function stopForGood(): void {
    attempt('marking the stop', () => writeFileSync(home.stopMarker, ''));
    // After the reply has been written.
    setImmediate(exit);
  }

  const broker = startBroker({ journal, files: new FileStore(home.files), settings, signals, log }, stopForGood);
  keepIndexing({ journal, signals, log });
  process.on('SIGINT', stopForGood).on('SIGTERM', exit);
  process.on('unhandledRejection', (error) => log.fault('background work', error));
  process.on('uncaughtExceptionMonitor', (error) => log.fault('a crash', error));
  rmSync(home.stopMarker, { force: true });
  stopListening = await listen(home, {
    openSession: broker.openSession,
    onLockLost: exit,
    onFault: (error) => log.fault('listening again', error),
  });
  log.note('started', { pid: process.pid, build: BUILD });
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
