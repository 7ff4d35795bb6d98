import type { Answer } from '../../../shared/wire/answer.js';
import type { StoredFile } from '../../../shared/wire/provider/command-parts.js';
import type { Database } from './database.js';
import type { Erasures } from './erasures.js';
import type { TurnRecord } from './records.js';

interface Texts {
  prompt: string;
  answer: Answer;
  partial: string;
  stashed: string[];
}

/** A JSON string up to its closing quote, or to the last whole character before it was cut. */
const WHOLE_ESCAPES = /^"(?:[^"\\]|\\[^u]|\\u.{4})*/;

/** A turn's bulk, kept apart from its row so that it is read only on demand and can be pruned. */
export class TextStore {
  /** The many callers that wait for one answer share one copy of it. */
  private lastRead?: { seq: number; kind: string; value: unknown };
  private writes = 0;

  constructor(
    private readonly db: Database,
    private readonly erasures: Erasures,
  ) {}

  get<Kind extends keyof Texts>({ seq }: TurnRecord, kind: Kind): Texts[Kind] | undefined {
    if (this.lastRead?.seq === seq && this.lastRead.kind === kind) return this.lastRead.value as Texts[Kind];
    const row = this.db.get<{ value: string }>('SELECT value FROM texts WHERE seq = ? AND kind = ?', seq, kind);
    const value = row && JSON.parse(row.value);
    const { writes } = this;
    // What a transaction has read may yet be changed or undone.
    this.db.afterCommit(() => {
      if (writes === this.writes) this.lastRead = { seq, kind, value };
    });
    return value;
  }

  /** Parsing a long prompt whole would take longer than all the rest of a list. */
  preview({ seq }: TurnRecord, length: number): string {
    const sql = "SELECT substr(value, 1, ?) AS json FROM texts WHERE seq = ? AND kind = 'prompt'";
    const json = this.db.get<{ json: string }>(sql, length * 16, seq)?.json ?? '""';
    const start: string = JSON.parse(`${WHOLE_ESCAPES.exec(json)?.[0]}"`);
    return [...start.replace(/\s+/g, ' ').trim()].slice(0, length).join('');
  }

  /** Stores nothing for a turn that is erased for good. */
  set<Kind extends keyof Texts>({ seq, key }: TurnRecord, kind: Kind, value: Texts[Kind]): void {
    if (this.erasures.get(key)) return;
    this.noteWrite();
    this.db.run('REPLACE INTO texts VALUES (?, ?, ?)', seq, kind, JSON.stringify(value));
  }

  keepFiles({ seq }: TurnRecord, files: StoredFile[]): void {
    for (const { digest } of files) this.db.run('REPLACE INTO file_uses VALUES (?, ?)', digest, seq);
  }

  filesOf({ seq }: TurnRecord): string[] {
    return this.db
      .all<{ digest: string }>('SELECT digest FROM file_uses WHERE seq = ?', seq)
      .map(({ digest }) => digest);
  }

  /** Lets go of the uploads of turns that can never be sent again. A file that the answer names is ChatGPT's, and stays. */
  releaseUploads(endedBefore: number): void {
    this.db.run(
      `DELETE FROM file_uses WHERE EXISTS (
         SELECT 1 FROM turns WHERE seq = file_uses.seq AND prunable_since <= ? AND instr(record, digest)
           AND coalesce(record ->> '$.confirmedAt', record ->> '$.resentAs') IS NOT NULL
       ) AND NOT EXISTS (SELECT 1 FROM texts WHERE seq = file_uses.seq AND kind = 'answer' AND instr(value, digest))`,
      endedBefore,
    );
  }

  isFileUsed(digest: string): boolean {
    return this.db.get('SELECT 1 FROM file_uses WHERE digest = ? LIMIT 1', digest) !== undefined;
  }

  drop({ seq }: TurnRecord): void {
    this.noteWrite();
    this.db.run('DELETE FROM texts WHERE seq = ?', seq);
    this.db.run('DELETE FROM file_uses WHERE seq = ?', seq);
  }

  private noteWrite(): void {
    this.writes++;
    this.lastRead = undefined;
  }
}
