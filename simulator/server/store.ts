import { randomBytes, randomUUID } from 'node:crypto';
import type { Mode } from '../settings.js';
import { type ListedProject, type Message, makeMessage } from '../wire.js';

export const origin = 'https://chatgpt.com';

export interface Project extends ListedProject {
  url: string;
}

/** An image or a file that an answer made. */
export interface StoredFile {
  id: string;
  name: string;
  bytes: Buffer;
  /** A linked file's message, and its path in the sandbox. */
  messageId?: string;
  path?: string;
  expired: boolean;
}

export interface Conversation {
  id: string;
  url: string;
  title: string;
  account: string;
  projectId: string | undefined;
  temporary: boolean;
  listed: boolean;
  /** The site has yet to give it a title of its own. */
  awaitsTitle?: boolean;
  archived: boolean;
  pinned: boolean;
  mode: Mode;
  createdAt: Date;
  updatedAt: Date;
  messages: Message[];
  files: StoredFile[];
  /** Research or images go on after their turn. */
  inBackground?: boolean;
  isGenerating?: boolean;
}

export interface ConversationSeed {
  exchanges?: { prompt: string; answer: string; scheduled?: boolean }[];
  projectId?: string;
  title?: string;
  archived?: boolean;
  pinned?: boolean;
  mode?: Mode;
  account?: string;
}

export const hidden = { is_visually_hidden_from_conversation: true };
export const finishedMetadata = { is_complete: true, finish_details: { type: 'stop', stop_tokens: [200002] } };

export function textContent(text: string): Message['content'] {
  return { content_type: 'text', parts: [text] };
}

/** The site's conversation ids look like UUIDs but are not version 4. */
function conversationId(): string {
  const id = randomUUID();
  return `${id.slice(0, 14)}83${id.slice(16)}`;
}

export function asyncStatus({ isGenerating, inBackground }: Conversation): number | null {
  if (isGenerating) return 3;
  return inBackground ? 7 : null;
}

export class Store {
  /** Least recently used first. */
  readonly conversations = new Map<string, Conversation>();
  readonly projects = new Map<string, Project>();
  #lastTouch = 0;

  createProject(name: string): Project {
    const id = `g-p-${randomBytes(16).toString('hex')}`;
    const slug = [id, ...(name.toLowerCase().match(/[a-z0-9]+/g) ?? [])].join('-');
    const project = { id, name, slug, url: `${origin}/g/${slug}/project` };
    this.projects.set(id, project);
    return project;
  }

  createConversation(seed: ConversationSeed): Conversation {
    const {
      exchanges = [],
      projectId,
      title,
      account = 'default',
      archived = false,
      pinned = false,
      mode = 'chat',
    } = seed;
    const id = conversationId();
    const prefix = projectId ? `/g/${this.projects.get(projectId)?.slug ?? projectId}` : '';
    const conversation: Conversation = {
      id,
      url: `${origin}${prefix}/c/${id}`,
      title: title ?? `Chat ${this.conversations.size + 1}`,
      account,
      projectId,
      temporary: false,
      listed: true,
      archived,
      pinned,
      mode,
      createdAt: new Date(),
      updatedAt: new Date(),
      messages: [],
      files: [],
    };
    for (const { prompt, answer, scheduled } of exchanges) this.addExchange(conversation, prompt, answer, scheduled);
    this.touch(conversation);
    return conversation;
  }

  addExchange(conversation: Conversation, prompt: string, answer: string, scheduled = false): void {
    const metadata = { turn_exchange_id: randomUUID() };
    conversation.messages.push(
      makeMessage(randomUUID(), 'user', {
        content: textContent(prompt),
        metadata: { ...metadata, ...(scheduled && hidden) },
      }),
      makeMessage(randomUUID(), 'assistant', {
        content: textContent(answer),
        channel: 'final',
        end_turn: true,
        metadata: { ...metadata, ...finishedMetadata, model_slug: 'gpt-6', parent_id: randomUUID() },
      }),
    );
  }

  touch(conversation: Conversation): void {
    // No two have the same time, so that sorting by it gives the list's order.
    this.#lastTouch = Math.max(Date.now(), this.#lastTouch + 1);
    conversation.updatedAt = new Date(this.#lastTouch);
    this.conversations.delete(conversation.id);
    this.conversations.set(conversation.id, conversation);
  }

  find(id: string | undefined, account: string): Conversation | undefined {
    const conversation = this.conversations.get(id ?? '');
    return conversation?.account === account ? conversation : undefined;
  }
}
