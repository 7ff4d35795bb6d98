// What a run has asked and written. It lies in the run's folder, so it moves with it, and goes when the folder is emptied.
// Lines are only ever added. Runs that share the folder need no lock: each adds its claims and reads them back, and of two
// that clash the first counts.

import { createHash } from 'node:crypto';
import { closeSync, existsSync, fsyncSync, openSync, readSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod/mini';
import { TabtetherError } from '../../../shared/errors.js';
import { Answer } from '../../../shared/wire/answer.js';
import { flag, text } from '../../../shared/wire/fields.js';
import { plainFileName } from '../answers/plain-name.js';

const FORMAT = 1;
export const RECORD_NAME = 'tabtether-run.jsonl';

export const printOf = (value: unknown): string =>
  createHash('sha256')
    .update(Buffer.isBuffer(value) ? value : JSON.stringify(value))
    .digest('hex')
    .slice(0, 20);

/** One asking of a row. A row gets another when it changes or is redone. */
const Version = z.object({
  version: z.string(),
  /** What the row is known by: its id, or else its content. */
  row: z.string(),
  id: z.string(),
  key: z.string(),
  /** The caller chose the key, so another request may have it. */
  isNamed: flag,
  /** Prints of the prompt with its options, and of its files' bytes. */
  words: z.string(),
  files: text,
  /** The version of the row that it follows. */
  after: text,
  /** The batch file's name, and the row's cells, for when the row has left that file. */
  source: text,
  prompt: z.string(),
  input: z.record(z.string(), z.unknown()),
  /** From a folder that had no record: the answer as its table gave it. */
  olderAnswer: text,
});
export type Version = z.output<typeof Version>;

/** An answer. The paths of its files are relative to the folder. */
const Outcome = z.object({ answered: z.string(), key: z.string(), conversationUrl: text, answer: Answer });
export type Outcome = z.output<typeof Outcome>;

const Written = z.object({ wrote: z.string(), print: z.string(), of: text });
export type Written = z.output<typeof Written>;

const Entry = z.union([Version, Outcome, Written, z.object({ format: z.number(), prefix: z.string() })]);
type Entry = z.output<typeof Entry>;

function entryIn(line: string): Entry | undefined {
  try {
    return Entry.parse(JSON.parse(line));
  } catch {
    // A run was killed as it wrote this line.
    return undefined;
  }
}

export class RunRecord {
  prefix?: string;
  /** By row, oldest first. */
  readonly versions = new Map<string, Version[]>();
  /** By version. */
  readonly outcomes = new Map<string, Outcome>();
  /** By the file's name. */
  readonly written = new Map<string, Written[]>();
  /** By id, in lower case as many file systems have it. */
  readonly rowsById = new Map<string, string>();
  private readonly path: string;
  private offset = 0;

  /** In a dry run, what is added stays in memory. */
  constructor(
    dir: string,
    private readonly isDry: boolean,
  ) {
    this.path = join(dir, RECORD_NAME);
    this.refresh();
  }

  begin(prefix: string, versions: Version[]): void {
    this.add([{ format: FORMAT, prefix }, ...versions]);
  }

  /** With `isDurable` it is on the disk when this returns, as a key must be before it is used. */
  add(entries: Entry[], isDurable = true): void {
    if (entries.length === 0) return;
    if (this.isDry) return void entries.forEach((entry) => void this.take(entry));
    const descriptor = openSync(this.path, 'a');
    try {
      writeFileSync(descriptor, `\n${entries.map((entry) => JSON.stringify(entry)).join('\n')}\n`);
      if (isDurable) fsyncSync(descriptor);
    } finally {
      closeSync(descriptor);
    }
    this.refresh();
  }

  /** Reads what has been added since, also by another run. */
  refresh(): void {
    if (!existsSync(this.path)) return;
    const bytes = Buffer.allocUnsafe(Math.max(statSync(this.path).size - this.offset, 0));
    const descriptor = openSync(this.path, 'r');
    const size = readSync(descriptor, bytes, 0, bytes.length, this.offset);
    closeSync(descriptor);
    let start = 0;
    for (let end = bytes.indexOf(10); end >= 0 && end < size; start = end + 1, end = bytes.indexOf(10, start)) {
      const entry = end > start && entryIn(bytes.toString('utf8', start, end));
      if (entry) this.take(entry);
    }
    this.offset += start;
  }

  private take(entry: Entry): void {
    if ('format' in entry) {
      if (entry.format > FORMAT) throw new TabtetherError('version_mismatch', `A newer tabtether wrote ${this.path}.`);
      this.prefix ??= entry.prefix;
    } else if ('answered' in entry) this.outcomes.set(entry.answered, entry);
    else if ('wrote' in entry)
      this.written.set(entry.wrote, [...(this.written.get(entry.wrote) ?? []).slice(-20), entry]);
    else {
      const [known, name] = [this.versions.get(entry.row) ?? [], plainFileName(entry.id).toLowerCase()];
      const isClash =
        (this.rowsById.get(name) ?? entry.row) !== entry.row || known.some(({ version }) => version === entry.version);
      if (isClash) return;
      this.rowsById.set(name, entry.row);
      this.versions.set(entry.row, [...known, entry]);
    }
  }
}
