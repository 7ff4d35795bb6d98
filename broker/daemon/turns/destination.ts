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
