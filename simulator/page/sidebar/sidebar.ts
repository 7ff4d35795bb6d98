import type { ListedConversation } from '../../wire.js';
import { t } from '../labels.js';
import type { Navigation } from '../layouts/layout.js';
import { iconButton, link, projectLinks } from '../layouts/parts.js';
import { invalidate, isClassic, settings } from '../runtime.js';
import { div, h, span } from '../vdom.js';
import type { Child, VNode } from '../vnode.js';
import { titleField } from './menu-markup.js';

function row(navigation: Navigation, { id, title }: ListedConversation, index: number, copy: string): VNode {
  const { list, chatMenu } = navigation;
  const key = settings.rowsRecycled ? `row-${index}` : id;
  const subject = () => (settings.rowsRecycled ? list.rows[index] : { id, title });
  const openerId = `radix-${copy}${settings.rowsRecycled ? index : id.slice(-6)}`;
  const options = iconButton(
    isClassic ? 'Open conversation options' : 'Chat actions',
    chatMenu.openerAttributes({ id: openerId, subject }),
  );
  const isCurrent = location.pathname.endsWith(`/c/${id}`);
  if (isClassic) {
    if (chatMenu.form?.inRow && chatMenu.form.id === id)
      return div({ key }, titleField(chatMenu, { name: 'title-editor', type: 'text' }));
    return link(navigation, `/c/${id}`, [span({ dir: 'auto' }, title), options], {
      key,
      class: 'sidebar-row',
      'data-active': isCurrent,
    });
  }
  const name = span({ 'data-thread-title': 'true' }, title);
  const current = { 'aria-current': isCurrent && 'page' };
  return div(
    { key, class: 'sidebar-row', 'data-sidebar-chatgpt-conversation-key': `chatgpt:conversation:${id}` },
    settings.rowLinks
      ? link(navigation, `/c/${id}`, name, current)
      : div({ role: 'button', tabindex: 0, ...current, onclick: () => navigation.go(`/c/${id}`) }, name),
    options,
  );
}

function panel(navigation: Navigation, hidden: boolean): VNode {
  const { rows, onScroll } = navigation.list;
  const drawn = rows.map((each, index) => row(navigation, each, index, hidden ? 'narrow-' : ''));
  const collapse = () => {
    settings.sidebar = 'collapsed';
    invalidate();
  };
  const top = [
    iconButton('Hide sidebar', { 'aria-expanded': 'true', onclick: collapse }),
    link(navigation, '/', t('New chat'), { 'data-testid': isClassic && 'create-new-chat-button' }),
    projectLinks(navigation),
  ];
  const style = hidden && 'display:none';
  if (isClassic) return h('nav', { style, onscroll: onScroll }, top, div({ id: 'history' }, drawn));
  return h('nav', { style }, div({ 'data-app-action-sidebar-scroll': true, onscroll: onScroll }, top, drawn));
}

export function sidebar(navigation: Navigation): Child {
  if (settings.sidebar !== 'collapsed')
    return [settings.sidebar === 'narrow' && panel(navigation, true), panel(navigation, false)];
  const onclick = () => {
    settings.sidebar = 'open';
    if (settings.listLoad === 'whenShown') void navigation.list.refresh();
    invalidate();
  };
  const rail = { key: 'rail', 'data-app-navigation-rail': !isClassic && 'true' };
  return h(
    'nav',
    rail,
    iconButton('Show sidebar', { 'aria-expanded': 'false', onclick }),
    link(navigation, '/', t('New chat')),
  );
}
