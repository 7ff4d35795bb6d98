// What is erased unasked: a temporary chat's text, copies of uploads, and, if `keepTextDays` is set, older texts.

import { isUnderWay } from '../../../shared/wire/turn.js';
import type { Base } from '../base.js';
import { TOPICS } from '../signals.js';
import { erase, isWipeDue, wipe } from './erase.js';
import type { Journal } from './journal.js';
import type { TurnRecord } from './records.js';

const HOUR_MS = 60 * 60_000;
const DAY_MS = 24 * HOUR_MS;
const FIRST_PRUNE_MS = 5000;
/** Small enough that no batch holds up a send. */
const BATCH = 100;
/** ChatGPT's saved drafts can come back this much later. */
const KEEP_DRAFT_PRINTS_MS = 30 * DAY_MS;
const KEEP_UPLOADS_MS = 90 * DAY_MS;
/** Rewriting a larger journal would hold up the broker's other work, so only `forget` does that. */
const MAX_REWRITTEN_BYTES = 32 * 1024 * 1024;

/** The turns of one temporary chat share its identity. */
export const chatOf = ({ identity, key }: TurnRecord): string =>
  identity?.namespace === 'chatgpt.bootstrap' ? identity.bootstrapKey : key;

function turnsOfEndedTemporaryChats({ turns }: Journal): TurnRecord[] {
  const kept = turns.temporary().filter(({ pruned }) => !pruned);
  const isRecent = ({ state, endedAt = Infinity }: TurnRecord): boolean =>
    isUnderWay(state) || endedAt > Date.now() - DAY_MS;
  const goingOn = new Set(kept.filter(isRecent).map(chatOf));
  return kept.filter((turn) => !goingOn.has(chatOf(turn)));
}

async function eraseOldTexts(base: Base, keepDays: number): Promise<void> {
  const endedBefore = Date.now() - keepDays * DAY_MS;
  const next = (): TurnRecord[] => base.journal.turns.prunable(endedBefore, BATCH);
  for (let batch = next(); batch.length > 0; batch = next()) {
    await erase(base, batch, 'age');
    await base.signals.pause(1);
  }
}

export async function prune(base: Base): Promise<void> {
  const { journal, files, settings } = base;
  const { db, turns, texts, drafts, custody } = journal;
  // The files that this journal does not know may belong to the turns that it lacks.
  if (custody.fault()) return;
  const temporary = turnsOfEndedTemporaryChats(journal);
  if (temporary.length > 0) await erase(base, temporary, 'temporary');
  const { keepTextDays } = settings.config;
  if (keepTextDays !== undefined) await eraseOldTexts(base, keepTextDays);
  texts.releaseUploads(Date.now() - KEEP_UPLOADS_MS);
  drafts.deleteOlderThan(Date.now() - KEEP_DRAFT_PRINTS_MS);
  if (isWipeDue(journal)) wipe(journal, { rewrite: db.sizeInBytes() <= MAX_REWRITTEN_BYTES });
  await files.sweep(
    (digest) => texts.isFileUsed(digest),
    (seq) => turns.numbered([seq])[0],
  );
}

export function keepPruning(base: Base): void {
  let cancel = (): void => {};
  const pruneIn = (ms: number): void => {
    cancel();
    cancel = base.signals.after(ms, () => {
      prune(base).catch((error: unknown) => base.log.fault('pruning', error));
      pruneIn(HOUR_MS);
    });
  };
  pruneIn(FIRST_PRUNE_MS);
  base.signals.on(TOPICS.config, () => pruneIn(0));
}
