import { describeError, TabtetherError } from '../../../shared/errors.js';
import type { Params, Result } from '../../../shared/wire/methods.js';
import { refuseInDoubt } from '../journal/custody.js';
import { erase, wipe } from '../journal/erase.js';
import type { Journal } from '../journal/journal.js';
import { chatOf } from '../journal/prune.js';
import type { TurnRecord } from '../journal/records.js';
import { isIn } from '../turns/phases.js';
import { breakOff, cancelOrStop } from '../turns/transitions.js';
import { conversationNamed } from './conversation-name.js';
import type { Services } from './services.js';

type Uses = Pick<Services, 'journal' | 'files' | 'views'>;

/** A temporary chat has no address, so it is named by the key of one of its turns. */
function turnsIn(journal: Journal, conversation: string): TurnRecord[] {
  const { turns } = journal;
  const named = turns.find(conversation.trim());
  if (named?.request.temporary) return turns.temporary().filter((turn) => chatOf(turn) === chatOf(named));
  const { conversationId } = conversationNamed(journal, conversation);
  const found = turns.list({ conversationId }, Number.MAX_SAFE_INTEGER);
  if (found.length === 0) throw new TabtetherError('key_unknown', 'No turn of that conversation is in the journal.');
  return found;
}

/** A resend has the same prompt as its first send, and a steer the same answer as the turn that it steers. */
function withRelatives(
  { turns }: Journal,
  named: TurnRecord[],
  { andFollowUps }: { andFollowUps: boolean },
): TurnRecord[] {
  const links = turns.links();
  const neighbours = new Map<string, string[]>();
  const join = (from: string, to: string): unknown => neighbours.set(from, [...(neighbours.get(from) ?? []), to]);
  for (const { key, shares, waitsFor } of links) {
    if (shares !== null) join(key, shares);
    if (shares !== null) join(shares, key);
    if (waitsFor !== null && andFollowUps) join(waitsFor, key);
  }
  const keys = new Set(named.map(({ key }) => key));
  for (const key of keys) for (const other of neighbours.get(key) ?? []) keys.add(other);
  return [...keys].map((key) => turns.get(key)).sort((one, other) => one.seq - other.seq);
}

/** A page is watching such a turn by its text, and its conversation's next turn waits for its end. */
function refuseIfRunning(turn: TurnRecord): void {
  if (!isIn(turn, 'permitted', 'generating')) return;
  throw new TabtetherError('state_conflict', `The turn ${turn.key} is being answered, so nothing was erased.`, {
    fix: 'Wait for it, or end it with `tabtether stop KEY` (without a browser: `resolve KEY --abandon`). Then forget it.',
  });
}

function settle(journal: Journal, turn: TurnRecord): void {
  if (turn.state === 'unknown') breakOff(journal, turn, describeError('abandoned', 'A person gave the turn up.'));
  else cancelOrStop(journal, turn, 'cancel');
}

/** It replies once the text is off the disk. A repeat does no harm, and finishes an erasure that has failed half-way. */
export async function forget(uses: Uses, { keys, conversation }: Params<'forget'>): Promise<Result<'forget'>> {
  const { journal, views } = uses;
  const { db, turns, custody } = journal;
  if (Boolean(keys?.length) === (conversation !== undefined)) {
    throw new TabtetherError('invalid_request', 'Give either keys or a conversation.');
  }
  // The text would stay in the journal that is missing, or in the one that this stands in for.
  refuseInDoubt(custody);
  const named = conversation === undefined ? (keys ?? []).map((key) => turns.get(key)) : turnsIn(journal, conversation);
  const chosen = withRelatives(journal, named, { andFollowUps: conversation !== undefined });
  const current = (): TurnRecord[] => chosen.map(({ key }) => turns.get(key));
  chosen.forEach(refuseIfRunning);
  db.transaction(() => chosen.forEach((turn) => void settle(journal, turn)));
  await erase(uses, current(), 'forgotten');
  wipe(journal, { rewrite: true });
  return { turns: current().map((turn) => views.outline(turn)), setAside: custody.setAside() };
}
