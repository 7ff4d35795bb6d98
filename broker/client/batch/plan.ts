// Checks every row, before anything is queued.
import { dirname, resolve } from 'node:path';
import { hasCode, isWrongCall, TabtetherError } from '../../../shared/errors.js';
import { OPTION_ROWS } from '../../../shared/wire/ask-options.js';
import { plainFileName } from '../answers/plain-name.js';
import { estimateTokens } from '../dry-run.js';
import { readPromptFile } from '../files/read-input.js';
import { readUpload } from '../files/uploads.js';
import type { AskOptions, Request } from '../request.js';
import { buildRequest } from '../request.js';
import { dataColumnsOf, nameOf, optionsOf, textOf } from './columns.js';
import type { BatchOptions, BatchPlan } from './options.js';
import { printOf, type Version } from './record.js';
import { isUsedColumn, readRows } from './source.js';
import type { TableRow } from './table.js';
import { fill, placesIn } from './template.js';

/** A row of the input, checked. */
export interface CheckedRow extends Pick<Version, 'row' | 'words' | 'files' | 'input'> {
  place: string;
  /** Absent in a file without an id column, where the run gives each row a number for good. */
  id?: string;
  /** The earlier row that it follows. */
  follows?: CheckedRow;
  options: AskOptions;
  /** Kept only for a row without files: ten thousand bundles would not fit in memory. */
  request?: Request;
  /** Why its files or text cannot be sent now. That is no fault if the row has been sent before. */
  refusal?: TabtetherError;
}

export interface Checked extends Omit<BatchPlan, 'prefix' | 'standing'> {
  rows: CheckedRow[];
  delimiter?: string;
}

const BATCH_ONLY =
  `file rows out template encoding dataColumns optionColumns redo prefix dryRun timeoutMs signal withdrawSignal
  onChecked onNote onProgress`.split(/\s+/);
/** With other values of these, a row asks for something else. */
const TELLING_OPTIONS = OPTION_ROWS.flatMap(([name, { digest }]) => (digest === false && name !== 'key' ? [] : name));
const MAX_FAULTS_NAMED = 10;

const fault = (why: string) => new TabtetherError('batch_invalid', why);

async function promptOf(
  { cells, names }: TableRow,
  template: string | undefined,
  cwd: string,
): Promise<Pick<AskOptions, 'prompt' | 'promptSource'>> {
  if (template !== undefined) return { prompt: fill(template, cells) };
  const file = nameOf(cells.get('promptfile'));
  if (file && nameOf(cells.get('prompt'))) throw fault('It has both a prompt and a prompt file.');
  if (!cells.has('prompt') && !cells.has('promptfile')) {
    throw fault(
      `It has no prompt, only ${[...names.values()].join(', ')}. Rename one, or give a --template such as "{${[...names.values()].at(-1)}}".`,
    );
  }
  if (!file) return { prompt: textOf(cells.get('prompt')) };
  return { prompt: await readPromptFile(resolve(cwd, file)), promptSource: file };
}

function idOf({ cells }: TableRow): string {
  const cell = cells.get('id');
  if (typeof cell === 'number' && Math.abs(cell) > Number.MAX_SAFE_INTEGER) throw fault('Put its long id in quotes.');
  const id = nameOf(cell).normalize('NFC');
  if (!plainFileName(id)) throw fault('It has no id that could name a file.');
  return id;
}

/** Letter case is ignored, as many file systems do. */
function claim(claimed: Map<string, string>, what: string, place: string): void {
  const earlier = claimed.get(what);
  if (earlier) throw fault(`It has the same ${what} as ${earlier.toLowerCase()}.`);
  claimed.set(what, place);
}

/** The options that are set, in an order that a new option does not change. */
const tellingIn = (options: Partial<AskOptions>): unknown[] =>
  TELLING_OPTIONS.filter((name) => options[name] !== undefined && options[name] !== (name === 'marker'))
    .sort()
    .map((name) => [name, options[name]]);

async function printOfFiles({ params, uploads }: Request): Promise<string> {
  const prints = [printOf(params.prompt)];
  for (const upload of uploads) prints.push(printOf(await readUpload(upload)));
  return printOf(prints);
}

export function refuseRows(faults: { place: string; error: TabtetherError }[]): void {
  if (faults.length === 0) return;
  const lines = faults.slice(0, MAX_FAULTS_NAMED).map(({ place, error }) => {
    const why = error.message.replace(`${error.code}: `, '').replace(/In the request, |The request is refused: /, '');
    return `${place}: ${why}`;
  });
  const areAllSecrets = faults.every(({ error }) => error.code === 'secret_found');
  throw new TabtetherError(areAllSecrets ? 'secret_found' : 'batch_invalid', lines.join('\n'));
}

