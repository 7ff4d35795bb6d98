import { TabtetherError } from '../../../shared/errors.js';
import { conversationTarget, parseTypedConversation } from '../../../shared/identity.js';
import type { Journal } from '../journal/journal.js';
import type { ConversationTarget } from '../providers/tabs.js';
import { conversationOf } from '../turns/destination.js';
import { newestResendOf } from '../turns/resends.js';

/** A conversation as a caller names it: by URL, by id, or by the key of one of its turns. */
export function conversationNamed({ turns }: Journal, typed: string): ConversationTarget {
  const name = typed.trim();
  const isAddress = /^(https?:\/\/)?(www\.)?(chatgpt|chat\.openai)\.com\//i.test(name) || turns.sentIn(name, 'last');
  const turn = isAddress ? undefined : turns.find(name);
  if (!turn?.digest) return conversationTarget(parseTypedConversation(typed)) as ConversationTarget;
  const conversation = conversationOf(newestResendOf(turns, turn));
  if (conversation) return conversation;
  const why = turn.request.temporary ? 'is in a temporary chat' : 'has no conversation yet';
  throw new TabtetherError('state_conflict', `The turn ${name} ${why}.`, { fix: 'To continue it, use `ask --after`.' });
}
