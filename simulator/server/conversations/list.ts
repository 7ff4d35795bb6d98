import type { ListedConversation, ListPage } from '../../wire.js';
import { type Call, replyJson } from '../http.js';
import { refuse } from '../refusals.js';
import type { SiteState } from '../state.js';
import { asyncStatus, type Conversation } from '../store.js';

function listed(conversation: Conversation): ListedConversation {
  return {
    id: conversation.id,
    title: conversation.title,
    gizmo_id: conversation.projectId ?? null,
    create_time: conversation.createdAt.toISOString(),
    update_time: conversation.updatedAt.toISOString(),
    is_archived: conversation.archived,
    is_starred: conversation.pinned,
    async_status: asyncStatus(conversation),
  };
}

const newestFirst = ({ state, account }: Call) =>
  [...state.store.conversations.values()]
    .filter((each) => each.listed && !each.archived && each.account === account)
    .reverse();

/** The account's list, or a project's when the path names one. */
export function listPage(call: Call, query: URLSearchParams): ListPage {
  const all = newestFirst(call).filter(
    ({ projectId = '', pinned, mode }) =>
      projectId === call.id &&
      !pinned &&
      !query.has(mode === 'work' ? 'exclude_conversation_origin' : 'conversation_origin'),
  );
  const offset = Number(query.get('offset'));
  const limit = Number(query.get('limit') ?? call.settings.listPageSize);
  return { items: all.slice(offset, offset + limit).map(listed), total: all.length, limit, offset };
}

export async function handleList(call: Call): Promise<unknown> {
  const { state, settings } = call;
  await state.gates.pass('list', settings);
  // The request for Work's chats comes with the main one, and the two count as one.
  const isCounted = !call.url.searchParams.has('conversation_origin');
  if (isCounted && !state.readLimits.allow(settings, call.account, 'lists'))
    return refuse(call, 429, 'Too many requests');
  if (settings.listFault === 'none' || ++state.listsCounted <= settings.listsBeforeFault)
    return replyJson(call, listPage(call, call.url.searchParams));
  return settings.listFault === 'rateLimit'
    ? refuse(call, 429, 'Too many requests')
    : refuse(call, 500, 'Internal server error');
}

export function handlePins(call: Call): void {
  const pins = newestFirst(call).filter(({ pinned }) => pinned);
  replyJson(
    call,
    pins.map((each) => ({ item_type: 'conversation', item: listed(each) })),
  );
}

/** Resolves once open pages show the conversation's row as it now is. */
export function showRow({ sockets }: SiteState, conversation: Conversation, first = false): Promise<void> {
  return sockets.push({ row: { account: conversation.account, item: listed(conversation), first } });
}
