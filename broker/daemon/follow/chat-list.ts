import { LIST_EXTRA_MS, MOST_LISTED_CHATS } from '../../../shared/limits.js';
import type { Chat } from '../../../shared/wire/chat.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { ResultOf } from '../../../shared/wire/provider/commands.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord } from '../journal/records.js';
import type { Binding } from '../providers/binding.js';
import { isNewChat } from '../turns/destination.js';

export type ChatList = ResultOf<'list_chats'>;

export const reachesBackTo = ({ isListed, completeSince = Infinity }: ChatList, time: number): boolean =>
  isListed === true && completeSince <= time;

/** The sidebar has pinned chats first and Work's last, however old. A chat without a time may be the newest. */
export function newestIdsFirst(chats: Chat[]): string[] {
  const timeOf = ({ updatedAt = '' }: Chat): number => Date.parse(updatedAt) || Number.MAX_SAFE_INTEGER;
  return [...chats].sort((one, other) => timeOf(other) - timeOf(one)).map(({ conversationId }) => conversationId);
}

/** One command loads pages only for a few seconds, so it is repeated while the list grows. */
export async function listBackTo(
  page: Binding,
  identity: Identity,
  backTo: number,
  awaitLoad: () => Promise<void>,
): Promise<ChatList> {
  for (let [known, isPaged] = [0, false]; ; ) {
    const list = await page.run({ kind: 'list_chats', identity, backTo }, LIST_EXTRA_MS);
    const { length } = list.chats;
    isPaged ||= list.isPaged === true;
    const mayGrow = list.hasMore && length > known && length < MOST_LISTED_CHATS;
    if (reachesBackTo(list, backTo) || !mayGrow) return { ...list, isPaged };
    known = length;
    await awaitLoad();
  }
}

/** The journal shows that this conversation was not begun by the turn. */
export function isAnothersChat({ turns }: Journal, turn: TurnRecord, conversationId: string): boolean {
  const first = turns.sentIn(conversationId, 'first');
  if (!first || first.key === turn.key) return false;
  return isNewChat(first) || (first.sentAt ?? 0) < (turn.sentAt ?? 0);
}
