import type { Answer, PendingWork, ToolUse, Trouble } from '../../../shared/wire/answer.js';
import type { WitnessUpdate } from '../../../shared/wire/witness.js';

/** A prompt and its reply as the page's network traffic shows them. */
export interface StreamExchange {
  readonly userMessageId: string;
  /** Never a provisional id. Absent until the server names a new chat. */
  readonly conversationId?: string;
  readonly prompt: string;
  /** The names of the files that went with it. */
  readonly uploads?: string[];
  /** The server's word: an accepted stream or a load. The request alone is not. */
  readonly delivered: boolean;
  /**
   * - `pending`: the request is out, with no response yet.
   * - `refused`: the server turned the request down for certain (4xx).
   * - `streaming`: a response is open.
   * - `waiting`: nothing is open, but the server said that it is still at work (hand-off, polling).
   * - `broken`: the request or stream ended without an end of turn (also 5xx), or a load shows an unfinished turn.
   * - `done`, `stopped`, `failed`: the server's own word on how the turn ended.
   */
  readonly status: 'pending' | 'refused' | 'streaming' | 'waiting' | 'broken' | 'done' | 'stopped' | 'failed';
  /** The answer's Markdown so far. As far as can be, each value starts with the one before, and so does the answer. */
  readonly partial: string;
  /** Commentary and reasoning summaries so far. */
  readonly thoughts: string;
  /** Present exactly when `done`. */
  readonly answer?: Answer;
  /** The id of the reply's last visible message. */
  readonly replyId?: string;
  /** Also beside a good answer, as when the conversation has just become full. */
  readonly trouble?: Trouble;
  /** With `waiting`: what the turn waits for, if the traffic says. */
  readonly pendingWork?: PendingWork;
  readonly toolUses?: ToolUse[];
  /** With `stopped`: the page has asked to stop, and the server has not yet agreed. */
  readonly isStopUnconfirmed?: boolean;
  /** A message that is added to a running turn is an exchange of its own, and both end with the same answer. */
  readonly steers?: string;
  readonly isSteered?: boolean;
  /** Rises with every sign of life, pings included. */
  readonly activity: number;
}

/** The content script's copy of what the stream witness has seen. */
export interface StreamView {
  /** A witness answers in this document, and is switched on. */
  isPresent(): boolean;
  /** While off, the view is empty and the witness copies nothing. It starts on. */
  setEnabled(enabled: boolean): void;
  /** Exchanges that this document sent, oldest first, whatever page it shows now. */
  sent(): readonly StreamExchange[];
  /** One conversation's current branch from loads and sends, oldest first. `complete` if it starts at the first turn. */
  conversation(conversationId: string): { exchanges: readonly StreamExchange[]; complete: boolean } | undefined;
  /** The title and archive flag from the conversation's last load, or from a change that the server has accepted since. */
  details(conversationId: string): { title?: string; isArchived?: boolean } | undefined;
  /** The account's chats from every list that the page has loaded, newest first. Absent until one has. */
  chats(): WitnessUpdate['chats'];
  /** ChatGPT's newest word to this page on the account's limits. */
  quota(): WitnessUpdate['quota'];
  isQuotaAwaited(): boolean;
  /** Why the last load of this conversation failed: `rate_limit`, `challenge`, `signed_out` or `cannot_load`. */
  loadTrouble(conversationId: string): Trouble | undefined;
  /** Returns the way to stop. */
  onChange(listener: () => void): () => void;
}
