import type { Node as EditorNode } from 'prosemirror-model';
import type { Chat } from '../chat.js';
import { boot, isClassic } from '../runtime.js';
import { schema } from './editor-schema.js';

const storeName = isClassic ? 'oai/apps/conversationDrafts' : 'chatgpt-conversation-prompt-drafts-v2';
const largestDraft = 500_000;

/** All new chats share one draft. */
const keyOf = (chat: Chat) =>
  `${storeName}:${boot.epoch}:${chat.id ?? (chat.exchanges.length > 0 ? chat.localId : 'new')}`;

export function saveDraft(chat: Chat, doc: EditorNode): void {
  const { size } = doc.content;
  try {
    if (size === 2 || size > largestDraft) localStorage.removeItem(keyOf(chat));
    else localStorage.setItem(keyOf(chat), JSON.stringify(doc.toJSON()));
  } catch (error) {
    console.warn('The draft was not saved.', error);
  }
}

export function readDraft(chat: Chat): EditorNode | undefined {
  const saved = localStorage.getItem(keyOf(chat));
  return saved ? schema.nodeFromJSON(JSON.parse(saved)) : undefined;
}
