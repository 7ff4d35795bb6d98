// What the simulator's server and its page say to each other.
import type { GateName, Settings } from './settings.js';

export interface ImagePart {
  content_type: 'image_asset_pointer';
  asset_pointer: string;
  size_bytes: number;
  width?: number;
  height?: number;
}

export interface FileReference {
  id: string;
  name: string;
  size: number;
  mime_type: string;
}

export interface Source {
  title: string;
  url: string;
}

/** A file that an answer links to. */
export interface LinkedFile {
  conversationId: string;
  path: string;
  name: string;
  card: boolean;
}

export interface ContentReference {
  type: string;
  matched_text: string;
  alt: string;
  items?: (Source & { supporting_websites?: Source[] })[];
  safe_urls?: string[];
  products?: { title: string; price: string }[];
  start_idx?: number;
  end_idx?: number;
}

export interface Metadata {
  [key: string]: unknown;
  turn_exchange_id?: string;
  model_slug?: string;
  system_hints?: string[];
  citations?: { start_ix: number; end_ix: number; citation_format_type: string; metadata: Source & { type: string } }[];
  canvas?: {
    textdoc_id?: string;
    textdoc_type?: string;
    title?: string;
    version?: number;
    from_version?: number;
    is_failure?: boolean;
  };
  chatgpt_sdk?: { [key: string]: unknown; widget_state: string };
  jit_plugin_data?: {
    from_server?: { type: string; body: { connector_id: string; connector_name: string; actions: object[] } };
    from_client?: { type: 'allow' | 'deny'; target_message_id: unknown };
  };
  // The real site has none of these three. They tell the page which answers get the newer markup.
  simulator_files?: LinkedFile[];
  simulator_blocks?: boolean;
  simulator_kind?: string;
  attachments?: FileReference[];
  content_references?: ContentReference[];
  finish_details?: { type: string; reason?: string; stop_tokens?: number[] };
  model_dil_v2?: { [key: string]: unknown; fallbackMarkdown: string };
}

export interface Message {
  id: string;
  author: { role: 'system' | 'user' | 'assistant' | 'tool'; name: string | null; metadata: object };
  create_time: number | null;
  update_time: number | null;
  content: {
    [key: string]: unknown;
    content_type: string;
    parts?: (string | ImagePart)[];
    thoughts?: { summary: string; content: string }[];
  };
  status: 'in_progress' | 'finished_successfully' | 'finished_partial_completion';
  end_turn: boolean | null;
  weight: number;
  metadata: Metadata;
  recipient: string;
  channel: string | null;
}

export interface SendBody {
  [key: string]: unknown;
  action: string;
  messages: Message[];
  conversation_id?: string;
  parent_message_id: string;
  model: string;
  thinking_effort?: string;
  gizmo_id?: string;
  conversation_origin?: string;
  system_hints?: string[];
  is_do_not_remember: boolean;
}

export interface Operation {
  p: string;
  o: 'add' | 'replace' | 'remove' | 'append' | 'truncate' | 'patch';
  v?: unknown;
}

export interface ListedConversation {
  id: string;
  title: string;
  gizmo_id: string | null;
  create_time: string;
  update_time: string;
  is_archived: boolean;
  is_starred: boolean;
  async_status: number | null;
}

export interface ListPage {
  items: ListedConversation[];
  total: number;
  limit: number;
  offset: number;
}

export interface ListedProject {
  id: string;
  name: string;
  slug: string;
}

export type PressKind =
  | 'send'
  | 'enter'
  | 'stop'
  | 'retry'
  | 'regenerate'
  | 'picker'
  | 'mode'
  | 'prefer'
  | 'dialog'
  | 'plus'
  | 'voice'
  | 'think'
  | 'tool'
  | 'chatMenu'
  | 'rename'
  | 'archive'
  | 'pin'
  | 'delete'
  | 'allow'
  | 'deny'
  | 'file'
  | 'download';

/** Embedded in each document. */
export interface Boot {
  settings: Settings;
  /** The endpoint's account, which `settings.account` overrides. */
  account: string;
  accessToken: string;
  gates: GateName[];
  projects: ListedProject[];
  list?: ListPage;
  /** The conversation on a share page. */
  shared?: Message[];
  /** Changes at each reset, so that drafts saved before it are forgotten. */
  epoch: string;
  /** How many pushed changes `settings` already holds. */
  revision: number;
}

/** Pushed to open pages on the socket topic `simulator`. */
export interface PageUpdate {
  revision: number;
  settings?: Partial<Settings>;
  gates?: GateName[];
  /** A conversation that has changed, and now heads the sidebar if `first`. */
  row?: { account: string; item: ListedConversation; first: boolean };
}

export interface ConversationUpdate {
  conversation_id: string;
  update_type: string;
  update_content: { message?: Message; selected_message_id?: string; conversation_async_status?: number | null };
}

export const litePath = '/unauth-mweb/conversation/updates';
export const gatesHeader = 'x-simulator-gates';

/** A value that the page never uses twice, so that its own calls can be told from copies. */
export const callHeader = 'x-simulator-call';
/** The account that was signed in when the calling page loaded. */
export const pageAccountHeader = 'x-simulator-account';
export const accessToken = 'secret-access-token';

/** Ids that are the same for a name in every run. Colleagues share the second. */
export function accountIds(account: string, workspace = ''): { userId: string; accountId: string } {
  const digest = (text: string) =>
    [...text]
      .reduce((sum, letter) => BigInt.asUintN(128, (sum + BigInt(letter.charCodeAt(0))) * 0x9e3779b97f4a7c15n), 1n)
      .toString(16)
      .padStart(32, '0');
  return {
    userId: `user-${digest(`user ${account}`).slice(8)}`,
    accountId: digest(`workspace ${workspace || account}`).replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
  };
}

export function textOf(message: Message): string {
  return (message.content.parts ?? []).filter((part) => typeof part === 'string').join('');
}

export function makeMessage(id: string, role: Message['author']['role'], fields: Partial<Message> = {}): Message {
  return {
    id,
    author: { role, name: null, metadata: {} },
    create_time: Date.now() / 1000,
    update_time: null,
    content: { content_type: 'text', parts: [''] },
    status: 'finished_successfully',
    end_turn: null,
    weight: 1,
    metadata: {},
    recipient: 'all',
    channel: null,
    ...fields,
  };
}
