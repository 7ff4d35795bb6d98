import { randomBytes } from 'node:crypto';
import { mkdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import type { Channel } from '../channel.js';
import type { Caller } from '../submit.js';
import { countdown } from '../waiting.js';
import { Answers, fileOfAnswer } from './answers.js';
import { assignJobs } from './assign.js';
import { Collector, hasTurn } from './collect.js';
import { RunFolder } from './folder.js';
import { type Job, jobFor, type KnownTurns } from './job.js';
import { versionsInOlderFolder } from './older-folder.js';
import type { BatchOptions, BatchResult } from './options.js';
import { type Checked, checkRows } from './plan.js';
import { newestTurn, queueJobs, withdrawJobs } from './queue.js';
import type { Version } from './record.js';
import { printOf } from './record.js';
import { Results, TABLE_NAME } from './results.js';
import { checkPredecessors, knownTurns } from './survey.js';

/** Aborts at the caller's signal, or when the time is up. */
function stopSignal(
  signal: AbortSignal | undefined,
  timeLeftMs: number | undefined,
): { stop: AbortSignal; release(): void } {
  const stopping = new AbortController();
  const abort = (): void => stopping.abort();
  if (signal?.aborted || timeLeftMs === 0) abort();
  signal?.addEventListener('abort', abort);
  const timer = timeLeftMs ? setTimeout(abort, timeLeftMs) : undefined;
  const release = (): void => {
    clearTimeout(timer);
    signal?.removeEventListener('abort', abort);
  };
  return { stop: stopping.signal, release };
}

/** An answer must never take the place of a person's file, so that is found out before anything is sent. */
function refuseTakenFiles(folder: RunFolder, jobs: Job[]): void {
  const isTaken = ({ standing, version }: Job): boolean => {
    const isOlder = folder.record.versions.get(version.row)?.some(({ olderAnswer }) => olderAnswer !== undefined);
    return standing !== 'done' && standing !== 'unfinished' && !isOlder && folder.isPersons(fileOfAnswer(version));
  };
  const paths = jobs.filter(isTaken).map(({ version }) => join(folder.dir, fileOfAnswer(version)));
  if (paths.length === 0) return;
  const message = `An answer would replace what the batch did not write, or what has been edited: ${paths.slice(0, 10).join(', ')}.`;
  throw new TabtetherError('batch_invalid', message, { fix: 'Move or rename each file, and run the same command.' });
}

/** Gives a job for each row, once the record has all their versions. */
async function planJobs(channel: Channel, folder: RunFolder, { rows }: Checked, options: BatchOptions) {
  const { record, dir } = folder;
  const create = () => options.dryRun || mkdirSync(dir, { recursive: true });
  if (record.prefix === undefined) {
    const older = versionsInOlderFolder(dir, rows);
    // It is tried first, so that a batch which is refused leaves nothing behind.
    if (older.length === 0) refuseTakenFiles(folder, assignJobs(rows, record, new Map(), options).jobs);
    create();
    const olderPrefix = older.map(({ key }) => /^batch-[\da-f]{8,}-/.exec(key)?.[0]).find(Boolean);
    record.begin(olderPrefix ?? `batch-${randomBytes(6).toString('hex')}-`, older);
    if (older.length > 0 && !options.dryRun) folder.setAsideIfFree(TABLE_NAME);
  }
  const turns = await knownTurns(channel, record, options);
  const first = assignJobs(rows, record, turns, options);
  refuseTakenFiles(folder, first.jobs);
  let { jobs, fresh } = first;
  // Another run may have claimed a number or a version meanwhile.
  while (fresh.length > 0) {
    record.add(fresh);
    ({ jobs, fresh } = assignJobs(rows, record, turns, { ...options, redo: undefined }));
  }
  for (const [at, job] of jobs.entries()) job.standing = first.jobs[at]?.standing ?? job.standing;
  return { jobs, turns };
}

/** The versions that the input no longer has. Their answers are still collected, but a replaced one is not sent. */
async function formerJobs(channel: Channel, { record }: RunFolder, jobs: Job[], turns: KnownTurns): Promise<Job[]> {
  const current = new Map(jobs.map(({ version }) => [version.row, version]));
  const former = [...record.versions.values()].flat().filter((version) => current.get(version.row) !== version);
  const replaced = former.filter(
    ({ row, key }) => current.has(row) && current.get(row)?.key !== key && turns.get(key)?.state === 'queued',
  );
  if (replaced.length > 0)
    await channel.call('cancel_many', { keys: replaced.map(({ key }) => key), interrupted: true });
  // A key of the caller's may hold another version's turn.
  const isTold = ({ key, version, isNamed }: Version): boolean =>
    record.outcomes.has(version) || !isNamed || !jobs.some((job) => job.version.key === key);
  return former.filter(isTold).map((version) => jobFor(version, 'done'));
}

/** Checks every row, queues those that are missing, and writes each answer as it comes. */
export async function runBatch(channel: Channel, caller: Caller, options: BatchOptions): Promise<BatchResult> {
  const timeLeft = countdown(options.timeoutMs);
  const folder = new RunFolder(options.out, options.dryRun === true);
  const checked = await checkRows(options);
  const { rows: checkedRows, delimiter, ...counted } = checked;
  await checkPredecessors(channel, checkedRows);
  const cursor = options.dryRun ? 0 : (await channel.call('status', {})).cursor;
  const { jobs, turns } = await planJobs(channel, folder, checked, options);
  const standing = { new: 0, changed: 0, redo: 0, unfinished: 0, done: 0 };
  for (const job of jobs) standing[job.standing]++;
  const plan = { ...counted, prefix: options.prefix ?? folder.record.prefix ?? '', standing };
  options.onChecked?.(plan);

  const former = options.dryRun ? [] : await formerJobs(channel, folder, jobs, turns);
  const results = new Results(folder, [...jobs, ...former], delimiter, options.onNote);
  if (!options.dryRun) {
    const answers = new Answers(channel, folder, options, new Set(checkedRows.map(({ row }) => row)));
    const takeFormer = async (): Promise<void> => {
      for (const job of former)
        await answers.take(
          job,
          answers.isFinal(job) || !turns.has(job.version.key)
            ? undefined
            : await newestTurn(channel, job.version.key, 0),
        );
    };
    await takeFormer();
    const open = jobs.filter((job) => !answers.isFinal(job));
    const { withdrawSignal } = options;
    const signal = AbortSignal.any([options.signal, withdrawSignal].filter((each) => each !== undefined));
    const batch = `${basename(folder.dir)
      .replace(/\p{Cc}/gu, '')
      .slice(0, 100)}/${printOf(folder.record.prefix ?? '').slice(0, 8)}`;
    await queueJobs(channel, { ...caller, batch }, open, turns, signal);
    for (const job of jobs) if (!hasTurn(job.row)) await answers.take(job);
    const { stop, release } = stopSignal(signal, timeLeft());
    const withdrawIfAsked = async () => withdrawSignal?.aborted && withdrawJobs(channel, jobs);
    try {
      if (!stop.aborted) results.write();
      await new Collector(channel, answers, results, jobs, open, options.onProgress).run(cursor, stop, withdrawIfAsked);
      await takeFormer();
    } finally {
      release();
      results.write();
    }
  }
  const rows = jobs.map(({ row }) => row);
  const counts: BatchResult['counts'] = {};
  for (const { state } of rows) counts[state] = (counts[state] ?? 0) + 1;
  return { ...plan, results: results.path, resultsError: results.error, counts, rows };
}
