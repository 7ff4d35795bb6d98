import type { Chat } from '../chat.js';
import { type Label, t } from '../labels.js';
import { iconButton } from '../layouts/parts.js';
import { isClassic, settings, signedOut } from '../runtime.js';
import { button, div, h } from '../vdom.js';
import type { Attributes, Child, VNode } from '../vnode.js';
import type { ChatMenu } from './chat-menu.js';

export function pageHeader(menu: ChatMenu, chat: Chat): Child {
  const header = (...content: Child[]) => h('header', { class: 'page-header' }, content);
  if (chat.temporary) return settings.temporarySign && header(div({}, t('Temporary Chat')));
  if (!chat.id && chat.exchanges.length === 0 && !signedOut) return header(iconButton('Turn on temporary chat'));
  if (!chat.routeId || chat.status !== 'ready' || signedOut || !settings.headerMenu) return undefined;
  const subject = () => ({ id: chat.id ?? '', title: chat.title });
  const opener = menu.openerAttributes({ id: 'radix-header', subject });
  const more = isClassic
    ? iconButton('Open conversation options', { ...opener, 'data-testid': 'conversation-options-button' })
    : iconButton('More', opener);
  return header(button({ 'aria-label': t('Share') }, t('Share')), more);
}

/** As in React, the field's value counts only once an `input` event has told of it. */
export function titleField(menu: ChatMenu, attributes: Attributes = {}): VNode {
  const oninput = ({ currentTarget }: Event) => {
    if (menu.form) menu.form.title = (currentTarget as HTMLInputElement).value;
  };
  const onkeydown = ({ key }: KeyboardEvent) => {
    if (key === 'Enter' && menu.form?.inRow) menu.submit();
  };
  return h('input', { value: menu.form?.title, 'aria-label': t('Chat title'), oninput, onkeydown, ...attributes });
}

function formDialog(menu: ChatMenu, renames: boolean): VNode {
  const onsubmit = (event: Event) => {
    event.preventDefault();
    menu.submit();
  };
  return div(
    { class: 'overlay' },
    div(
      { role: 'dialog', 'aria-modal': 'true', 'data-state': 'open' },
      h('h2', {}, t(renames ? 'Rename chat' : 'Delete chat?')),
      h(
        'form',
        { onsubmit },
        renames && titleField(menu),
        button({ onclick: () => menu.close() }, t('Cancel')),
        button({ type: 'submit' }, t(renames ? 'Save' : 'Delete')),
      ),
    ),
  );
}

export function chatMenu(menu: ChatMenu): Child {
  const { opener, form } = menu;
  if (!opener) return form && !form.inRow && formDialog(menu, form.kind === 'rename');
  const item = (label: Label, onclick?: () => void, attributes: Attributes = {}) =>
    div({ role: 'menuitem', tabindex: 0, onclick, ...attributes }, t(label));
  return div(
    { key: 'chat-menu', 'data-radix-popper-content-wrapper': true },
    div(
      { role: 'menu', id: `${opener.id}-menu`, 'aria-labelledby': opener.id, 'data-state': 'open', tabindex: -1 },
      opener.id !== 'radix-header' && item('Share'),
      menu.items.includes('Rename') && item('Rename', () => menu.choose('rename')),
      item('Pin chat', () => menu.choose('pin')),
      menu.items.includes('Archive') && item('Archive', () => menu.choose('archive')),
      item('Delete', () => menu.choose('delete'), { 'data-testid': isClassic && 'delete-chat-menu-item' }),
    ),
  );
}
