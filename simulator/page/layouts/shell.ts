import { t } from '../labels.js';
import { settings } from '../runtime.js';
import { pageHeader } from '../sidebar/menu-markup.js';
import { sidebar } from '../sidebar/sidebar.js';
import { div, h, span } from '../vdom.js';
import type { Child } from '../vnode.js';
import type { Layout, PageParts } from './layout.js';
import { sliderMenu } from './menus.js';
import {
  archivedFooter,
  banner,
  disclaimer,
  heading,
  iconButton,
  loadFailure,
  loginControls,
  modeButtons,
  projectChats,
} from './parts.js';
import { shellComposer } from './shell-composer.js';
import { shellExchange, sinceNovember } from './shell-exchange.js';

/** September's recordings have no `main` element. */
const hasMain = settings.layout !== 'shell-september';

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
      !composer.isHome && chat.status === 'ready' && div(transcript, span({ hidden: true }), div({}, turns)),
      !composer.isHome && disclaimer({ 'data-markdown-copy': 'exclude' }),
      div(
        { class: 'sticky', 'data-thread-scroll-footer': 'true' },
        !composer.isHome && [
          iconButton('Scroll to bottom', { 'aria-hidden': 'true', tabindex: -1 }),
          heading('Latest response'),
        ],
        span({ class: 'sr-only', role: 'status' }),
        span({ class: 'sr-only', role: 'alert' }, chat.running && t('Generating a response')),
        banner(parts),
        div(
          { class: 'contents', 'data-map-composer-conversation': chat.shownId },
          chat.archived ? archivedFooter() : shellComposer(parts),
        ),
      ),
      projectChats(parts, 'group/project-chat'),
    ),
  );
}

export const shell: Layout = {
  reversed: !sinceNovember,
  needsWheel: true,
  exchange: shellExchange,
  menu: sliderMenu,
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
        hasMain ? 'main' : 'div',
        hasMain ? { 'data-app-shell-main-surface': 'browser' } : { 'data-app-shell-focus-area': 'main' },
        loginControls(),
        pageHeader(parts.navigation.chatMenu, parts.chat),
        parts.chat.status === 'unloadable'
          ? loadFailure(parts, 'Could not load this ChatGPT conversation')
          : thread(parts),
      ),
    ),

  sidebar,
};
