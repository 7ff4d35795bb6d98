// The columns that are options of `ask`, and how a cell becomes each.

import { millisecondsIn } from '../../../shared/duration.js';
import { TabtetherError } from '../../../shared/errors.js';
import { OPTION_ROWS, type OptionName } from '../../../shared/wire/ask-options.js';
import type { OptionRow, ValueKind } from '../../../shared/wire/option-row.js';
import type { AskOptions } from '../request.js';
import type { BatchOptions } from './options.js';
import { plainName } from './table.js';

type Reader = (cell: unknown, column: string) => unknown;

const wrong = (column: string, form: string) => new TabtetherError('batch_invalid', `${column} must be ${form}.`);

export function textOf(cell: unknown): string {
  return typeof cell === 'object' ? (cell === null ? '' : JSON.stringify(cell)) : String(cell ?? '');
}

export const nameOf = (cell: unknown): string => textOf(cell).trim();
const word: Reader = (cell) => nameOf(cell).toLowerCase();

/** A spreadsheet writes its truth values in its own language. */
const YES = /^(true|yes|y|x|1|on|wahr|vrai|verdadero|verdadeiro|vero|waar)$/i;
const NO = /^(false|no|n|0|off|falsch|faux|falso|onwaar)$/i;

const flag: Reader = (cell, column) => {
  if (YES.test(nameOf(cell)) || NO.test(nameOf(cell))) return YES.test(nameOf(cell));
  throw wrong(column, 'true or false');
};

const integer: Reader = (cell, column) => {
  const [, whole] = /^([+-]?\d{1,15})([.,]00?)?$/.exec(nameOf(cell)) ?? [];
  if (whole === undefined) throw wrong(column, 'a whole number');
  return Number(whole);
};

const duration: Reader = (cell, column) => {
  const milliseconds = millisecondsIn(nameOf(cell));
  if (milliseconds === undefined) throw wrong(column, 'a duration with its unit, such as 90s or 1h');
  return milliseconds;
};

const patterns: Reader = (cell) =>
  (Array.isArray(cell) ? cell : textOf(cell).split(/[;\r\n]/)).map(nameOf).filter(Boolean);

const READERS: Record<ValueKind, Reader> = {
  name: nameOf,
  text: nameOf,
  keyword: word,
  switch: flag,
  integer,
  duration,
  patterns,
};

/** Under the option's name, a cell holds what a program would give. Under its flag's, what a person would type. */
function columnsOf([name, { value, cli }]: [OptionName, OptionRow]): [string, [OptionName, Reader]][] {
  const flagName = cli && /--([\w-]+)/.exec(cli.flag)?.[1];
  if (!flagName || cli.column === false) return [];
  const read = typeof value === 'string' ? READERS[value] : word;
  const readNegated: Reader = (cell, column) => !read(cell, column);
  return [
    [plainName(name), [name, value === 'duration' ? integer : read]],
    [plainName(flagName), [name, flagName.startsWith('no-') ? readNegated : read]],
  ];
}

/** By plain column name. */
export const OPTION_COLUMNS = new Map(OPTION_ROWS.flatMap(columnsOf));

/** An empty cell sets nothing. */
export function optionsOf(cells: Map<string, unknown>, dataColumns: string[]): Partial<AskOptions> {
  const entries = [...cells].flatMap(([column, cell]) => {
    const [option, read] = OPTION_COLUMNS.get(column) ?? [];
    return read && nameOf(cell) && !dataColumns.includes(column) ? [[option, read(cell, column)]] : [];
  });
  return Object.fromEntries(entries);
}

/** The columns that set no option. Beside a template, a sheet's own `title` or `model` is as likely as an option. */
export function dataColumnsOf(columns: string[], places: string[], batch: BatchOptions): string[] {
  const [data, options] = [batch.dataColumns, batch.optionColumns].map((names = []) => names.map(plainName)) as [
    string[],
    string[],
  ];
  const isUndecided = (name: string): boolean =>
    OPTION_COLUMNS.has(name) && ![...places, ...data, ...options].includes(name);
  const undecided = places.length > 0 ? columns.filter(isUndecided).join(',') : '';
  if (undecided) {
    throw new TabtetherError(
      'batch_invalid',
      `These columns have the names of options, and the template does not use them: ${undecided}.`,
      {
        fix: `Add --data-columns ${undecided} if they are the sheet's own, or --option-columns ${undecided} if they set options.`,
      },
    );
  }
  return [...places.filter((name) => !options.includes(name)), ...data];
}

/** A spreadsheet's cell holds 32,767 characters. */
const MAX_CELL_LENGTH = 32_000;

export function cellOf(text: string): string {
  if (text.length <= MAX_CELL_LENGTH) return text;
  return `${text.slice(0, MAX_CELL_LENGTH).replace(/\p{Cs}$/u, '')} [cut: too long for a cell]`;
}
