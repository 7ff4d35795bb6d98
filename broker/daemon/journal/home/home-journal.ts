import { constants, copyFileSync, existsSync, rmSync, type Stats, statSync } from 'node:fs';
import { join } from 'node:path';
import type Sqlite from 'libsql';
import { describeError, type ErrorInfo, TabtetherError } from '../../../../shared/errors.js';
import type { Home } from '../../../home.js';
import type { Base } from '../../base.js';
import { TOPICS } from '../../signals.js';
import type { Custody } from '../custody.js';
import { createJournal, type Journal } from '../journal.js';
import { openJournalFile, walOf } from '../open.js';
import { type Doubt, doubtAbout, GONE } from './doubt.js';
import { type EventRef, type Mark, NEWEST_EVENT, readMark, writeMark } from './mark.js';
import { installNextJournal, writeNextJournal } from './renewal.js';

const LOOK_EVERY_MS = 1000;
/** A `-wal` of this size is checkpointed although the broker is busy. */
const MAX_WAL_BYTES = 4 * 1024 * 1024;

const statOf = (path: string): Stats | undefined => statSync(path, { throwIfNoEntry: false });

/** It changes when the file is written to or replaced. */
function stampOf(path: string): string | undefined {
  const stats = statOf(path);
  return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs}`;
}

const standInOf = (home: Home): string => join(home.dir, 'stand-in.db');

function removeStandIn(home: Home): void {
  for (const suffix of ['', '-wal', '-shm']) rmSync(standInOf(home) + suffix, { force: true });
}

/** A journal in doubt is read through a copy, since any write to its files could destroy turns that can be got back. */
function openStandIn(home: Home, { readable }: Doubt): Sqlite.Database {
  for (const path of readable) {
    copyFileSync(path, standInOf(home) + path.slice(home.journal.length), constants.COPYFILE_FICLONE);
  }
  return openJournalFile(standInOf(home));
}

/** Opens a home's journal, keeps its mark, checkpoints it, and notices when its files are taken away or replaced. */
export class HomeJournal implements Custody {
  readonly journal: Journal;
  /** Found at the start. The journal is then a stand-in, for as long as this broker runs. */
  readonly doubt?: Doubt;
  private mark: Mark;
  /** The files as this broker left them. Only its checkpoints write to journal.db, so any other change is foreign. */
  private journalStamp?: string;
  private readonly walIdentity?: string | number;
  private lastWalStamp?: string;
  private wasGone = false;
  private isFailing = false;

  /** `exit` ends the process. The next client or browser starts a broker, which judges the files afresh. */
  constructor(
    private readonly home: Home,
    private readonly base: Pick<Base, 'signals' | 'log'>,
    private readonly exit: () => never,
  ) {
    removeStandIn(home);
    installNextJournal(home);
    const mark = readMark(home.mark);
    this.mark = mark ?? {};
    this.doubt = doubtAbout(home, mark);
    const sqlite = this.doubt ? openStandIn(home, this.doubt) : openJournalFile(home.journal);
    if (!this.doubt) sqlite.exec('PRAGMA wal_autocheckpoint = 0');
    this.journal = createJournal(sqlite, base.signals, this);
    this.journalStamp = stampOf(home.journal);
    this.walIdentity = this.identifyWal();
    if (!this.doubt) {
      this.attempt(() => this.markNewest());
      // A copy that lacks only events of no turn is as good as the newest.
      this.journal.events.onAppend(({ key }) => key !== undefined && this.attempt(() => this.markNewest()));
    }
    base.signals.after(LOOK_EVERY_MS, () => this.look());
  }

  get isStandInEmpty(): boolean {
    return this.doubt?.readable.length === 0;
  }

  fault(): ErrorInfo | undefined {
    const stamp = stampOf(this.home.journal);
    const isReplaced = stamp !== undefined && (stamp !== this.journalStamp || this.identifyWal() !== this.walIdentity);
    if (isReplaced) {
      this.base.log.note('journal replaced');
      this.exit();
    }
    const message = this.doubt?.message ?? (stamp === undefined ? GONE : undefined);
    return message === undefined ? undefined : describeError('journal_lost', message);
  }

  flush(): void {
    if (!this.checkpoint({ waitsForReaders: true })) {
      const fix = 'Close that program, and run the command again.';
      throw new TabtetherError('journal_write_failed', 'Another program is reading journal.db.', { fix });
    }
  }

  renew(): string | undefined {
    const folder = writeNextJournal(this.home, this.journal.db);
    this.base.log.note('journal renewed');
    // After the reply has been written.
    setImmediate(this.exit);
    return folder;
  }

  setAside(): string | undefined {
    return existsSync(this.home.setAside) ? this.home.setAside : undefined;
  }

  close(): void {
    this.journal.db.rollBack();
    if (this.doubt) removeStandIn(this.home);
    else if (stampOf(this.home.journal) === this.journalStamp) this.checkpoint({ waitsForReaders: true });
  }

  /** The broker writes to its own `-wal` all the time, but never to that of a journal in doubt. */
  private identifyWal(): string | number | undefined {
    const wal = walOf(this.home.journal);
    return this.doubt ? stampOf(wal) : statOf(wal)?.ino;
  }

  private look(): void {
    this.base.signals.after(LOOK_EVERY_MS, () => this.look());
    this.attempt(() => {
      const isGone = this.fault() !== undefined;
      if (this.doubt) return;
      if (isGone !== this.wasGone) this.announce(isGone);
      if (!isGone) this.checkpointIfDue();
    });
  }

  /** The screens follow the feed. */
  private announce(isGone: boolean): void {
    this.wasGone = isGone;
    this.base.signals.fire(TOPICS.queue);
    this.journal.events.append({ type: 'journal', detail: { isLost: isGone } });
  }

  /** A second without a commit counts as idle. After a checkpoint, a copy of journal.db alone is whole. */
  private checkpointIfDue(): void {
    const wal = walOf(this.home.journal);
    const [size = 0, stamp] = [statOf(wal)?.size, stampOf(wal)];
    const isIdle = stamp === this.lastWalStamp;
    this.lastWalStamp = stamp;
    if (size > 0 && (isIdle || size > MAX_WAL_BYTES)) this.checkpoint({ waitsForReaders: false });
  }

  /** False if another program's read is in the way. */
  private checkpoint(patience: { waitsForReaders: boolean }): boolean {
    try {
      if (!this.journal.db.checkpoint(patience)) return false;
    } finally {
      this.journalStamp = stampOf(this.home.journal);
    }
    this.mark = { ...this.mark, checkpointed: this.mark.newest };
    writeMark(this.home.mark, this.mark, { sync: true });
    return true;
  }

  private markNewest(): void {
    const row = this.journal.db.get<EventRef>(NEWEST_EVENT);
    this.mark = { ...this.mark, newest: row && { cursor: row.cursor, at: row.at } };
    writeMark(this.home.mark, this.mark);
  }

  /** A mark that lags, or a checkpoint that is late, loses nothing. A lasting failure is logged once. */
  private attempt(step: () => void): void {
    try {
      step();
      this.isFailing = false;
    } catch (error) {
      if (!this.isFailing) this.base.log.fault('keeping the journal', error);
      this.isFailing = true;
    }
  }
}