export async function checkRows(batch: BatchOptions): Promise<Checked> {
  const { template } = batch;
  const usual: Partial<AskOptions> = Object.fromEntries(
    Object.entries(batch).filter(([name]) => !BATCH_ONLY.includes(name)),
  );
  const places = template === undefined ? [] : placesIn(template);
  if (template !== undefined && places.length === 0) {
    throw new TabtetherError(
      'invalid_request',
      'The template has no {column} place, so every prompt would be the same.',
    );
  }
  const { rows: table, delimiter } = await readRows(batch, places);
  const cwd = resolve(usual.cwd ?? dirname(batch.file ?? '.'));
  const columns = [...new Set(table.flatMap(({ cells }) => [...cells.keys()]))];
  const dataColumns = dataColumnsOf(columns, places, batch);
  const ignoredColumns = columns.filter((name) => !isUsedColumn(name, places));
  const checked: Checked = {
    rows: [],
    delimiter,
    total: table.length,
    estimatedTokens: 0,
    ignoredColumns,
    secrets: [],
  };
  const claimed = new Map<string, string>();
  const byId = new Map<string, CheckedRow>();
  const repeats = new Map<string, number>();

  /** Rows of the same content are told apart by their order. */
  function nameByContent(content: unknown): string {
    const print = printOf(content);
    repeats.set(print, (repeats.get(print) ?? 0) + 1);
    return `${print} ${repeats.get(print)}`;
  }

  async function build(row: CheckedRow): Promise<void> {
    try {
      const request = await buildRequest(row.options);
      checked.estimatedTokens += estimateTokens(request);
      checked.secrets.push(
        ...request.secrets.filter(({ path }) => !checked.secrets.some((known) => known.path === path)),
      );
      if (row.options.files || row.options.uploads) row.files = await printOfFiles(request);
      else row.request = request;
    } catch (error) {
      if (!hasCode(error, 'secret_found', 'file_missing', 'file_empty', 'file_unreadable')) throw error;
      row.refusal = error;
    }
  }

  async function check(source: TableRow, ordinal: number): Promise<CheckedRow> {
    const { place, cells, names } = source;
    const id = columns.includes('id') ? idOf(source) : undefined;
    const own = optionsOf(cells, dataColumns);
    if (id) claim(claimed, `id or file name (${plainFileName(id).toLowerCase()})`, place);
    if (own.key) claim(claimed, `key (${own.key})`, place);
    const follows = byId.get(own.after ?? '');
    const after = own.after ?? usual.after;
    // A row that continues a conversation does not start a chat in the batch's project.
    const project = own.project ?? (own.conversation || after ? undefined : usual.project);
    // A cell can only narrow what the caller allows: whoever wrote the file may not be the owner of the secret.
    const allowSecrets = usual.allowSecrets === true && own.allowSecrets !== false;
    const asked = await promptOf(source, template, cwd);
    const options = {
      resendRefused: true,
      ...usual,
      ...own,
      ...asked,
      save: own.save && resolve(cwd, own.save),
      after,
      project,
      cwd,
      allowSecrets,
    };
    const unlinked = { after: follows ? undefined : after };
    const texts = (template === undefined ? ['prompt', 'promptfile'] : places.toSorted()).map((name) =>
      textOf(cells.get(name)).replace(/\r\n?/g, '\n'),
    );
    const row: CheckedRow = {
      place,
      id,
      follows,
      options,
      row: id ? `id ${id}` : nameByContent([texts, tellingIn({ ...own, ...unlinked }), follows?.row]),
      words: printOf([asked.prompt.replace(/\r\n?/g, '\n'), tellingIn({ ...options, ...unlinked })]),
      input: Object.fromEntries([...cells].map(([name, cell]) => [names.get(name) ?? name, cell])),
    };
    byId.set(id ?? `${ordinal}`, row);
    await build(row);
    return row;
  }

  const faults: Parameters<typeof refuseRows>[0] = [];
  for (const [at, source] of table.entries()) {
    try {
      checked.rows.push(await check(source, at + 1));
    } catch (error) {
      if (!(error instanceof TabtetherError) || !isWrongCall(error.code)) throw error;
      if (faults.push({ place: source.place, error }) === MAX_FAULTS_NAMED) break;
    }
  }
  refuseRows(faults);
  return checked;
}
