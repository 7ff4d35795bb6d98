import { t } from '../labels.js';
import { type Child, div, h, span } from '../vdom.js';
import type { Layout, PageParts } from './layout.js';
import { shellMenu } from './menus.js';
import { banner, link, loadFailure, loginControls, modeButtons, projectChats, projectLinks } from './parts.js';
import { shellComposer } from './shell-composer.js';
import { shellExchange, sinceNovember } from './shell-exchange.js';

function thread(parts: PageParts): Child {
  const { chat, composer, turns, scrollHandlers } = parts;
  const transcript = {
    key: 'transcript',
    'data-chatgpt-conversation-selection-target': sinceNovember ? chat.shownId : 'true',
    'data-thread-find-target': 'conversation',
    'data-rail-chat-transcript': sinceNovember,
  };
  const modes = modeButtons(composer, (_mode, chosen) => ({ 'aria-pressed': String(chosen) }));
  return div(
    {
      class: `thread-scroll-container${shell.reversed ? ' flex-col-reverse' : ''}`,
      'data-app-action-timeline-scroll': true,
      ...scrollHandlers,
    },
    div(
      {},
      composer.isHome &&
        !chat.projectId &&
        div({ key: 'modes', role: 'group', 'aria-label': t('Composer mode') }, modes),
      !composer.isHome && chat.status === 'ready' && div(transcript, turns),
      div(
        { class: 'sticky', 'data-thread-scroll-footer': 'true' },
        span({ class: 'sr-only', role: 'status' }),
        span({ class: 'sr-only', role: 'alert' }, chat.running && t('Generating a response')),
        banner(parts),
        div({ class: 'contents', 'data-map-composer-conversation': chat.shownId }, shellComposer(parts)),
      ),
      projectChats(parts, 'group/project-chat'),
    ),
  );
}

export const shell: Layout = {
  reversed: !sinceNovember,
  needsWheel: true,
  exchange: shellExchange,
  menu: shellMenu,
  spacer: (key, exchanges, height) =>
    div({ key, 'aria-hidden': 'true', style: `height:${exchanges.length * height}px` }),

  page: (parts) =>
    div(
      {
        key: parts.chat.localId,
        'data-app-shell-active-page': String(parts.active),
        style: !parts.active && 'display:none',
      },
      h(
        'main',
        { 'data-app-shell-main-surface': 'browser' },
        loginControls(),
        parts.chat.status === 'unloadable'
          ? loadFailure(parts, 'Could not load this ChatGPT conversation')
          : thread(parts),
      ),
    ),

  sidebar: (navigation) =>
    h(
      'nav',
      {},
      link(navigation, '/', t('New chat')),
      projectLinks(navigation),
      navigation.conversations.map(({ id, title }) =>
        div(
          { key: id, 'data-sidebar-chatgpt-conversation-key': `chatgpt:conversation:${id}` },
          link(navigation, `/c/${id}`, title),
        ),
      ),
    ),
};
