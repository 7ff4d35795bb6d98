// Requests that name their place by the moment: `current`, `continue` and `interrupt`. Each is settled once, at intake.

import { TabtetherError } from '../../../shared/errors.js';
import { targetIdOf } from '../../../shared/identity.js';
import type { AskParams } from '../../../shared/wire/ask.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord } from '../journal/records.js';
import { RETURN_GRACE_MS } from '../providers/accounts.js';
import type { Registry } from '../providers/registry.js';
import { conversationIn } from '../providers/tabs.js';
import { targetIdsOfTurn } from '../turns/destination.js';
import { isIn } from '../turns/phases.js';
import { newestResendOf } from '../turns/resends.js';
import type { Services } from './services.js';

/** A turn whose key is `current` goes first. */
export const meansCurrent = ({ turns }: Journal, typed: string | undefined): boolean =>
  typed?.trim() === 'current' && !turns.find('current')?.digest;

/** The address of the conversation that the person is looking at. Where that is in doubt, nothing is guessed. */
export function currentConversation(registry: Registry, account?: string): string {
  const shown = registry.connected(account).flatMap(({ tabs }) => tabs.filter(({ active }) => active));
  const [url, ...others] = new Set(shown.flatMap((tab) => conversationIn(tab)?.canonicalUrl ?? []));
  if (url && others.length === 0) return url;
  const message = url
    ? `Several windows show a conversation: ${[url, ...others].join(', ')}.`
    : 'No window of the browser has a saved conversation in front.';
  throw new TabtetherError('state_conflict', message, {
    fix: "Bring one conversation's tab to the front, or give its URL.",
  });
}

/** For methods that only read or change a conversation. */
export async function withCurrent(
  { journal, registry }: Pick<Services, 'journal' | 'registry'>,
  typed: string,
  account?: string,
): Promise<string> {
  if (!meansCurrent(journal, typed)) return typed;
  await registry.awaitReturns(RETURN_GRACE_MS, account);
  return currentConversation(registry, account);
}

/** The request with a conversation or a turn in place of `current` and `continue`. */
export function withPlace({ journal, registry }: Pick<Services, 'journal' | 'registry'>, params: AskParams): AskParams {
  if (meansCurrent(journal, params.conversation))
    return { ...params, conversation: currentConversation(registry, params.account) };
  if (!params.continue) return params;
  const found = params.folder === undefined ? undefined : journal.turns.lastFrom(params.folder);
  if (!found) {
    throw new TabtetherError('state_conflict', 'No turn has been asked from this folder.', {
      fix: 'Name a turn with --after KEY.',
    });
  }
  const last = newestResendOf(journal.turns, found);
  // Nothing can be queued after a turn without an answer, but its conversation can go on.
  const place =
    isIn(last, 'stopped', 'failed') && last.conversationUrl
      ? { conversation: last.conversationUrl }
      : { after: last.key };
  return { ...params, ...place, continue: undefined };
}

/** The turns that are being answered where this one is to go. */
export function runningAt({ turns }: Journal, identity: Identity | undefined, after: string | undefined): TurnRecord[] {
  const before = after === undefined ? undefined : newestResendOf(turns, turns.get(after));
  const targetIds = identity ? [targetIdOf(identity)] : before ? targetIdsOfTurn(before) : [];
  const isThere = (turn: TurnRecord): boolean => targetIdsOfTurn(turn).some((id) => targetIds.includes(id));
  return turns.unsettled().filter((turn) => isIn(turn, 'permitted', 'generating') && isThere(turn));
}
