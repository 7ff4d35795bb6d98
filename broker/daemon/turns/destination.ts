import { targetIdOf } from '../../../shared/identity.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { TurnRecord } from '../journal/records.js';

export function conversationOf({
  conversationId,
  conversationUrl,
}: TurnRecord): Extract<Identity, { conversationId: string }> | undefined {
  if (!conversationId || !conversationUrl) return undefined;
  return { namespace: 'chatgpt.conversation', conversationId, canonicalUrl: conversationUrl };
}

export function targetIdsOfTurn(turn: TurnRecord): string[] {
  return [turn.identity, conversationOf(turn)].flatMap((identity) => (identity ? targetIdOf(identity) : []));
}

/** The turn in whose very page this one must be sent: the one that it steers, or that it follows in a temporary chat. */
export function pageSharedWith({ request }: TurnRecord): string | undefined {
  return request.steers ?? (request.temporary ? request.after : undefined);
}
