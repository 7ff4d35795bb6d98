// Checks every row, before anything is queued.
import { dirname, join, resolve } from 'node:path';
import { isWrongCall, TabtetherError } from '../../../shared/errors.js';
import { plainFileName } from '../answers/plain-name.js';
import type { Channel } from '../channel.js';
import { estimateTokens } from '../dry-run.js';
import { readPromptFile } from '../files/read-input.js';
import { buildRepeatable } from '../repeat.js';
import type { AskOptions, Request } from '../request.js';
import { nameOf, optionsOf, textOf } from './columns.js';
import type { BatchOptions, BatchPlan, BatchRow } from './options.js';
import { isUsedColumn, readRows } from './source.js';
import { invalid, type TableRow } from './table.js';
import { fill, placesIn } from './template.js';

export interface Job {
  place: string;
  /** The name of its answer's file, without `.md`. */
  name: string;
  options: AskOptions;
  /** Kept only for a row without files: ten thousand bundles would not fit in memory. */
  request?: Request;
  row: BatchRow;
  /** This run queued its turn, and did not only join it. */
  isOurs?: boolean;
  /** For results.csv. */
  answer?: string;
}

const MAX_FAULTS_NAMED = 10;

const fault = (why: string) => new TabtetherError('batch_invalid', why);

async function promptOf(
  { cells }: TableRow,
  template: string | undefined,
  cwd: string,
): Promise<Pick<AskOptions, 'prompt' | 'promptSource'>> {
  if (template !== undefined) return { prompt: fill(template, cells) };
  const file = nameOf(cells.get('promptfile'));
  if (file && nameOf(cells.get('prompt'))) throw fault('It has both a prompt and a prompt file.');
  if (!file) return { prompt: textOf(cells.get('prompt')) };
  return { prompt: await readPromptFile(resolve(cwd, file)), promptSource: file };
}

function idOf({ cells }: TableRow, ordinal: number | undefined): string {
  const cell = ordinal ?? cells.get('id');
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

export async function planBatch(
  channel: Channel,
  batch: BatchOptions,
  prefix: string,
): Promise<{ jobs: Job[]; plan: BatchPlan }> {
  const {
    file,
    rows,
    out,
    template,
    encoding,
    dryRun,
    timeoutMs,
    signal,
    withdrawSignal,
    onChecked,
    onProgress,
    prefix: _,
    ...usual
  } = batch;
  const places = template === undefined ? [] : placesIn(template);
  if (template !== undefined && places.length === 0) {
    throw new TabtetherError(
      'invalid_request',
      'The template has no {column} place, so every prompt would be the same.',
    );
  }
  const table = await readRows(batch, places);
  const cwd = resolve(usual.cwd ?? dirname(file ?? '.'));
  const columns = [...new Set(table.flatMap(({ cells }) => [...cells.keys()]))];
  const ignoredColumns = columns.filter((name) => !isUsedColumn(name, places));
  const plan: BatchPlan = { prefix, total: table.length, estimatedTokens: 0, ignoredColumns, secrets: [] };
  const claimed = new Map<string, string>();
  const keysById = new Map<string, string>();

  async function check(source: TableRow, ordinal: number): Promise<Job> {
    const { place, cells } = source;
    const id = idOf(source, columns.includes('id') ? undefined : ordinal);
    const name = plainFileName(id);
    const own = optionsOf(cells, places);
    const key = own.key ?? prefix + id;
    claim(claimed, `id or file name (${name.toLowerCase()})`, place);
    claim(claimed, `key (${key})`, place);
    const after = own.after === undefined ? usual.after : (keysById.get(own.after) ?? own.after);
    keysById.set(id, key);
    const save = own.save === undefined ? usual.save && join(resolve(usual.save), name) : resolve(cwd, own.save);
    // A row that continues a conversation does not start a chat in the batch's project.
    const project = own.project ?? (own.conversation || after ? undefined : usual.project);
    // A cell can only narrow what the caller allows: whoever wrote the file may not be the owner of the secret.
    const allowSecrets = usual.allowSecrets === true && own.allowSecrets !== false;
    const asked = await promptOf(source, template, cwd);
    const options = { ...usual, ...own, ...asked, key, after, save, project, cwd, allowSecrets };
    const request = await buildRepeatable(channel, options);
    plan.estimatedTokens += estimateTokens(request);
    plan.secrets.push(...request.secrets.filter(({ path }) => !plan.secrets.some((known) => known.path === path)));
    return {
      place,
      name,
      options,
      request: options.files ? undefined : request,
      row: { id, key, state: 'not_queued' },
    };
  }

  const jobs: Job[] = [];
  const faults: string[] = [];
  let areAllSecrets = true;
  for (const [at, source] of table.entries()) {
    try {
      jobs.push(await check(source, at + 1));
    } catch (error) {
      if (!(error instanceof TabtetherError) || !isWrongCall(error.code)) throw error;
      areAllSecrets &&= error.code === 'secret_found';
      const why = error.message.replace(`${error.code}: `, '').replace(/In the request, |The request is refused: /, '');
      if (faults.push(invalid(source.place, why).message) === MAX_FAULTS_NAMED) break;
    }
  }
  if (faults.length > 0) throw new TabtetherError(areAllSecrets ? 'secret_found' : 'batch_invalid', faults.join('\n'));
  return { jobs, plan };
}
