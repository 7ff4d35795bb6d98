// Where a turn goes. Code that treats the kinds differently switches on `destinationOf`, so that none is forgotten.
import { targetIdOf } from '../../../shared/identity.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { TurnRecord } from '../journal/records.js';

export type Destination =
  /** `projectUrl` is the page on which the chat starts. */
  | { kind: 'new_chat'; projectUrl: string }
  /** A turn that is queued `after` another has no id until that one is answered. */
  | { kind: 'conversation'; conversationId?: string }
  | { kind: 'new_temporary_chat' }
  /** These two go into the very page of the turn that `earlierKey` names. */
  | { kind: 'temporary_follow_up'; earlierKey: string }
  | { kind: 'steer'; earlierKey: string };

export function destinationOf({ request, identity }: Pick<TurnRecord, 'request' | 'identity'>): Destination {
  const { steers, temporary, after } = request;
  if (steers !== undefined) return { kind: 'steer', earlierKey: steers };
  if (temporary)
    return after === undefined ? { kind: 'new_temporary_chat' } : { kind: 'temporary_follow_up', earlierKey: after };
  if (identity?.namespace === 'chatgpt.bootstrap') return { kind: 'new_chat', projectUrl: identity.projectUrl };
  return { kind: 'conversation', conversationId: identity?.conversationId };
}

export const isNewChat = (turn: TurnRecord): boolean => destinationOf(turn).kind === 'new_chat';

/** The key of the turn in whose page this one must be sent, if it cannot have a page of its own. */
export function pageSharedWith(turn: Pick<TurnRecord, 'request' | 'identity'>): string | undefined {
  const destination = destinationOf(turn);
  return 'earlierKey' in destination ? destination.earlierKey : undefined;
}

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
