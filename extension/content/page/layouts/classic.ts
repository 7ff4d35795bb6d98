import { pairAlternating } from './alternating-turns.js';
import type { Layout } from './layout.js';

const TURN = '[data-testid^="conversation-turn-"],:is(article,section)[data-turn]';
const EFFORT_ROW =
  '[data-testid="composer-intelligence-picker-content"] [role="menuitemradio"]:not([role="menu"] [role="menu"] *)';

/** Until September 2026. Turns are `article` elements, or `section` from March. */
export const classic: Layout = {
  name: 'classic',
  selectors: {
    sign: '#prompt-textarea,[data-message-author-role]',
    thread: '#thread',
    scroller: '[data-scroll-root]',
    turn: TURN,
    placeholder: `[data-turn-id-container][data-is-intersecting="false"]:not(:has(${TURN}))`,
    user: '[data-message-author-role="user"]',
    prompt: '[data-testid="collapsible-user-message-content"],.whitespace-pre-wrap',
    collapsed: '[data-testid="collapsible-user-message-toggle"][aria-expanded="false"]',
    message: '[data-message-author-role="assistant"]:not([data-message-id*="placeholder"])',
    answer: '[data-message-author-role="assistant"] :is(.markdown,.puik-root)',
    activity: 'button[aria-expanded]:not([aria-haspopup]),.loading-shimmer',
    running: '.streaming-animation,.result-streaming',
    finished: '[data-testid="copy-turn-action-button"],[data-testid="good-response-turn-action-button"]',
    image: 'img[src*="/backend-api/estuary/content"]',
    gallery: '[class~="group/imagegen-image"]',
    error: '.text-token-text-error',
    form: 'form[data-type="unified-composer"],form:has(#prompt-textarea)',
    editor: '#prompt-textarea[contenteditable="true"]',
    send: '[data-testid="send-button"]',
    stop: '[data-testid="stop-button"]',
    fileInput: '#upload-files,input[type="file"]:not([accept])',
    attachments: 'div:has(> [class~="group/file-tile"]),div:has(> [role="group"][aria-label]):not(:has(.ProseMirror))',
    uploading: '[aria-busy="true"],[role="progressbar"],.animate-spin,circle[stroke-dashoffset]',
    picker: 'form .__composer-pill[aria-haspopup="menu"],[data-testid="model-switcher-dropdown-button"]',
    modelList: '[role="menuitem"][aria-expanded]:not([aria-haspopup])',
    modelRow: '[role="menuitemradio"]',
    effortRow: EFFORT_ROW,
    effortSlider: '[role="slider"]',
    modeToggle: '[role="radio"][data-tpp-toggle-value]',
    projectChat: 'li[class~="group/project-item"] a[href*="/c/"]',
    sidebarChat: '#history a[href*="/c/"]',
  },
  mixesCommentary: true,
  pair: pairAlternating,
  messageId: (message) => message.getAttribute('data-message-id') ?? undefined,
  followsAnother: (turn) => Number(/\d+$/.exec(turn.getAttribute('data-testid') ?? '')?.[0]) > 1,
};
