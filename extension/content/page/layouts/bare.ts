import type { Layout } from './layout.js';
import { shell } from './shell.js';

const NOTHING = ':not(*)';

/** A page of no known layout that has a composer. Its thread cannot be read, so only the stream can follow a turn in it. */
export const bare: Layout = {
  name: 'bare',
  selectors: {
    ...shell.selectors,
    sign: '[contenteditable="true"]',
    turn: NOTHING,
    form: NOTHING,
  },
  literalAttribute: shell.literalAttribute,
  needsStream: true,
  pair: () => [],
  messageId: () => undefined,
};
