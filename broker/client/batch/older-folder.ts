// A folder that has a results.csv and no record: one of 0.2.0, or one whose record was deleted. Its rows keep their keys.

import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import { decodeText } from '../../decode-text.js';
import { cannotRead } from '../files/refusals.js';
import { cellOf, textOf } from './columns.js';
import type { CheckedRow } from './plan.js';
import type { Version } from './record.js';
import { TABLE_NAME } from './results.js';
import { csvRows } from './table.js';

const OUR_HEADER = /^"?id"?\W"?state"?\W"?key\b/;

/** As it was before a formula's sign got its guard, and a spreadsheet its line ends. */
const plain = (cell: unknown): string =>
  textOf(cell)
    .replace(/^'(?=[=+\-@\t\r＝＋－＠])/, '')
    .replace(/\r\n?/g, '\n');

function readTable(path: string): string {
  try {
    return existsSync(path) ? decodeText(readFileSync(path), { fatal: false }) : '';
  } catch (error) {
    const { message } = cannotRead(path, error);
    throw new TabtetherError('file_unreadable', message, { fix: 'Close the file, and run the same command.' });
  }
}

export function versionsInOlderFolder(dir: string, rows: CheckedRow[]): Version[] {
  const path = join(dir, TABLE_NAME);
  const text = readTable(path);
  if (text && !OUR_HEADER.test(text)) {
    const fix = 'Move it away, or choose another --out folder.';
    throw new TabtetherError('invalid_request', `${path} is not from a batch, and would be overwritten.`, { fix });
  }
  const unmatched = new Map<string, CheckedRow[]>();
  for (const row of rows) {
    const name = row.id ?? plain(cellOf(row.options.prompt));
    unmatched.set(name, [...(unmatched.get(name) ?? []), row]);
  }
  const versions = new Map<CheckedRow | undefined, string>();
  const hasIds = rows[0]?.id !== undefined;
  return (csvRows(text, (names) => Number(names[2] === 'key'))?.rows ?? []).map(({ cells }) => {
    const [id = '', key = '', state, prompt = '', answer] = ['id', 'key', 'state', 'prompt', 'answer'].map((name) =>
      plain(cells.get(name)),
    );
    // A row that had changed stands there with its new prompt, beside the key of its old one.
    const row = state === 'changed' ? undefined : unmatched.get(hasIds ? id : prompt)?.shift();
    const isSame = row && plain(cellOf(row.options.prompt)) === prompt;
    if (isSame) versions.set(row, key);
    return {
      version: key,
      row: hasIds ? `id ${id}` : (row?.row ?? key),
      id,
      key,
      words: isSame ? row.words : '',
      files: isSame ? row.files : undefined,
      after: row?.follows && versions.get(row.follows),
      prompt,
      input: row?.input ?? {},
      olderAnswer: answer ?? '',
    };
  });
}
