// A batch file as rows of named cells, whichever way it was saved.
import { CsvError, parse } from 'csv-parse/sync';
import { TabtetherError } from '../../../shared/errors.js';
import { cellsOfOpenAiRequest, isOpenAiRequest } from './openai.js';

export interface TableRow {
  /** As the person's editor counts: `Row 7` of a spreadsheet, `Line 7` of JSON lines. */
  place: string;
  /** By plain column name. */
  cells: Map<string, unknown>;
  /** The columns as the person wrote them, by plain name. */
  names: Map<string, string>;
}

/** How well a row of plain names does as the header. Zero if it is none. */
export type HeaderScore = (names: string[]) => number;

export const MAX_ROWS = 10_000;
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

export const tooManyRows = (): TabtetherError =>
  new TabtetherError('batch_invalid', 'The batch has too many rows; the limit is 10,000.', { fix: 'Split it.' });

function namedRow(place: string, entries: [string, unknown][]): TableRow {
  const cells = new Map<string, unknown>();
  for (const [name, value] of entries) {
    if (name && cells.has(plainName(name))) throw invalid(place, `There are two columns named ${name}.`);
    if (plainName(name)) cells.set(plainName(name), value);
  }
  return { place, cells, names: new Map(entries.map(([name]) => [plainName(name), name.trim()])) };
}

function objectRow(place: string, value: unknown): TableRow {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) throw invalid(place, 'It is not an object.');
  return namedRow(place, isOpenAiRequest(value) ? cellsOfOpenAiRequest(place, value) : Object.entries(value));
}

export function listedRows(values: unknown[]): TableRow[] {
  if (values.length > MAX_ROWS) throw tooManyRows();
  return values.map((value, at) => objectRow(`Row ${at + 1}`, value));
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
  if (/^\s*\[/.test(text)) return listedRows(parseJson('The file', text) as unknown[]);
  const rows: TableRow[] = [];
  let number = 0;
  for (const [, line = ''] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const place = `Line ${++number}`;
    if (line.trim() && rows.push(objectRow(place, parseJson(place, line.trim()))) > MAX_ROWS) throw tooManyRows();
  }
  return rows;
}

/** The records up to the first fault, or until they are surely too many. */
function recordsIn(text: string, delimiter: string): { records: string[][]; fault?: CsvError } {
  const records: string[][] = [];
  let room = 2 * MAX_ROWS;
  try {
    parse(text, {
      delimiter,
      record_delimiter: ['\r\n', '\n', '\r'],
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
      on_record(record) {
        records.push(record);
        if (record.join('').trim() && --room < 0) throw new RangeError('Too many records.');
        return undefined;
      },
    });
    return { records };
  } catch (error) {
    if (room < 0) return { records };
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
export function csvRows(text: string, scoreOf: HeaderScore): { rows: TableRow[]; delimiter: string } | undefined {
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
  const { names } = namedRow(
    `Row ${headerAt + 1}`,
    header.map((name) => [name, '']),
  );
  const plainNames = header.map(plainName);
  const rows = records.flatMap((record, at) => {
    const isHeaderAgain = header.length > 1 && header.every((name, column) => name === record[column]);
    if (at <= headerAt || isHeaderAgain || !record.join('').trim()) return [];
    const cells = new Map(plainNames.flatMap((name, column) => (name ? [[name, record[column] ?? ''] as const] : [])));
    return { place: `Row ${at + 1}`, cells, names };
  });
  return { rows, delimiter };
}
