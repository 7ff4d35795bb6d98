import { isUnderWay, type Turn } from '../../../shared/wire/turn.js';
import type { Channel } from '../channel.js';
import type { Answers } from './answers.js';
import type { Job } from './job.js';
import type { BatchProgress, BatchRow } from './options.js';
import { newestTurn } from './queue.js';
import type { Results } from './results.js';

const MAX_OPEN_WAITS = 32;
const LOOK_EVERY_MS = 1000;
/** Rewriting results.csv takes at most this share of the time. */
const TABLE_TIME_SHARE = 1 / 20;

export const hasTurn = ({ state }: BatchRow): boolean => !['changed', 'rejected', 'not_queued'].includes(state);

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
    private readonly answers: Answers,
    private readonly results: Results,
    private readonly jobs: Job[],
    /** Those whose answers are not in the folder yet. */
    open: Job[],
    private readonly onProgress?: (progress: BatchProgress) => void,
  ) {
    this.pending = new Set(open.filter(({ row }) => hasTurn(row)));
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
      const first = [...this.pending].find(({ row }) => row.state === 'queued') ?? this.pending.values().next().value;
      if (first && Date.now() >= lookAt) {
        const next = await newestTurn(channel, first.row.key, 0, signal);
        // Its resend may have ended under a key that the feed is not watched for.
        if (isUnderWay(next.state)) this.report({ next });
        else this.due.add(first);
        lookAt = Date.now() + LOOK_EVERY_MS;
      }
      this.writeTableIfDue();
      const page = await channel.callPatiently('events', { cursor, limit: 1000, timeoutMs: LOOK_EVERY_MS }, signal);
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
    const { row } = job;
    const stateBefore = row.state;
    this.byKey.set(turn.key, job);
    if (isUnderWay(turn.state)) return void Object.assign(row, { key: turn.key, state: turn.state });
    await this.answers.take(job, turn);
    const isNews = this.pending.delete(job) || row.state !== stateBefore;
    if (this.running.delete(job)) this.endedInRun++;
    this.tableDueAt ??= Date.now() + this.tablePauseMs;
    if (isNews) this.report({ row });
  }

  private writeTableIfDue(): void {
    const startedAt = Date.now();
    if (this.tableDueAt === undefined || startedAt < this.tableDueAt) return;
    this.results.write();
    this.tableDueAt = this.results.error && Date.now() + LOOK_EVERY_MS;
    this.tablePauseMs = Math.max(LOOK_EVERY_MS, (Date.now() - startedAt) / TABLE_TIME_SHARE);
  }

  private report(news: Pick<BatchProgress, 'row' | 'next'>): void {
    if (!this.onProgress) return;
    const total = this.jobs.length;
    const pace = this.endedInRun > 0 ? (Date.now() - this.startedAt) / this.endedInRun : undefined;
    const remainingMs = pace && Math.round(pace * this.running.size);
    const counts = { done: 0, running: 0, waiting: 0 };
    for (const { row } of this.jobs) {
      if (row.state === 'done') counts.done++;
      else if (row.state === 'queued') counts.waiting++;
      else if (row.state === 'sending' || row.state === 'generating') counts.running++;
    }
    this.onProgress({ total, ended: total - this.pending.size, ...counts, remainingMs, ...news });
  }
}
