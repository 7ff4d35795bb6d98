import { pairAlternating } from './alternating-turns.js';
import type { Layout } from './layout.js';

/** What a signed-out visitor gets. It names no composer, so nothing can be typed into it. */
export const lite: Layout = {
  name: 'lite',
  selectors: {
    sign: 'ol[data-conversation-transcript],#mobile-composer-prompt',
    turn: 'li[data-message-role]',
    user: '[data-message-role="user"]',
    prompt: '[data-user-message-bubble]',
    answer: '[data-assistant-markdown-root]',
    finished: '[data-message-complete]',
  },
  isSignedOut: true,
  pair: pairAlternating,
  messageId: () => undefined,
};
