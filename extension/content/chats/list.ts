import { placeOf } from '../../../shared/place.js';
import type { ResultOf } from '../../../shared/wire/commands.js';
import type { Witnesses } from '../conversation/witnesses.js';

const LIST_WAIT_MS = 3000;

export async function listChats(witnesses: Witnesses): Promise<ResultOf<'list_chats'>> {
  const { page, stream } = witnesses;
  // The account's list says nothing of whether a project's has loaded.
  const heard = () => (placeOf(page.url()).projectId?.startsWith('g-p-') ? undefined : stream.chats());
  const isListed = await witnesses.until(() => page.listedConversations().length > 0 || heard(), LIST_WAIT_MS);
  const list = heard();
  const chats = list?.items ?? page.listedConversations().map((conversationId) => ({ conversationId, title: '' }));
  const conversationIds = [...new Set([...page.listedConversations(), ...chats.map((chat) => chat.conversationId)])];
  return { kind: 'chats', conversationIds, chats, isListed, hasMore: list?.hasMore };
}
