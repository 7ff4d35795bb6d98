import { breakConnection, type Call, readJson, replyJson } from '../http.js';
import type { Edit } from '../records.js';
import { refuse } from '../refusals.js';
import type { Conversation } from '../store.js';
import { showRow } from './list.js';

interface EditBody {
  title?: string;
  is_archived?: boolean;
  is_starred?: boolean;
  is_visible?: boolean;
}

function kindOf(body: EditBody): Edit['kind'] {
  if (body.title !== undefined) return 'rename';
  if (body.is_archived !== undefined) return 'archive';
  return body.is_starred === undefined ? 'delete' : 'pin';
}

/** Renames, archives, pins or deletes, by Shell's requests or Classic's. */
export async function handleEdit(call: Call): Promise<unknown> {
  const { state, settings, account, id } = call;
  const body = call.request.method === 'DELETE' ? {} : await readJson<EditBody>(call);
  const edit: Edit = {
    kind: kindOf(body),
    conversationId: id,
    title: body.title,
    account,
    stored: false,
    at: performance.now(),
  };
  state.edits.push(edit);
  if (edit.kind === 'rename' || edit.kind === 'archive') await state.gates.pass(edit.kind, settings);
  const conversation = state.store.find(id, account);
  if (!conversation || conversation.temporary) return refuse(call, 404, 'Not found');
  if (settings.editFault === 'serverError') return refuse(call, 500, 'Internal server error');
  edit.stored = settings.editFault !== 'ignored';
  if (edit.stored) {
    conversation.title = body.title ?? conversation.title;
    conversation.archived = body.is_archived ?? conversation.archived;
    conversation.pinned = body.is_starred ?? conversation.pinned;
    if (edit.kind === 'delete') state.store.conversations.delete(id);
  }
  return settings.editFault === 'lostAfterStore' ? breakConnection(call) : replyJson(call, { success: true });
}

/** Behind the `title` gate a new chat has no title yet. The one that comes replaces any given meanwhile. */
export async function giveTitle({ state, settings }: Call, conversation: Conversation): Promise<void> {
  if (!state.gates.active(settings).includes('title')) return;
  const { title } = conversation;
  Object.assign(conversation, { title: 'New chat', awaitsTitle: true });
  await state.gates.pass('title', settings);
  Object.assign(conversation, { title, awaitsTitle: false });
  if (conversation.isGenerating) state.generations.get(conversation.id)?.event('title_generation', { title });
  await showRow(state, conversation);
}
