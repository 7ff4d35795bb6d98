import { existsSync } from 'node:fs';
import { hasCode, toErrorInfo } from '../../../shared/errors.js';
import { shortfallsOf } from '../../../shared/shortfall.js';
import { isUnderWay, type Turn } from '../../../shared/wire/turn.js';
import { deliver } from '../answers/delivery.js';
import type { Channel } from '../channel.js';
import type { BatchProgress, BatchRow } from './options.js';
import type { Job } from './plan.js';
import { newestTurn } from './queue.js';
import { cellOf, type ResultsFolder } from './results.js';

const MAX_OPEN_WAITS = 32;
const LOOK_EVERY_MS = 1000;
/** Rewriting results.csv takes at most this share of the time. */
const TABLE_TIME_SHARE = 1 / 20;

const hasTurn = ({ state }: BatchRow): boolean => !['changed', 'rejected', 'not_queued'].includes(state);

/** Learns from the event feed which turns have ended, and writes their answers. */
export class Collector {
  private readonly byKey: Map<string, Job>;
  private readonly pending: Set<Job>;
  /** Those whose turn has ended, and whose answer is still to be fetched. */
  private readonly due = new Set<Job>();
  /** Only those that end in this run tell the pace. */
  private readonly running: Set<Job>;
  private readonly ending = new AbortController();
  private readonly startedAt = Date.now();
  private openWaits = 0;
  private endedInRun = 0;
  private tableDueAt?: number;
  private tablePauseMs = 0;
  private failure?: { error: unknown };

  constructor(
    private readonly channel: Channel,
    private readonly folder: ResultsFolder,
    private readonly jobs: Job[],
    private readonly onProgress?: (progress: BatchProgress) => void,
  ) {
    this.pending = new Set(jobs.filter(({ row }) => hasTurn(row)));
    this.byKey = new Map([...this.pending].map((job) => [job.row.key, job]));
    this.running = new Set([...this.pending].filter(({ row }) => isUnderWay(row.state as Turn['state'])));
    for (const job of this.pending) if (!this.running.has(job)) this.due.add(job);
  }

  /**
   * Until every row has ended, or the signal. `cursor` is from before the rows were queued. `afterWaiting` comes before
   * the last answers are written, which can take a while.
   */
  async run(cursor: number, stop: AbortSignal, afterWaiting: () => Promise<unknown>): Promise<void> {
    for (const job of this.jobs) if (job.row.error) this.report({ row: job.row });
    const end = (): void => this.ending.abort();
    stop.addEventListener('abort', end);
    try {
      if (!stop.aborted) await this.followFeed(cursor);
    } catch (error) {
      if (!this.ending.signal.aborted) throw error;
    } finally {
      end();
    }
    await afterWaiting();
    if (this.failure) throw this.failure.error;
    // However soon the batch ends, the answers that are already there get their files.
    for (const job of this.pending) {
      if (!this.running.has(job) || this.due.has(job))
        await this.take(job, await newestTurn(this.channel, job.row.key, 0));
    }
  }

  private async followFeed(from: number): Promise<void> {
    const { channel } = this;
    const { signal } = this.ending;
    for (let cursor = from, lookAt = 0; this.pending.size > 0; ) {
      this.openMoreWaits();
      const [first] = this.pending;
      if (first && Date.now() >= lookAt) {
        const next = await newestTurn(channel, first.row.key, 0, signal);
        // Its resend may have ended under a key that the feed is not watched for.
        if (isUnderWay(next.state)) this.report({ next });
        else this.due.add(first);
        lookAt = Date.now() + LOOK_EVERY_MS;
      }
      this.writeTableIfDue();
      const page = await channel.call('events', { cursor, limit: 1000, timeoutMs: LOOK_EVERY_MS }, signal);
      cursor = page.cursor;
      for (const { key = '', type, state } of page.events) {
        const job = this.byKey.get(key);
        if (!job || state === undefined || type !== state) continue;
        if (!isUnderWay(state)) this.due.add(job);
        else if (this.pending.has(job)) job.row.state = state;
      }
    }
  }

