import { bare } from './bare.js';
import { classic } from './classic.js';
import { CONTROL_SELECTORS } from './controls.js';
import type { Layout } from './layout.js';
import { lite } from './lite.js';
import { shell } from './shell.js';

/** The first one that the page shows is used. */
export const LAYOUTS: Layout[] = [lite, shell, classic, bare];

/** What does not depend on the layout. These are named `site.dialog` and so on. */
export const SITE_SELECTORS = {
  ...CONTROL_SELECTORS,
  signedOut: '[data-testid="login-button"],a[href*="/auth/login"],#modal-no-auth-login,#modal-expired-session',
  challenge: '#challenge-form,iframe[src*="challenges.cloudflare.com"]',
  rateLimit: '#modal-conversation-history-rate-limit,[data-testid="modal-conversation-history-rate-limit"]',
  duplicateFile: '#modal-duplicate-file,[data-testid="modal-duplicate-file"]',
  dialog:
    ':is([role="dialog"],[role="alertdialog"],dialog[open],#modal-subscription-failure)' +
    ':not([data-state="closed"],[aria-modal="false"],[data-radix-popper-content-wrapper] *)',
  alert: '[role="alert"]:not(.sr-only,.sr-only *)',
  answerChoice: '[data-paragen-root],[data-testid="paragen-feedback-title"]',
  approval: '[data-codex-approval-surface="true"],[data-testid="tool-approval-card"]',
  appFrame: '[data-mcp-app-frame]',
  pill:
    '[data-inline-selection-pill],[app-mention-path],[data-symbol="ecosystemMention"],' +
    '[data-prompt-link-href^="chatgpt-system-hint:"],[data-prompt-link-href^="app:"]',
  // A hidden tab runs no closing animation, so a closed menu can stay mounted.
  menu: '[role="menu"]:not([data-state="closed"])',
};
