import type { Base } from '../base.js';
import { TOPICS } from '../signals.js';

const DAY_MS = 24 * 60 * 60_000;
const FIRST_PRUNE_MS = 5000;
const PRUNE_EVERY_MS = 6 * 60 * 60_000;
/** Small enough that no batch holds up a send. */
const BATCH = 100;
/** ChatGPT's saved drafts can come back this much later. */
const KEEP_DRAFT_PRINTS_MS = 30 * DAY_MS;

/** Removes the prompts, answers and files of long-settled turns. Keys, digests, timelines and unsettled turns stay. */
export async function prune({ journal, files, settings, signals }: Base): Promise<void> {
  const { db, turns, texts, drafts } = journal;
  const endedBefore = Date.now() - settings.config.keepTextDays * DAY_MS;
  for (let batch = turns.prunable(endedBefore, BATCH); batch.length > 0; batch = turns.prunable(endedBefore, BATCH)) {
    db.transaction(() => {
      for (const turn of batch) texts.drop(turns.change(turn, { pruned: true }));
    });
    await signals.pause(1);
  }
  drafts.deleteOlderThan(Date.now() - KEEP_DRAFT_PRINTS_MS);
  await files.sweep((digest) => texts.isFileUsed(digest));
}

export function keepPruning(base: Base): void {
  let cancel = (): void => {};
  const pruneIn = (ms: number): void => {
    cancel();
    cancel = base.signals.after(ms, () => {
      prune(base).catch((error: unknown) => base.log.fault('pruning', error));
      pruneIn(PRUNE_EVERY_MS);
    });
  };
  pruneIn(FIRST_PRUNE_MS);
  base.signals.on(TOPICS.config, () => pruneIn(0));
}
