// The account's list of chats, as far back as a press.

import { hasCode } from '../../../shared/errors.js';
import { LIST_EXTRA_MS, MOST_LISTED_CHATS } from '../../../shared/limits.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { ResultOf } from '../../../shared/wire/provider/commands.js';
import type { Binding } from '../targets/binding.js';

export type ChatList = ResultOf<'list_chats'> & { isPaged?: boolean };

export function idsOlderThan({ chats = [] }: ChatList, time: number): string[] {
  return chats.flatMap(({ conversationId, updatedAt = '' }) => (Date.parse(updatedAt) < time ? conversationId : []));
}

/** It pages only on the server's word that there is more: a sidebar that stops growing may just be slow. */
export async function listBackTo(page: Binding, identity: Identity, time: number): Promise<ChatList> {
  let list: ChatList = await page.run({ kind: 'list_chats', identity });
  for (let known = 0; list.hasMore && idsOlderThan(list, time).length === 0; ) {
    const { length } = list.conversationIds;
    if (length <= known || length >= MOST_LISTED_CHATS) break;
    known = length;
    try {
      list = { ...(await page.run({ kind: 'list_chats', identity, count: known + 1 }, LIST_EXTRA_MS)), isPaged: true };
    } catch (error) {
      if (!hasCode(error, 'list_unavailable')) throw error;
    }
  }
  return list;
}
