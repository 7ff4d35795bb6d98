// What the broker knows of a run. It only looks: a wait on a key that was never asked for would bar that key.

import { hasCode } from '../../../shared/errors.js';
import type { Turn } from '../../../shared/wire/turn.js';
import type { Channel } from '../channel.js';
import type { KnownTurns } from './job.js';
import type { BatchOptions } from './options.js';
import type { CheckedRow } from './plan.js';
import type { RunRecord } from './record.js';
import { invalid } from './table.js';

async function shownTurn(channel: Channel, key: string): Promise<Turn | undefined> {
  try {
    return (await channel.call('show', { key })).turn;
  } catch (error) {
    if (hasCode(error, 'key_unknown')) return undefined;
    throw error;
  }
}

/** A row may follow only an earlier row or a known turn. */
export async function checkPredecessors(channel: Channel, rows: CheckedRow[]): Promise<void> {
  const known = new Set<string | undefined>([undefined]);
  for (const { place, options, follows } of rows) {
    const { after, key } = options;
    if (!follows && !known.has(after) && !(await shownTurn(channel, after as string)))
      throw invalid(place, `${after} is neither an earlier row's id nor a key.`);
    known.add(follows ? undefined : after).add(key);
  }
}

export async function knownTurns(
  channel: Channel,
  record: RunRecord,
  { prefix = record.prefix ?? '', redo }: BatchOptions,
): Promise<KnownTurns> {
  const open = [...record.versions.values()]
    .flat()
    .filter(({ version }) => record.outcomes.get(version)?.answer.artifacts || !record.outcomes.has(version));
  const listed = new Map<string, Turn>();
  for (let before: string | undefined, more = open.length > 0; more; ) {
    const page = await channel.call('list', { prefix, before, limit: 1000 });
    for (const { promptPreview: _, ...turn } of page.turns) listed.set(turn.key, turn);
    [before, more] = [page.turns.at(-1)?.key, page.more];
  }
  const newest = async (key: string): Promise<Turn | undefined> => {
    // A list has no answers, by which a redo judges.
    const isListed = key.startsWith(prefix) && !(redo && listed.get(key)?.state === 'done');
    const turn = isListed ? listed.get(key) : await shownTurn(channel, key);
    return turn?.resentAs ? newest(turn.resentAs) : turn;
  };
  const turns: KnownTurns = new Map();
  for (const { key } of open) {
    const turn = await newest(key);
    if (turn) turns.set(key, turn);
  }
  return turns;
}
