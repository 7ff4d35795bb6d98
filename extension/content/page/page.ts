import type { ShownPrompt } from '../../../shared/same-text.js';
import type { Answer, PendingWork, Trouble } from '../../../shared/wire/answer.js';
import type { Selectors } from './selectors.js';
import type { View } from './view.js';

/** A prompt and its reply as the page shows them. The methods read the DOM when called. */
export interface PageExchange {
  /** The user message's id. Absent while the page shows only a placeholder for it. */
  readonly userMessageId: string | undefined;
  /** A later message was added to this turn, and shares its reply. */
  readonly isSteered?: boolean;
  /** Stop was clicked for it in this document. The page does not show whether the server has agreed. */
  readonly wasStopPressed?: boolean;
  /** Without a tool's pill or an app's mention. */
  prompt(): ShownPrompt;
  /** The names of the files that went with the prompt. */
  uploads?(): string[];
  /** The server has visibly replied: progress prose, answer text or a finished reply. A spinner is not enough. */
  hasReply(): boolean;
  /**
   * `done` needs a positive sign in this very turn, and its text mounted. `running` is a positive sign too.
   * It is `paused` if marked as running but without Stop, as between steps or in a tab that has stopped rendering.
   * With no sign at all it is `unclear`.
   */
  status(): 'running' | 'paused' | 'done' | 'stopped' | 'failed' | 'unclear';
  /** The final answer so far, never progress prose. Costly: it converts the markup. */
  answer(): Answer | undefined;
  /** The reply embeds a frame, such as a research report, whose content neither witness gets. */
  hasFrame(): boolean;
  /** An open question, an image's empty place, or a research frame, which looks the same before and after its report. */
  pendingWork(): PendingWork | undefined;
  /** The id of the reply's last message. */
  replyId(): string | undefined;
  /** The error shown in this turn. */
  trouble(): Trouble | undefined;
}

/** The one visible composer. Nothing here but `sendButton().click()` can send. */
export interface Composer {
  /** `''` when empty. */
  text(): string;
  /** Replaces the text so that the server will get it literally, and resolves once the editor has taken it in. */
  write(text: string): Promise<'written' | 'unconfirmed' | 'became_attachment'>;
  /** The attachment chips' names, as shown. */
  fileNames(): string[];
  /** The chips are exactly these files, allowing for renaming, and none is still uploading. */
  holdsFiles(names: string[]): boolean;
  /** Resolves once every upload has really ended, or with the reason why not. */
  attach(files: File[]): Promise<Trouble | undefined>;
  removeFiles(): Promise<void>;
  sendButton(): { enabled: boolean; click(): void } | undefined;
}

/**
 * The page witness. It reads only the visible conversation, by structure, and gives `undefined` rather than guess.
 * The synchronous readers run after every batch of mutations, so they must be cheap.
 */
export interface Page {
  url(): string;
  title(): string;
  /** `shell`, `classic` or `lite`. */
  layout(): string | undefined;
  /** Nothing has rendered. */
  isBlank(): boolean;
  /** The browser has not reached the end of the HTML. */
  isParsing(): boolean;
  /** It is still fetching what the HTML names, so its scripts may not have asked for the conversation yet. */
  isLoading?(): boolean;
  /** A notice that the conversation cannot be loaded, even above turns that are still drawn. */
  loadNotice?(): Trouble | undefined;
  /** The lasting conversation id that the markup itself carries, if any. It can lag the address. */
  markupConversationId(): string | undefined;
  projectTitle(): string | undefined;
  /** Of the signed-in account. Absent where the page does not show one. */
  fingerprint(): string | undefined;
  /**
   * What keeps anyone from sending here: `signed_out`, `challenge`, `usage_cap`, `rate_limit`, `conversation_full`,
   * `conversation_archived`, `cannot_load`, `dialog_open`, `approval_needed` or `answer_choice`.
   */
  blocker(): Trouble | undefined;
  stopButton(): { click(): void } | undefined;
  /** The mounted exchanges, oldest first. */
  exchanges(): PageExchange[];
  lastExchange(): PageExchange | undefined;
  /** True only when it is certain that nothing precedes the first mounted exchange. */
  showsFirstExchange(): boolean;
  /** Scrolls as a person would, so that the page fetches older turns or comes back to the newest. */
  scrollTo(end: 'oldest' | 'newest'): void;
  /** The page's own status and error wording, never a message's. */
  activityText(): string;
  failureText(): string;
  pageText(): string;
  /** Conversation ids in the project's list, or else the sidebar's, newest first. */
  listedConversations(): string[];
  composer(): Composer | undefined;
  /** The layout on show, for those who work its controls. */
  view(): View | undefined;
  selectors(): Selectors;
  /** The markup's structure, without text, ids or tokens. */
  capture(): string;
  overrideSelectors(cssByName: Record<string, string>): void;
  /** Calls back after mutations, typing, the end of parsing and in-app navigation. */
  onChange(listener: (isTyped?: boolean) => void): Changes;
}

/** The browser makes a record of each observed mutation, which costs a busy page more than our reading does. */
export interface Changes {
  /** Typing, navigation and the end of parsing are still told. */
  skipMutations(): void;
  resume(): void;
  stop(): void;
}
