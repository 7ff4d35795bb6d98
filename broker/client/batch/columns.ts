// The columns that are options of `ask`, and how a cell becomes each.
import { TabtetherError } from '../../../shared/errors.js';
import { millisecondsIn } from '../duration.js';
import type { AskOptions } from '../request.js';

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

/** By plain column name. */
export const OPTION_COLUMNS = new Map<string, [keyof AskOptions, Reader]>([
  ['key', ['key', nameOf]],
  ['file', ['files', patterns]],
  ['files', ['files', patterns]],
  ['allowsecrets', ['allowSecrets', flag]],
  ['model', ['model', nameOf]],
  ['effort', ['effort', nameOf]],
  ['tool', ['tool', word]],
  ['app', ['app', nameOf]],
  ['marker', ['marker', flag]],
  ['nomarker', ['marker', (cell, column) => !flag(cell, column)]],
  ['conversation', ['conversation', nameOf]],
  ['project', ['project', nameOf]],
  ['after', ['after', nameOf]],
  ['work', ['work', flag]],
  ['temporary', ['temporary', flag]],
  ['account', ['account', nameOf]],
  ['iflastmessage', ['ifLastMessage', nameOf]],
  ['draft', ['draft', word]],
  ['priority', ['priority', integer]],
  ['sendby', ['sendByMs', duration]],
  ['sendbyms', ['sendByMs', integer]],
  ['manual', ['manual', flag]],
  ['resendrefused', ['resendRefused', flag]],
  ['title', ['title', nameOf]],
  ['archive', ['archive', flag]],
  ['save', ['save', nameOf]],
  ['extract', ['extract', word]],
]);

/** An empty cell sets nothing. */
export function optionsOf(cells: Map<string, unknown>, dataColumns: string[]): Partial<AskOptions> {
  const entries = [...cells].flatMap(([column, cell]) => {
    const [option, read] = OPTION_COLUMNS.get(column) ?? [];
    return read && nameOf(cell) && !dataColumns.includes(column) ? [[option, read(cell, column)]] : [];
  });
  return Object.fromEntries(entries);
}
