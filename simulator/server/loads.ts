import type { Message } from '../wire.js';
import { type Call, replyJson } from './http.js';
import { refuse } from './refusals.js';
import { asyncStatus, type Conversation } from './store.js';

function notFound(call: Call): undefined {
  refuse(call, 404, { code: 'conversation_not_found', message: `Can't load conversation ${call.id}` });
  return undefined;
}

/** Gives the conversation, or answers with the reason why not. */
async function admit(call: Call): Promise<Conversation | undefined> {
  const { state, settings, account, id, url } = call;
  state.conversationLoads.push({ path: url.pathname, conversationId: id, account, at: performance.now() });
  await state.gates.pass('load', settings);
  if (!state.readLimits.allow(settings, account, 'chats')) return void refuse(call, 429, 'Too many requests');
  if (settings.loadFault !== 'none' && ++state.loadsCounted > settings.loadsBeforeFault) {
    if (settings.loadFault === 'serverError') refuse(call, 500, 'Internal server error');
    else refuse(call, 429, settings.loadFault === 'rateLimit' ? 'Too many requests' : 'Try again later');
    return undefined;
  }
  const conversation = state.store.find(id, account);
  return conversation && !conversation.temporary ? conversation : notFound(call);
}

function storedMessages({ settings }: Call, { messages }: Conversation): Message[] {
  const end = settings.loadLags ? messages.findLastIndex(({ author }) => author.role === 'user') + 1 : undefined;
  // Loads omit some hidden messages, so a reply's `parent_id` may lead nowhere.
  return messages.slice(0, end).filter(({ metadata }) => !metadata.rebase_developer_message);
}

function summary(conversation: Conversation, messages: Message[]) {
  return {
    title: conversation.title,
    conversation_id: conversation.id,
    gizmo_id: conversation.projectId ?? null,
    async_status: asyncStatus(conversation),
    create_time: conversation.createdAt.getTime() / 1000,
    update_time: conversation.updatedAt.getTime() / 1000,
    is_archived: conversation.archived,
    is_starred: conversation.pinned,
    is_temporary_chat: false,
    current_node: messages.at(-1)?.id ?? null,
  };
}

function lastTurns({ url }: Call, messages: Message[]) {
  const prompts = messages.flatMap(({ author }, index) => (author.role === 'user' ? [index] : []));
  const skipped = prompts.length - Number(url.searchParams.get('num_turns') ?? 10);
  const page = messages.slice(skipped > 0 ? prompts[skipped] : 0);
  const cursors = { start_cursor: page[0]?.id ?? null, end_cursor: page.at(-1)?.id ?? null };
  return { messages: page, page_info: { ...cursors, has_previous_page: skipped > 0, has_next_page: false } };
}

export async function handleLoad(call: Call): Promise<void> {
  const conversation = await admit(call);
  if (!conversation) return;
  const messages = storedMessages(call, conversation);
  replyJson(call, { ...summary(conversation, messages), ...lastTurns(call, messages) });
}

export async function handleOlderMessages(call: Call): Promise<void> {
  const conversation = await admit(call);
  if (!conversation) return;
  const messages = storedMessages(call, conversation);
  const cursor = messages.findIndex(({ id }) => id === call.url.searchParams.get('before'));
  replyJson(call, lastTurns(call, messages.slice(0, Math.max(cursor, 0))));
}

export async function handleMappingLoad(call: Call): Promise<void> {
  const conversation = await admit(call);
  if (!conversation) return;
  const messages = storedMessages(call, conversation);
  const ids = ['client-created-root', ...messages.map(({ id }) => id)];
  const nodes = ids.map((id, index) => {
    const children = ids.slice(index + 1, index + 2);
    return [id, { id, message: messages[index - 1] ?? null, parent: ids[index - 1] ?? null, children }] as const;
  });
  // The order of a mapping's keys means nothing.
  replyJson(call, { ...summary(conversation, messages), mapping: Object.fromEntries(nodes.reverse()) });
}

export function handleStreamStatus(call: Call): void {
  const conversation = call.state.store.find(call.id, call.account) ?? notFound(call);
  if (!conversation) return;
  const state = call.state.generations.get(conversation.id)?.record.state;
  replyJson(call, { status: state === 'generating' ? 'IS_STREAMING' : state === 'failed' ? 'FAILURE' : 'COMPLETE' });
}
