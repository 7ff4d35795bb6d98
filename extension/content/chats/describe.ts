import type { ChatState } from '../../../shared/wire/chat.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { ResultOf } from '../../../shared/wire/provider/commands.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { outsideTurns } from '../page/view.js';
import { Refused, refuse } from '../refuse.js';
import { rowOf } from './sidebar.js';
import { says } from './words.js';

const LOAD_WAIT_MS = 2000;
/** These are about sending, and leave the chat and its menu as they are. */
const SEND_BLOCKERS = ['conversation_archived', 'usage_cap', 'conversation_full', 'answer_choice'];

/** Gives the conversation's id if that is what the page shows, with nothing in the way. */
export function checkChat(witnesses: Witnesses, identity: Identity): string {
  const blocker = witnesses.blocker();
  if (blocker && !SEND_BLOCKERS.includes(blocker.code)) throw new Refused(blocker);
  if (identity.namespace !== 'chatgpt.conversation' || !witnesses.sendsTo(identity))
    refuse('target_identity_changed', 'The tab no longer shows the conversation.');
  return identity.conversationId;
}

/** By the page alone. The sidebar lists no archived chat, and an archived one offers the way back. */
export function chatOnPage({ page }: Witnesses, conversationId: string): ChatState {
  const view = page.view();
  const row = rowOf(view, conversationId);
  const offersReturn = !!view && outsideTurns(view, 'button').some((button) => says(button, 'unarchive'));
  const title = row?.title ?? page.title().replace(/^ChatGPT( [-–|] |$)| [-–|] ChatGPT$/, '');
  return { conversationId, title, archived: offersReturn || (row ? false : undefined) };
}

export async function describeChat(witnesses: Witnesses, identity: Identity): Promise<ResultOf<'describe_chat'>> {
  const { stream, page } = witnesses;
  const conversationId = checkChat(witnesses, identity);
  const isKnown = () => (stream.isPresent() ? stream.details(conversationId) : rowOf(page.view(), conversationId));
  await witnesses.until(isKnown, LOAD_WAIT_MS);
  checkChat(witnesses, identity);
  const [heard, shown] = [stream.details(conversationId), chatOnPage(witnesses, conversationId)];
  const chat = { conversationId, title: heard?.title ?? shown.title, archived: heard?.isArchived ?? shown.archived };
  return { kind: 'chat', chat };
}
