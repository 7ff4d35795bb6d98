import { type Label, t } from '../labels.js';
import { isClassic, logPress, settings, showDialog } from '../runtime.js';
import { button, div, h } from '../vdom.js';
import type { VNode } from '../vnode.js';

const dialogs: Record<
  Exclude<typeof settings.dialog, 'none'>,
  { id?: string; title: Label; body?: Label; login?: true }
> = {
  announcement: { title: 'See what is new' },
  rateLimit: {
    id: isClassic ? 'modal-conversation-history-rate-limit' : undefined,
    title: 'Too many requests',
    body: "You're making requests too quickly. Please wait a few minutes.",
  },
  expiredSession: { id: 'modal-expired-session', title: 'Your session has expired', login: true },
  subscription: { id: 'modal-subscription-failure', title: 'Your payment failed' },
  duplicateFile: { id: 'modal-duplicate-file', title: 'This file has been uploaded before.' },
  accountPicker: { id: 'modal-no-auth-login', title: 'Welcome back', login: true },
};

export function dialog(): VNode | undefined {
  if (settings.dialog === 'none') return undefined;
  const { id, title, body, login } = dialogs[settings.dialog];
  const dismiss = () => {
    logPress('dialog');
    showDialog('none');
  };
  return div(
    { class: 'overlay', ...(settings.dialogIds && { id, 'data-testid': id }) },
    div(
      { role: 'dialog', 'aria-modal': 'true', 'data-state': 'open' },
      h('h2', {}, settings.dialogTitle || t(title)),
      body && h('p', {}, t(body)),
      login ? h('a', { href: '/auth/login' }, t('Log in')) : button({ onclick: dismiss }, t('Got it')),
    ),
  );
}
