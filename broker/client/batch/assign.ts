// Ties each row of the input to a version in the record, and adds those that are new, changed or redone.

import { basename } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import { MAX_KEY_LENGTH } from '../../../shared/limits.js';
import { shortfallsOf } from '../../../shared/shortfall.js';
import { isUnderWay } from '../../../shared/wire/turn.js';
import { plainFileName } from '../answers/plain-name.js';
import { extractFrom } from './answers.js';
import { cellOf } from './columns.js';
import { type Job, jobFor, type KnownTurns } from './job.js';
import type { BatchOptions, Standing } from './options.js';
import { type CheckedRow, refuseRows } from './plan.js';
import { printOf, type RunRecord, type Version } from './record.js';

class Assignment {
  readonly jobs = new Map<CheckedRow, Job>();
  readonly fresh: Version[] = [];
  private readonly redo: Set<string>;
  private lastNumber = 0;

  constructor(
    private readonly record: RunRecord,
    private readonly turns: KnownTurns,
    private readonly batch: BatchOptions,
  ) {
    this.redo = new Set(
      [batch.redo ?? []]
        .flat()
        .flatMap((words) => words.split(','))
        .map((word) => word.trim()),
    );
  }

  add(checked: CheckedRow): void {
    const { prefix = '' } = this.batch;
    const before = this.jobs.get(checked.follows as CheckedRow);
    const versions = this.record.versions.get(checked.row) ?? [];
    const same = versions.findLast(
      (version) =>
        version.words === checked.words &&
        version.after === before?.version.version &&
        (checked.options.key !== undefined || version.key.startsWith(prefix)) &&
        this.hasSameFiles(version, checked),
    );
    const isRedone = same && this.isRedone(same, checked);
    const version = same && !isRedone ? same : this.newVersion(checked, versions, before, isRedone);
    const standing =
      version === same ? this.standingOf(same) : isRedone ? 'redo' : versions.length > 0 ? 'changed' : 'new';
    this.jobs.set(checked, { ...jobFor(version, standing), checked, afterKey: before?.version.key });
  }

  /** A redo that names no row is a slip of the finger. */
  checkRedo(): void {
    const ids = new Set([...this.jobs.values()].map(({ row }) => row.id));
    const unknown = [...this.redo].find((word) => !['failed', 'lossy', 'all'].includes(word) && !ids.has(word));
    if (unknown !== undefined)
      throw new TabtetherError(
        'batch_invalid',
        `--redo takes failed, lossy, all or ids, and no row has the id "${unknown}".`,
      );
  }

  private wasTaken({ version, key, olderAnswer }: Version): boolean {
    return (
      this.record.outcomes.has(version) || !!olderAnswer || (this.turns.get(key)?.state ?? 'not_sent') !== 'not_sent'
    );
  }

  /** Files that can no longer be read or sent are no change. Older rules chose other files, so what they left unsent is. */
  private hasSameFiles(version: Version, { files, refusal }: CheckedRow): boolean {
    if (refusal) return this.wasTaken(version);
    return version.files === files && (version.olderAnswer === undefined || !files || this.wasTaken(version));
  }

  private standingOf({ version, key, olderAnswer }: Version): Standing {
    return this.record.outcomes.has(version) || olderAnswer || this.turns.get(key)?.state === 'done'
      ? 'done'
      : 'unfinished';
  }

  /** An `unknown` turn may have been sent, so only its id or `all` asks it again. */
  private isRedone({ version, key, id }: Version, { options }: CheckedRow): boolean {
    const { redo } = this;
    const turn = this.turns.get(key);
    const answer = this.record.outcomes.get(version)?.answer ?? turn?.answer;
    if (redo.size === 0 || (!answer && (!turn || turn.state === 'not_sent' || isUnderWay(turn.state)))) return false;
    const hasFailed = answer
      ? !!extractFrom(answer, options.extract).error
      : turn?.state === 'failed' || turn?.state === 'stopped';
    const isLossy = !!answer && shortfallsOf(answer).length > 0;
    return redo.has('all') || redo.has(id) || (redo.has('failed') && hasFailed) || (redo.has('lossy') && isLossy);
  }

  private nextNumber(): string {
    do this.lastNumber++;
    while (this.record.rowsById.has(`${this.lastNumber}`));
    return `${this.lastNumber}`;
  }

  /** Its name and key follow from the record and the row, so two runs that add it at once add the same. */
  private newVersion(checked: CheckedRow, earlier: Version[], before: Job | undefined, isRedone?: boolean): Version {
    const { row, words, files, input, options } = checked;
    const { prefix, file } = this.batch;
    const id = earlier[0]?.id ?? checked.id ?? this.nextNumber();
    const after = before?.version.version;
    const version = printOf([row, words, files, after, prefix, earlier.length]);
    const plain = (prefix ?? this.record.prefix) + id;
    const isPlain =
      (checked.id !== undefined || prefix !== undefined) && !earlier.some(({ key }) => key.startsWith(plain));
    const ownKey = isRedone ? undefined : options.key;
    const key = ownKey ?? (isPlain ? plain : `${plain.slice(0, MAX_KEY_LENGTH - 9)}.${version.slice(0, 8)}`);
    const isNamed = ownKey !== undefined || (isPlain && prefix !== undefined) || undefined;
    const made = {
      version,
      row,
      id,
      key,
      isNamed,
      words,
      files,
      after,
      source: file && basename(file),
      prompt: cellOf(options.prompt),
      input,
    };
    this.fresh.push(made);
    return made;
  }
}

function refuseOtherFile(jobs: Job[], record: RunRecord): void {
  const otherSource = ({ version }: Job): string | undefined => {
    const source = record.versions.get(version.row)?.at(-1)?.source;
    return version.source && source !== version.source ? source : undefined;
  };
  const clash = jobs.find((job) => job.standing === 'changed' && otherSource(job));
  if (!clash || jobs.some(({ standing }) => standing !== 'changed' && standing !== 'new')) return;
  throw new TabtetherError(
    'batch_invalid',
    `The folder holds the answers to ${otherSource(clash)}, which also has the id ${clash.row.id}.`,
    {
      fix: 'Choose another --out folder. If this is a new version of that file, give it that name.',
    },
  );
}

/** `fresh` are the versions that the record lacks. Nothing is written. */
export function assignJobs(rows: CheckedRow[], record: RunRecord, turns: KnownTurns, batch: BatchOptions) {
  const assignment = new Assignment(record, turns, batch);
  for (const row of rows) assignment.add(row);
  assignment.checkRedo();
  const [jobs, fresh] = [[...assignment.jobs.values()], new Set(assignment.fresh)];
  refuseRows(
    jobs.flatMap(({ checked, version }) => {
      const owner = record.rowsById.get(plainFileName(version.id).toLowerCase()) ?? version.row;
      const clash =
        owner !== version.row &&
        new TabtetherError('batch_invalid', `Another row in this folder has the file of the id ${version.id}.`);
      const error = fresh.has(version) && (checked?.refusal ?? clash);
      return error ? { place: checked?.place ?? '', error } : [];
    }),
  );
  refuseOtherFile(jobs, record);
  return { jobs, fresh: assignment.fresh };
}
