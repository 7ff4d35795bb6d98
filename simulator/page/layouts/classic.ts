import type { Composer } from '../composer/composer.js';
import { t } from '../labels.js';
import { settings } from '../runtime.js';
import { pageHeader } from '../sidebar/menu-markup.js';
import { sidebar } from '../sidebar/sidebar.js';
import { button, div, h, span } from '../vdom.js';
import type { Child, VNode } from '../vnode.js';
import { classicExchange, usesArticles } from './classic-exchange.js';
import type { Layout, PageParts } from './layout.js';
import { classicMenu } from './menus.js';
import {
  archivedFooter,
  banner,
  disclaimer,
  editorOrDecoy,
  fileInput,
  icon,
  iconButton,
  loadFailure,
  loginControls,
  modeButtons,
  projectChats,
  renamedSend,
  sendPart,
  speak,
  submitHandler,
} from './parts.js';

function primaryButton(composer: Composer): VNode {
  const { primary, sendDisabled } = composer;
  const slot = { key: 'primary', id: 'composer-submit-button' };
  const stop = { ...slot, 'data-testid': 'stop-button', onclick: () => composer.chat.stop() };
  if (primary === 'stop') return iconButton(usesArticles ? 'Stop streaming' : 'Stop answering', stop);
  if (primary === 'voice' && !usesArticles)
    return iconButton('Start Voice', { 'data-testid': 'composer-speech-button', onclick: speak });
  if (settings.renamedSend) return renamedSend(composer);
  // It has no `type`, which makes it a submit button.
  return h(
    'button',
    {
      ...slot,
      'data-testid': 'send-button',
      'aria-label': t('Send prompt'),
      disabled: primary === 'voice' || sendDisabled,
      ...sendPart(composer),
    },
    icon(),
  );
}

function chips({ uploads }: Composer): Child {
  return uploads.list.map((upload) =>
    div(
      { role: 'group', 'aria-label': upload.label, class: 'group/file-tile' },
      upload.showsBusy && !upload.stored && div({ role: 'progressbar', class: 'animate-spin' }),
      div({ class: 'truncate font-semibold' }, upload.label),
      iconButton('Remove file', { onclick: () => uploads.remove(upload) }),
    ),
  );
}

function form({ composer, picker }: PageParts): Child {
  const pill = button(
    { ...picker.triggerAttributes, class: '__composer-pill' },
    span({}, picker.effortLabel || picker.model.label),
  );
  return [
    h(
      'form',
      { key: String(composer.isHome), 'data-type': 'unified-composer', onsubmit: submitHandler(composer) },
      fileInput(composer, { id: 'upload-files' }),
      div({ key: 'chips' }, chips(composer)),
      div(
        { key: 'input' },
        h('textarea', { key: 'fallback', name: 'prompt-textarea', style: 'display:none' }),
        editorOrDecoy(composer),
      ),
      iconButton('Add files and more', {
        'data-testid': 'composer-plus-btn',
        id: 'composer-plus-btn',
        'aria-haspopup': 'menu',
        ...composer.tools.openerAttributes,
      }),
      !usesArticles && settings.models.length > 0 && pill,
      iconButton('Dictate', { key: 'dictate', onclick: speak }),
      primaryButton(composer),
    ),
    fileInput(composer, { id: 'upload-photos', accept: 'image/*' }),
    fileInput(composer, { id: 'upload-camera', accept: 'image/*', capture: 'environment' }),
  ];
}

function page(parts: PageParts): VNode {
  const { chat, composer, picker, turns, scrollHandlers } = parts;
  const switcher = button(
    { ...picker.triggerAttributes, 'data-testid': 'model-switcher-dropdown-button' },
    `ChatGPT ${picker.model.label}`,
  );
  const modes = modeButtons(composer, (mode, chosen) => ({
    role: 'radio',
    'aria-checked': String(chosen),
    'data-state': chosen ? 'on' : 'off',
    'data-tpp-toggle-value': mode === 'chat' ? 'chatgpt' : 'work',
  }));
  const thread = [
    composer.isHome && !chat.projectId && div({ key: 'modes', role: 'radiogroup' }, modes),
    div({ key: 'thread', id: 'thread' }, turns),
    div(
      { class: 'sticky', id: 'thread-bottom-container' },
      banner(parts),
      chat.archived ? archivedFooter() : form(parts),
      !composer.isHome && disclaimer({}),
    ),
    projectChats(parts, 'group/project-item'),
  ];
  return div(
    { key: chat.localId, 'data-scroll-root': true, ...scrollHandlers },
    loginControls(),
    pageHeader(parts.navigation.chatMenu, chat),
    usesArticles && settings.models.length > 0 && div({ id: 'page-header' }, switcher),
    h(
      'main',
      { id: 'main', style: 'height:auto' },
      chat.status === 'unloadable' ? loadFailure(parts, 'Unable to load conversation') : thread,
    ),
  );
}

export const classic: Layout = {
  reversed: false,
  needsWheel: false,
  page,
  exchange: classicExchange,
  menu: classicMenu,
  spacer: (key, exchanges, height) =>
    div(
      { key },
      exchanges.map(({ prompt: { id } }) =>
        div({ key: id, 'data-turn-id-container': id, 'data-is-intersecting': 'false', style: `height:${height}px` }),
      ),
    ),
  sidebar,
};
