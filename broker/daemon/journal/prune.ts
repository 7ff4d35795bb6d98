import type { Base } from '../base.js';

const DAY_MS = 24 * 60 * 60_000;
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
