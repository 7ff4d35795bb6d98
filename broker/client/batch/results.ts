// results.csv for a spreadsheet, and results.jsonl for a program.

import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import { stringify } from 'csv-stringify/sync';
import { describeError, type ErrorInfo, hasCode } from '../../../shared/errors.js';
import { linesOnFiles } from '../../../shared/message-files.js';
import { extractFrom, fileOfAnswer, textOfAnswer } from './answers.js';
import { cellOf, textOf } from './columns.js';
import type { RunFolder } from './folder.js';
import type { Job } from './job.js';
import { plainName } from './table.js';
export const TABLE_NAME = 'results.csv';
const COLUMNS = ['id', 'state', 'key', 'file', 'conversation', 'model', 'note', 'prompt', 'answer'];
/** Some spreadsheets have no more than about a thousand columns. */
const MAX_FIELDS = 500;

/** What a spreadsheet would run as a formula gets a `'` in front. A number with a sign stays a number. */
const guarded = (cell: string): string =>
  /^\s*[=+\-@＝＋－＠]|^[\t\r]/.test(cell) && !/^[+-]\d+([.,]\d+)*%?$/.test(cell) ? `'${cell}` : cell;

/** All that is known of a row. Until it has a new answer, its newest earlier one stands in. */
function resultOf({ record, dir }: RunFolder, { row, version, checked }: Job) {
  const answered = (record.versions.get(version.row) ?? []).flatMap((one) => {
    const outcome = record.outcomes.get(one.version);
    return outcome ? { ...outcome, prompt: one.prompt } : [];
  });
  const own = answered.find((outcome) => outcome.answered === version.version);
  const shown = own ?? answered.at(-1);
  const { markdown, ...details } = shown?.answer ?? {};
  const { extracted } = shown ? extractFrom(shown.answer, checked?.options.extract) : {};
  const earlierFile = shown && !own && existsSync(join(dir, fileOfAnswer(version))) ? fileOfAnswer(version) : undefined;
  const notes = [
    !checked && 'This row is no longer in the input.',
    shown && !own && 'The answer is the one from before the row was changed or redone.',
    row.reused && 'Its key already had this turn, so nothing was sent.',
    row.error?.message,
    ...(row.shortfalls ?? []),
    ...(own ? linesOnFiles(own.answer) : []),
  ];
  const earlier = answered
    .filter((one) => one !== own)
    .map(({ key, prompt, answer }) => ({ key, prompt, answer: answer.markdown }));
  return {
    cell: extracted ?? (shown && textOfAnswer(shown.answer)),
    fields: checked?.options.extract === 'json' && extracted ? (JSON.parse(extracted) as unknown) : undefined,
    line: {
      id: row.id,
      state: row.state,
      key: row.key,
      input: checked?.input ?? version.input,
      prompt: checked?.options.prompt ?? version.prompt,
      answer: markdown,
      extracted,
      ...details,
      file: row.path ? basename(row.path) : earlierFile,
      conversationUrl: row.conversationUrl ?? shown?.conversationUrl,
      note: notes.filter(Boolean).join(' ') || undefined,
      error: row.error,
      earlier: earlier.length > 0 ? earlier : undefined,
    },
  };
}

type Result = ReturnType<typeof resultOf>;

const fieldsOf = ({ fields }: Result): Record<string, unknown> =>
  typeof fields === 'object' && fields && !Array.isArray(fields) ? { ...fields } : {};

function tableOf(results: Result[], delimiter: string): string {
  const isOwnColumn = (name: string): boolean =>
    plainName(name) === 'id' ||
    (plainName(name) === 'prompt' && results.every(({ line }) => (line.input[name] ?? line.prompt) === line.prompt));
  const inputs = [...new Set(results.flatMap(({ line }) => Object.keys(line.input)))].filter(
    (name) => !isOwnColumn(name),
  );
  const fields = [...new Set(results.flatMap((result) => Object.keys(fieldsOf(result))))].slice(0, MAX_FIELDS);
  const header = [...COLUMNS];
  const addColumn = (name: string, kind: string): void => {
    const isTaken = header.some((other) => plainName(other) === plainName(name));
    header.push(isTaken ? `${kind} ${name}` : name);
  };
  for (const name of inputs) addColumn(name, 'input');
  for (const name of fields) addColumn(name, 'answer');
  // Where cells are parted by semicolons, the comma is the decimal sign.
  const local = (value: unknown): unknown =>
    typeof value === 'number' && delimiter === ';' ? `${value}`.replace('.', ',') : value;
  const own = (holder: Record<string, unknown>, name: string): unknown =>
    Object.hasOwn(holder, name) ? local(holder[name]) : '';
  const records = results.map((result) => {
    const { id, state, key, file, conversationUrl, model, note, prompt, input } = result.line as Result['line'] & {
      model?: string;
    };
    const found = fieldsOf(result);
    return [
      id,
      state,
      key,
      file,
      conversationUrl,
      model,
      note,
      prompt,
      result.cell,
      ...inputs.map((name) => own(input, name)),
      ...fields.map((name) => own(found, name)),
    ];
  });
  const cells = [header, ...records].map((record) => record.map((cell) => guarded(cellOf(textOf(cell)))));
  const text = stringify(cells, { delimiter, quoted_match: /[,;\t\r]/ });
  // Excel reads UTF-8 only after a byte-order mark.
  return /\P{ASCII}/u.test(text) ? `\uFEFF${text}` : text;
}

export class Results {
  path: string;
  /** Why the last try failed. A spreadsheet that has a file open locks it, and that must stop nothing. */
  error?: ErrorInfo;
  private readonly told = new Set<string>();

  constructor(
    private readonly folder: RunFolder,
    private readonly jobs: Job[],
    private readonly delimiter: string | undefined,
    private readonly onNote?: (note: string) => void,
  ) {
    this.path = join(folder.dir, TABLE_NAME);
  }

  write(): void {
    const { folder } = this;
    const present = new Set(this.jobs.flatMap(({ checked, version }) => (checked ? version.row : [])));
    const hasLeft = ({ version }: Job): boolean =>
      !present.has(version.row) &&
      folder.record.versions.get(version.row)?.findLast((one) => folder.record.outcomes.has(one.version)) === version;
    const results = this.jobs.filter((job) => job.checked || hasLeft(job)).map((job) => resultOf(folder, job));
    this.error = undefined;
    this.tryToWrite('results.jsonl', results.map(({ line }) => `${JSON.stringify(line)}\n`).join(''));
    this.path = this.tryToWrite(TABLE_NAME, tableOf(results, this.delimiter === ';' ? ';' : ',')) ?? this.path;
  }

  private tryToWrite(name: string, text: string): string | undefined {
    const usual = join(this.folder.dir, name);
    try {
      const path = this.folder.write(name, text);
      if (path !== usual) this.tell(`${usual} has been edited, so the results go to ${basename(path)}.`);
      return path;
    } catch (error) {
      if (!hasCode(error, 'output_unwritable') && !(error instanceof Error && 'syscall' in error)) throw error;
      const fix = 'Close the file, and run the same command. No row is sent again.';
      this.error = {
        ...describeError('output_unwritable', `${usual} cannot be written; it may be open in another program.`),
        fix,
      };
      this.tell(`${this.error.message} The batch goes on, and tries again.`);
      return undefined;
    }
  }

  private tell(note: string): void {
    if (!this.told.has(note)) this.onNote?.(note);
    this.told.add(note);
  }
}
