import type { Channel } from '../channel.js';
import type { Caller } from '../submit.js';
import { countdown } from '../waiting.js';
import { Collector } from './collect.js';
import type { BatchOptions, BatchResult } from './options.js';
import { planBatch } from './plan.js';
import { checkPredecessors, queueJobs, withdrawJobs } from './queue.js';
import { ResultsFolder } from './results.js';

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

/** Checks every row, queues those that are missing, and writes each answer as it comes. */
export async function runBatch(channel: Channel, caller: Caller, options: BatchOptions): Promise<BatchResult> {
  const timeLeft = countdown(options.timeoutMs);
  const folder = new ResultsFolder(options.out);
  const usualPrefix = folder.keyPrefix();
  const { jobs, plan } = await planBatch(channel, options, options.prefix ?? usualPrefix);
  await checkPredecessors(channel, jobs);
  options.onChecked?.(plan);
  if (!options.dryRun) {
    const { cursor } = await channel.call('status', {});
    folder.create(jobs);
    const { withdrawSignal } = options;
    const signal = AbortSignal.any([options.signal, withdrawSignal].filter((each) => each !== undefined));
    await queueJobs(channel, caller, jobs, signal);
    const { stop, release } = stopSignal(signal, timeLeft());
    const withdrawIfAsked = async () => withdrawSignal?.aborted && withdrawJobs(channel, jobs);
    try {
      folder.writeTable(jobs);
      await new Collector(channel, folder, jobs, options.onProgress).run(cursor, stop, withdrawIfAsked);
    } finally {
      release();
      folder.writeTable(jobs);
    }
  }
  const rows = jobs.map(({ row }) => row);
  const counts: BatchResult['counts'] = {};
  for (const { state } of rows) counts[state] = (counts[state] ?? 0) + 1;
  return { ...plan, results: folder.table, counts, rows };
}
