// The entries of the site's logs. Every time is the test process's `performance.now()`.

import type { ToolName } from '../feature-settings.js';
import type { Mode } from '../settings.js';
import type { PressKind } from '../wire.js';

export interface Attachment {
  name: string;
  mimeType: string;
  bytes: Buffer;
}

export interface SendRequest {
  /** The user message's id, made by the page. */
  id: string;
  /** Absent for a new chat. */
  conversationId: string | undefined;
  parentId: string;
  projectId: string | undefined;
  text: string;
  model: string;
  effort: string | undefined;
  mode: Mode;
  temporary: boolean;
  /** The request's `system_hints`, and what they name. */
  hints: string[];
  tool?: ToolName;
  app?: string;
  attachments: Attachment[];
  account: string;
  receivedAt: number;
}

export interface LoggedRequest extends SendRequest {
  outcome: 'held' | 'accepted' | 'refused' | 'lost';
  status?: number;
}

export interface UserMessage extends SendRequest {
  conversationId: string;
  /** `steered` is a follow-up sent into a turn that was still running; `waiting` needs a person's decision. */
  state: 'generating' | 'finished' | 'stopped' | 'failed' | 'steered' | 'waiting';
  /** The id of the message whose running turn this one joined. */
  steers?: string;
  /** The page that sent it had not seen the conversation's last prompt. */
  forks: boolean;
  /** The answer's source so far. */
  answer: string;
  answerId?: string;
  answerModel?: string;
  endedAt?: number;
}

export interface Load {
  path: string;
  conversationId: string | undefined;
  account: string;
  at: number;
}

export interface Press {
  kind: PressKind;
  path: string;
  at: number;
}

/** A request to `/backend-api`. */
export interface ApiCall {
  method: string;
  /** With the query. */
  path: string;
  account: string;
  /** It carried an `Authorization` header. */
  authorised: boolean;
  /** The page's own script made it. */
  byPage: boolean;
  /** The browser's `Sec-Fetch-Mode`: `navigate` for a download of its own. */
  mode: string;
  /** Set when the response has ended. */
  status?: number;
  at: number;
}

/** A request to change a conversation. */
export interface Edit {
  kind: 'rename' | 'archive' | 'pin' | 'delete';
  conversationId: string;
  title: string | undefined;
  account: string;
  /** The server has made the change. */
  stored: boolean;
  at: number;
}

/** A person's answer to an approval card or a choice. */
export interface Decision {
  kind: 'allow' | 'deny' | 'prefer';
  /** The prompt whose turn waited. */
  messageId: string;
  conversationId: string;
  at: number;
}