  /** A wait stays open while a refused prompt is sent again. */
  private openMoreWaits(): void {
    const { signal } = this.ending;
    for (const job of this.due) {
      if (this.openWaits >= MAX_OPEN_WAITS || signal.aborted) return;
      this.due.delete(job);
      this.openWaits++;
      newestTurn(this.channel, job.row.key, undefined, signal)
        .then((turn) => this.take(job, turn))
        .catch((error: unknown) => {
          if (signal.aborted) return void this.due.add(job);
          this.failure = { error };
          this.ending.abort();
        })
        .finally(() => {
          this.openWaits--;
          if (this.pending.size === 0) this.ending.abort();
          this.openMoreWaits();
        });
    }
  }

  private async take(job: Job, turn: Turn): Promise<void> {
    const { row, options } = job;
    const stateBefore = row.state;
    const { state, conversationUrl, resendable, error } = turn;
    Object.assign(row, { key: turn.key, state, conversationUrl, resendable, error, model: turn.answer?.model });
    this.byKey.set(turn.key, job);
    if (isUnderWay(state)) return;
    try {
      const { answer, extracted } = await deliver(this.channel, turn, options);
      const text = extracted ?? (answer && (answer.markdown.trim() ? answer.markdown : filesIn(turn, answer)));
      if (answer) Object.assign(row, remarksOn(answer));
      job.answer = text && cellOf(text);
      // A reply that passed over the row's tool is mostly a question back, which must not pass for the result.
      if (text !== undefined && !answer?.toolIgnored) row.path = this.folder.writeAnswer(job, text);
      else if (state === 'done' && turn.pruned && existsSync(this.folder.pathOf(job))) {
        Object.assign(row, { path: this.folder.pathOf(job), error: undefined });
      }
    } catch (failure) {
      if (!hasCode(failure, 'extract_failed', 'output_unwritable')) throw failure;
      row.error = toErrorInfo(failure);
    }
    const isNews = this.pending.delete(job) || state !== stateBefore;
    if (this.running.delete(job)) this.endedInRun++;
    this.tableDueAt ??= Date.now() + this.tablePauseMs;
    if (isNews) this.report({ row });
  }

  private writeTableIfDue(): void {
    const startedAt = Date.now();
    if (this.tableDueAt === undefined || startedAt < this.tableDueAt) return;
    this.tableDueAt = undefined;
    this.folder.writeTable(this.jobs);
    this.tablePauseMs = Math.max(LOOK_EVERY_MS, (Date.now() - startedAt) / TABLE_TIME_SHARE);
  }

  private report(news: Pick<BatchProgress, 'row' | 'next'>): void {
    const total = this.jobs.length;
    const pace = this.endedInRun > 0 ? (Date.now() - this.startedAt) / this.endedInRun : undefined;
    const remainingMs = pace && Math.round(pace * this.running.size);
    this.onProgress?.({ total, ended: total - this.pending.size, remainingMs, ...news });
  }
}

function remarksOn(answer: NonNullable<Turn['answer']>): Pick<BatchRow, 'lossy' | 'shortfalls' | 'madeFiles'> {
  const unlessEmpty = (list: string[] = []) => (list.length > 0 ? list : undefined);
  const madeFiles = unlessEmpty(answer.artifacts?.flatMap(({ path }) => path ?? []));
  return { lossy: answer.lossy, shortfalls: unlessEmpty(shortfallsOf(answer)), madeFiles };
}

/** What stands in the file of an answer that has no text. */
function filesIn({ key }: Turn, { artifacts = [] }: NonNullable<Turn['answer']>): string {
  const lines = artifacts.map(({ kind, name, ref, path }) =>
    path
      ? `ChatGPT made the ${kind} ${path}\n`
      : `ChatGPT made the ${kind} ${name ?? ref}. \`tabtether files ${key} --save DIR\` gets it.\n`,
  );
  return lines.join('');
}
