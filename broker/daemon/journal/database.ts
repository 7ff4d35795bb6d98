import type Sqlite from 'libsql';
import type { ErrorInfo } from '../../../shared/errors.js';
import { describeError, TabtetherError } from '../../../shared/errors.js';
import { BUSY_TIMEOUT_MS, isDamage } from './open.js';

type Value = string | number | null | undefined;

const FAILURE_SHOWN_MS = 5 * 60_000;

/** Statements and transactions on an open journal. Every failure comes out as a `journal_…` error. */
export class Database {
  private readonly statements = new Map<string, Sqlite.Statement>();
  private announcements?: (() => void)[];
  private refusal?: TabtetherError;

  private lastFailure?: { error: ErrorInfo; at: number };

  constructor(private readonly sqlite: Sqlite.Database) {}

  /** Why the last write failed, while none has worked since and that is still news. */
  get failure(): ErrorInfo | undefined {
    return this.lastFailure && performance.now() - this.lastFailure.at < FAILURE_SHOWN_MS
      ? this.lastFailure.error
      : undefined;
  }

  /** Gives the number of rows changed. */
  run(sql: string, ...values: Value[]): number {
    return this.guard(() => this.statement(sql).run(values.map((value) => value ?? null)).changes);
  }

  all<Row>(sql: string, ...values: Value[]): Row[] {
    return this.guard(() => this.statement(sql).all(values.map((value) => value ?? null)) as Row[]);
  }

  get<Row>(sql: string, ...values: Value[]): Row | undefined {
    return this.guard(() => this.statement(sql).get(values.map((value) => value ?? null)) as Row | undefined);
  }

  /** One that is begun inside another is part of it. */
  transaction<Result>(work: () => Result): Result {
    if (this.announcements) return work();
    const announcements: (() => void)[] = [];
    this.run('BEGIN IMMEDIATE');
    this.announcements = announcements;
    let result: Result;
    try {
      result = work();
      this.run('COMMIT');
      this.lastFailure = undefined;
    } catch (error) {
      // A full disk rolls back by itself.
      this.rollBack();
      throw error;
    } finally {
      this.announcements = undefined;
    }
    for (const announce of announcements) announce();
    return result;
  }

  /** For a process that ends in the middle of a transaction, in which no checkpoint could be made. */
  rollBack(): void {
    if (this.sqlite.inTransaction) this.sqlite.exec('ROLLBACK');
  }

  /** Memory and listeners learn of a change only once it is on disk. */
  afterCommit(announce: () => void): void {
    if (this.announcements) this.announcements.push(announce);
    else announce();
  }

  sizeInBytes(): number {
    const sql = 'SELECT page_count * page_size AS bytes FROM pragma_page_count, pragma_page_size';
    return this.get<{ bytes: number }>(sql)?.bytes ?? 0;
  }

  /** Moves the `-wal`'s pages into the database and empties it. False if another program's read is in the way. */
  checkpoint({ waitsForReaders }: { waitsForReaders: boolean }): boolean {
    if (!waitsForReaders) this.sqlite.exec('PRAGMA busy_timeout = 0');
    try {
      return this.all<{ busy: number }>('PRAGMA wal_checkpoint(TRUNCATE)')[0]?.busy === 0;
    } finally {
      this.sqlite.exec(`PRAGMA busy_timeout = ${BUSY_TIMEOUT_MS}`);
    }
  }

  /** Refuses all further use. The connection is its opener's to close. */
  shut(): void {
    this.refusal = new TabtetherError('outcome_unknown', 'The broker is stopping.');
  }

  private statement(sql: string): Sqlite.Statement {
    const statement = this.statements.get(sql) ?? this.sqlite.prepare(sql);
    this.statements.set(sql, statement);
    return statement;
  }

  private guard<Result>(work: () => Result): Result {
    if (this.refusal) throw this.refusal;
    try {
      return work();
    } catch (error) {
      // A statement that has failed may repeat its error until it is made anew.
      this.statements.clear();
      const { message } = error as Error;
      if (!isDamage(error)) {
        const failure = describeError('journal_write_failed', `The journal cannot be written: ${message}.`);
        this.lastFailure = { error: failure, at: performance.now() };
        throw TabtetherError.from(failure);
      }
      this.refusal = new TabtetherError('journal_damaged', `journal.db is damaged: ${message}.`);
      throw this.refusal;
    }
  }
}
