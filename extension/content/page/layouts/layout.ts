/** What every layout names. The comment says where a selector is looked up, when that is not the document. */
interface RequiredSelectors {
  /** Any part that only this layout has. */
  sign: string;
  turn: string;
  /** In a turn: the user's message with its controls, and the part of it that holds the text. */
  user: string;
  prompt: string;
  /** In a turn: the rendered Markdown of an answer. */
  answer: string;
  /** In a turn, outside the user's message: proof that it has ended. */
  finished: string;
}

type OptionalName =
  /** The list of turns, and the element that scrolls it. */
  | 'thread'
  | 'scroller'
  /** The stand-in for a turn that is not mounted. */
  | 'placeholder'
  /** In the user's message: the control that shows the rest of it. */
  | 'collapsed'
  /** In a turn: an assistant message. */
  | 'message'
  /** In a turn: prose that is not the answer. */
  | 'progress'
  /** Prose that is the answer if a finished turn has no `message`. */
  | 'closingProse'
  /** In a turn: status lines such as "Thinking". */
  | 'activity'
  /** In a turn: proof of these states. */
  | 'running'
  | 'stopped'
  /** In a turn: a generated image, the place that is drawn for it, and an error notice. */
  | 'image'
  | 'gallery'
  | 'error'
  /** The composer. The next seven are looked up in it. */
  | 'form'
  | 'editor'
  /** The mark on text that is sent without Markdown escapes. */
  | 'literal'
  | 'send'
  | 'stop'
  | 'fileInput'
  /** The tray of file chips, and a busy sign in it. */
  | 'attachments'
  | 'uploading'
  /** The button that opens the model menu. The next four are looked up in that menu. */
  | 'picker'
  /** The item that shows the models. */
  | 'modelList'
  | 'modelRow'
  | 'effortRow'
  | 'effortSlider'
  /** Both buttons of the Chat/Work switch. */
  | 'modeToggle'
  /** Links to conversations. */
  | 'projectChat'
  | 'sidebarChat';

export type LayoutSelectors = RequiredSelectors & Partial<Record<OptionalName, string>>;

/** The elements of one prompt and its reply. Either side may be unmounted. */
export interface ExchangeParts {
  userMessageId: string | undefined;
  /** Holds the user's message. It may be the same element as `replyTurn`. */
  promptTurn: Element | undefined;
  replyTurn: Element | undefined;
  /** A later user message is in the same turn. */
  isSteered?: boolean;
}

export interface Layout {
  name: string;
  selectors: LayoutSelectors;
  /** Only a signed-out visitor gets it. */
  isSignedOut?: boolean;
  /** It cannot read a turn. */
  needsStream?: boolean;
  /** The attribute of the span that keeps the editor from escaping Markdown signs. */
  literalAttribute?: string;
  /** `turns` are the visible turns and placeholders, in order. */
  pair(turns: Element[], css: LayoutSelectors): ExchangeParts[];
  /** The id of an assistant message, given its element. */
  messageId(message: Element): string | undefined;
  /** The markup numbers this turn as not being the first. */
  followsAnother?(turn: Element): boolean;
  /** The attributes that may carry the conversation's id, best first. */
  conversationIdAttributes?: string[];
  /** Commentary and answer look alike, so only a turn's last message counts as its answer. */
  mixesCommentary?: boolean;
}
