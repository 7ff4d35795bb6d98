import { all, allFrom, outermost } from '../dom/find.js';
import type { ExchangeParts, Layout } from './layout.js';

const unit = (role: string): string =>
  `[data-chatgpt-search-unit-key$=":${role}"],[data-content-search-unit-key$=":${role}"]`;
const realId = (id: string | null | undefined) => (id && !/^(pending|fallback)-/.test(id) ? id : undefined);
const MARKDOWN = '[data-markdown-text-style="assistant-message"]';

/** Since September 2026. One turn element holds a whole exchange. */
export const shell: Layout = {
  name: 'shell',
  selectors: {
    sign: '[data-app-shell-main-surface],[data-composer-markdown],#pending-home-input,#pending-conversation-input',
    thread: '[data-thread-find-target="conversation"]',
    scroller: '[data-app-action-timeline-scroll],.thread-scroll-container',
    turn: '[data-turn-key]',
    user: `${unit('user')},[class~="group/user-message"],[data-user-message-bubble]`,
    prompt: '[data-user-message-bubble]',
    collapsed: '[data-thread-find-skip][aria-expanded="false"]',
    message: `${unit('assistant')},[data-response-body],[data-chatgpt-selection-message-id],[data-dil-message-id]`,
    answer: `${MARKDOWN},[data-dil-response],[data-dil-message-id],[data-markdown-copy="rich-block"]`,
    progress: `${MARKDOWN}[data-markdown-text-tone]`,
    closingProse: `${MARKDOWN}[data-markdown-text-tone="primary"]`,
    activity: '[class~="group/activity-header"]',
    running: '[data-talvt-turn-state="in_progress"],[data-markdown-animated]:not([data-markdown-text-tone])',
    stopped: '[data-talvt-turn-state="cancelled"]',
    finished: '.turn-action-controls',
    image: '[data-testid="generated-image-gallery"] img',
    gallery: '[data-testid="generated-image-gallery"]',
    error: 'aside[role="alert"]',
    form: 'form[data-chatgpt-composer],form[data-composer-placement],form:has([data-composer-markdown])',
    editor: '[contenteditable="true"]:is(.ProseMirror,[data-composer-markdown])',
    literal: '[data-prompt-literal-paste]',
    send: 'button[type="submit"]',
    stop: 'button.bg-composer-primary:has(path[d^="M4.5 5.75"]),button[aria-label="Stop"]',
    fileInput: 'input[type="file"]:not([accept])',
    attachments: '[data-composer-attachments]',
    uploading: '[aria-busy="true"],[role="progressbar"]',
    picker: '[data-codex-intelligence-trigger],[data-composer-navigation-target="reasoning"]',
    modelList: '[data-model-picker-view-toggle]',
    modelRow: '[role="menuitemradio"]',
    effortSlider: '[role="slider"]',
    modeToggle: '[role="group"] button[aria-pressed]',
    projectChat: 'li[class~="group/project-chat"] a[href*="/c/"]',
    sidebarChat: '[data-sidebar-chatgpt-conversation-key] a[href*="/c/"]',
  },
  literalAttribute: 'data-prompt-literal-paste',
  conversationIdAttributes: [
    'data-chatgpt-selection-conversation-id',
    'data-chatgpt-conversation-selection-target',
    'data-map-composer-conversation',
    'data-above-composer-conversation-id',
  ],

  pair: (turns, css) =>
    turns.flatMap((turn): ExchangeParts[] => {
      const first = { userMessageId: realId(turn.getAttribute('data-turn-key')), promptTurn: turn, replyTurn: turn };
      // A message that is added while the turn runs stays in its element. A row of attachments is no message.
      const added = outermost(all(turn, css.user))
        .filter((user) => allFrom(user, css.prompt).length > 0)
        .slice(1)
        .map((user) => ({ userMessageId: realId(shell.messageId(user)), promptTurn: user, replyTurn: turn }))
        .filter(({ userMessageId }) => !userMessageId || userMessageId !== first.userMessageId);
      return [first, ...added].map((parts, index) => ({ ...parts, isSteered: index < added.length }));
    }),

  messageId(message) {
    for (const name of [
      'data-chatgpt-search-message-ids',
      'data-chatgpt-selection-message-id',
      'data-response-body',
      'data-dil-message-id',
    ]) {
      const holder = message.hasAttribute(name) ? message : message.querySelector(`[${name}]`);
      const id = holder?.getAttribute(name)?.trim().split(/\s+/).at(-1);
      if (id) return id;
    }
    return undefined;
  },

  followsAnother: (turn) =>
    turn.querySelector('[data-content-search-turn-key^="fallback-turn-"]:not([data-content-search-turn-key$="-0"])') !==
    null,
};
