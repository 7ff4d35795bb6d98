import { randomUUID } from 'node:crypto';
import { targetIdOf } from '../../../shared/identity.js';
import type { Answer } from '../../../shared/wire/answer.js';
import type { Journal } from '../journal/journal.js';
import { wantsFiles } from '../journal/made-files.js';
import type { Chore, TurnRecord } from '../journal/records.js';
import { conversationOf, targetIdsOfTurn } from './destination.js';

/** A newer chore of the same kind for the same turn or conversation takes the older one's place. */
export function nameOfChore(chore: Chore): string {
  return `${chore.kind} ${'identity' in chore ? targetIdOf(chore.identity) : chore.key}`;
}

export function namesOfChoresOf(turn: TurnRecord): string[] {
  const { key, state, request } = turn;
  const conversation = conversationOf(turn);
  const targetId = conversation && targetIdOf(conversation);
  const names = [
    state === 'done' && `files ${key}`,
    state === 'stopped' && `partial ${key}`,
    request.title && `rename ${targetId}`,
    request.archive && `archive ${targetId}`,
  ];
  return names.filter((name) => typeof name === 'string');
}

export function addChore({ chores }: Journal, chore: Chore): void {
  chores.set(nameOfChore(chore), chore);
}

/** The targets whose page must stay as it is until an answer's files are fetched. A follow-up could overwrite them. */
export function targetsWithFilesOwed({ chores, turns }: Journal): string[] {
  return chores.entries().flatMap(([, chore]) => (chore.kind === 'files' ? targetIdsOfTurn(turns.get(chore.key)) : []));
}

/** What was asked for along with a turn. Call it in the transaction that ends the turn. */
export function addChoresOf(journal: Journal, turn: TurnRecord, answer?: Answer): void {
  const { key, request, owner } = turn;
  const identity = turn.confirmedAt === undefined ? undefined : conversationOf(turn);
  const id = randomUUID();
  if (wantsFiles(turn) && answer?.artifacts?.length) addChore(journal, { id, key, kind: 'files' });
  if (!identity || !owner) return;
  if (request.title) addChore(journal, { id, key, kind: 'rename', owner, identity, title: request.title });
  if (request.archive && answer) addChore(journal, { id, key, kind: 'archive', owner, identity });
}
