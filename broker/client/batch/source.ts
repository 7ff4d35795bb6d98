import { TabtetherError } from '../../../shared/errors.js';
import { MAX_FILE_BYTES } from '../../../shared/limits.js';
import { decodeText } from '../../decode-text.js';
import { readUpTo } from '../files/read-input.js';
import { OPTION_COLUMNS } from './columns.js';
import type { BatchOptions } from './options.js';
import { csvRows, jsonRows, listedRows, MAX_ROWS, type TableRow, tooManyRows } from './table.js';

const PROMPT_COLUMNS = ['prompt', 'promptfile'];

export interface Source {
  rows: TableRow[];
  /** Of a CSV file. */
  delimiter?: string;
}

const refusal = (message: string, fix: string) => new TabtetherError('batch_invalid', message, { fix });

/** `places` are the columns of the template, if there is one. */
export function isUsedColumn(name: string, places: string[]): boolean {
  return name === 'id' || OPTION_COLUMNS.has(name) || (places.length > 0 ? places : PROMPT_COLUMNS).includes(name);
}

async function readText(file: string, encoding: string | undefined): Promise<string> {
  const bytes = await readUpTo(file, MAX_FILE_BYTES, file);
  if (!bytes) throw refusal(`${file} is over the limit of 100 MB.`, 'Split it.');
  if (/\.(xlsx?|ods|numbers)$/i.test(file)) throw refusal(`${file} is a workbook.`, 'Save its sheet as "CSV UTF-8".');
  try {
    return decodeText(bytes, { encoding });
  } catch {
    const fix = 'Save it as "CSV UTF-8", or name its encoding, such as --encoding windows-1252.';
    throw refusal(`${file} cannot be read as ${encoding ?? 'UTF-8'} text.`, fix);
  }
}

function rowsIn(file: string, text: string, places: string[]): Source {
  const looksLikeJson = !/\.[ct]sv$/i.test(file) && /^\s*(\{|\[\s*[{\]])/.test(text);
  if (looksLikeJson || /\.(jsonl?|ndjson)$/i.test(file) || !text.trim()) return { rows: jsonRows(text) };
  const rows = csvRows(text, (names) => {
    const hasPrompt =
      places.length > 0
        ? places.every((place) => names.includes(place))
        : PROMPT_COLUMNS.some((name) => names.includes(name));
    return hasPrompt ? new Set(names.filter((name) => isUsedColumn(name, places))).size : 0;
  });
  if (rows) return rows;
  throw places.length > 0
    ? refusal(
        `${file} has no header with all of the template's columns: ${places.join(', ')}.`,
        'Check their names. {{name}} gives a literal {name}.',
      )
    : refusal(
        `${file} has no header with a column named prompt.`,
        'Add one, or give a --template with {column} places.',
      );
}

export async function readRows({ file, rows, encoding }: BatchOptions, places: string[]): Promise<Source> {
  if ((typeof file === 'string') === Array.isArray(rows)) {
    throw new TabtetherError('invalid_request', 'A batch takes either a file or rows.');
  }
  const table =
    file === undefined ? { rows: listedRows(rows ?? []) } : rowsIn(file, await readText(file, encoding), places);
  if (table.rows.length === 0) throw refusal('The batch has no rows.', 'Give one row for each prompt.');
  if (table.rows.length > MAX_ROWS) throw tooManyRows();
  return table;
}
