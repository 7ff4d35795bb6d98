// A batch file as rows of named cells, whichever way it was saved.
import { CsvError, parse } from 'csv-parse/sync';
import { TabtetherError } from '../../../shared/errors.js';

export interface TableRow {
  /** As the person's editor counts: `Row 7` of a spreadsheet, `Line 7` of JSON lines. */
  place: string;
  /** By plain column name. */
  cells: Map<string, unknown>;
}

/** How well a row of plain names does as the header. Zero if it is none. */
export type HeaderScore = (names: string[]) => number;

const DELIMITERS = [',', ';', '\t', '|'];
const MAX_ROWS_ABOVE_HEADER = 50;

/** `Send by`, `send_by`, `sendBy` and `--send-by` are one column. */
export const plainName = (name: string): string =>
  name
    .normalize('NFC')
    .toLowerCase()
    .replace(/[\s_-]/g, '');

export const invalid = (place: string, why: string): TabtetherError =>
  new TabtetherError('batch_invalid', `${place}: ${why}`);

export function namedRow(place: string, entries: [string, unknown][]): TableRow {
  const cells = new Map<string, unknown>();
  for (const [name, value] of entries) {
    if (name && cells.has(plainName(name))) throw invalid(place, `There are two columns named ${name}.`);
    if (plainName(name)) cells.set(plainName(name), value);
  }
  return { place, cells };
}

export function objectRow(place: string, value: unknown): TableRow {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw invalid(place, 'It is not an object.');
  return namedRow(place, Object.entries(value));
}

function parseJson(place: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    throw invalid(place, `It is not JSON: ${(error as Error).message}.`);
  }
}

/** One object a line, or one list of objects. */
export function jsonRows(text: string): TableRow[] {
  if (/^\s*\[/.test(text)) {
    return (parseJson('The file', text) as unknown[]).map((value, at) => objectRow(`Row ${at + 1}`, value));
  }
  return text.split(/\r\n?|\n/).flatMap((line, at) => {
    const place = `Line ${at + 1}`;
    return line.trim() ? objectRow(place, parseJson(place, line.trim())) : [];
  });
}

/** The records up to the first fault, if there is one. */
function recordsIn(text: string, delimiter: string): { records: string[][]; fault?: CsvError } {
  const records: string[][] = [];
  try {
    parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
      on_record: (record) => void records.push(record),
    });
    return { records };
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    return { records, fault: error };
  }
}

function readWith(text: string, delimiter: string, scoreOf: HeaderScore) {
  const { records, fault } = recordsIn(text, delimiter);
  const scores = records.slice(0, MAX_ROWS_ABOVE_HEADER).map((record) => scoreOf(record.map(plainName)));
  const score = Math.max(0, ...scores);
  const headerAt = scores.indexOf(score);
  const header = records[headerAt] ?? [];
  const overflowAt = records.findIndex((record, at) => at > headerAt && record.slice(header.length).join('').trim());
  return { delimiter, records, fault, score, header, headerAt, overflowAt };
}

/** Undefined if no row will do as the header. What stands above the header is a title. */
export function csvRows(text: string, scoreOf: HeaderScore): TableRow[] | undefined {
  // A file of one column shows no delimiter. Its own is then one that splits no row.
  const [best] = DELIMITERS.map((delimiter) => readWith(text, delimiter, scoreOf)).sort(
    (one, other) =>
      other.score - one.score ||
      other.header.length - one.header.length ||
      Number(one.overflowAt >= 0) - Number(other.overflowAt >= 0),
  );
  if (!best?.score) return undefined;
  const { records, fault, header, headerAt, overflowAt, delimiter } = best;
  if (fault) throw invalid(`Row ${records.length + 1}`, 'A quotation mark opens a cell and does not close it.');
  if (overflowAt >= 0) {
    const why = `It has more cells than the header. Put quotation marks around a cell that holds ${JSON.stringify(delimiter)}.`;
    throw invalid(`Row ${overflowAt + 1}`, why);
  }
  namedRow(
    `Row ${headerAt + 1}`,
    header.map((name) => [name, '']),
  );
  return records.flatMap((record, at) => {
    const isHeaderAgain = header.length > 1 && header.every((name, column) => name === record[column]);
    if (at <= headerAt || isHeaderAgain || !record.join('').trim()) return [];
    return namedRow(
      `Row ${at + 1}`,
      header.map((name, column) => [name, record[column] ?? '']),
    );
  });
}
