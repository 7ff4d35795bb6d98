import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { TabtetherError } from '../../../shared/errors.js';
import { decodeText } from '../../decode-text.js';
import { writeOutputFile } from '../answers/output-file.js';
import { cannotRead } from '../files/refusals.js';
import type { Job } from './plan.js';

const COLUMNS = ['id', 'state', 'key', 'file', 'conversation', 'model', 'note', 'prompt', 'answer'];
const OUR_HEADER = /^"?id"?\W"?state"?\W"?key\b/;
/** A spreadsheet's cell holds 32,767 characters. */
const MAX_CELL_LENGTH = 32_000;

export function cellOf(text: string): string {
  if (text.length <= MAX_CELL_LENGTH) return text;
  return `${text.slice(0, MAX_CELL_LENGTH).replace(/\p{Cs}$/u, '')} [cut: too long for a cell]`;
}

function realPathOf(path: string): string {
  return existsSync(path) ? realpathSync(path) : join(realPathOf(dirname(path)), basename(path));
}

/** A batch's folder: an answer's file for each row, and results.csv. */
export class ResultsFolder {
  readonly dir: string;
  readonly table: string;

  constructor(out: string) {
    if (typeof out !== 'string' || !out) throw new TabtetherError('invalid_request', 'A batch needs an out folder.');
    this.dir = resolve(out);
    this.table = join(this.dir, 'results.csv');
  }

  /** Derived from the folder's path. An earlier run's is kept, so that a folder that has moved sends nothing again. */
  keyPrefix(): string {
    const earlier = /\bbatch-[\da-f]{8}-/.exec(this.earlierTable())?.[0];
    return earlier ?? `batch-${createHash('sha256').update(realPathOf(this.dir)).digest('hex').slice(0, 8)}-`;
  }

  create(jobs: Job[]): void {
    try {
      mkdirSync(this.dir, { recursive: true });
      this.writeTable(jobs);
    } catch (error) {
      const fix = 'Choose another --out folder; nothing was queued.';
      throw new TabtetherError('invalid_request', `${this.dir} cannot be used: ${(error as Error).message}`, { fix });
    }
  }

  pathOf({ name }: Job): string {
    return join(this.dir, `${name}.md`);
  }

  writeAnswer(job: Job, text: string): string {
    const path = this.pathOf(job);
    if (!existsSync(path) || readFileSync(path, 'utf8') !== text) writeOutputFile(path, text);
    return path;
  }

  writeTable(jobs: Job[]): void {
    const records = jobs.map(({ row, options, answer }) => {
      const { id, state, key, path, conversationUrl, model, error, shortfalls = [], madeFiles } = row;
      const note = [error?.message, ...shortfalls, madeFiles && `ChatGPT made ${madeFiles.join(', ')}`]
        .filter(Boolean)
        .join(' ');
      return [id, state, key, path && basename(path), conversationUrl, model, note, cellOf(options.prompt), answer];
    });
    const text = stringify([COLUMNS, ...records], { escape_formulas: true, quoted_match: /[;\t\r]/ });
    // Excel reads UTF-8 only after a byte-order mark.
    writeOutputFile(this.table, /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text);
  }

  private earlierTable(): string {
    if (!existsSync(this.table)) return '';
    let text: string;
    try {
      text = decodeText(readFileSync(this.table), { fatal: false });
    } catch (error) {
      throw cannotRead(this.table, error);
    }
    if (!text || OUR_HEADER.test(text)) return text;
    const fix = 'Move it away, or choose another --out folder.';
    throw new TabtetherError('invalid_request', `${this.table} is not from a batch, and would be overwritten.`, {
      fix,
    });
  }
}
