import type { Identity } from '../../../shared/wire/identity.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord } from '../journal/records.js';

/** The account that has a conversation. A prompt that never arrived shows nothing, so only delivered turns count. */
export function accountOfConversation(
  { turns }: Journal,
  identity: Identity | undefined,
): Pick<TurnRecord, 'owner' | 'fingerprint'> {
  return (identity?.namespace === 'chatgpt.conversation' && turns.lastDeliveredIn(identity.conversationId)) || {};
}
