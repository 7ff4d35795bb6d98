// Pieces of markup that the layouts share.
import type { Mode } from '../../settings.js';
import { textOf } from '../../wire.js';
import type { Composer } from '../composer/composer.js';
import { changeExchange, type Exchange, type Reply } from '../exchange.js';
import { type Label, t } from '../labels.js';
import type { Banner } from '../network/follow-turn.js';
import { boot, invalidate, logPress, settings, signedOut } from '../runtime.js';
import { button, div, h, span } from '../vdom.js';
import type { Attributes, Child, VNode } from '../vnode.js';
import type { Navigation, PageParts } from './layout.js';

export const icon = (path = 'M3 10h14') => h('svg', { viewBox: '0 0 20 20' }, h('path', { d: path }));

export const iconButton = (label: Label, attributes: Attributes = {}) =>
  button({ 'aria-label': t(label), ...attributes }, icon());

/** Action buttons sit in a tooltip's wrapper, so they are never children of their row. */
export const actionButton = (label: Label, attributes: Attributes = {}) =>
  span({ class: 'contents', 'data-state': 'closed' }, iconButton(label, attributes));

/** The model picker is far from the only button that opens a menu. */
export const opensMenu: Attributes = { 'aria-haspopup': 'menu', 'aria-expanded': 'false' };

export const disclaimer = (attributes: Attributes) =>
  div({ class: 'text-xs', ...attributes }, t('ChatGPT can make mistakes. Check important info.'));

export const heading = (label: Label, attributes: Attributes = {}) =>
  h('h4', { class: 'sr-only', ...attributes }, t(label));

export function link(navigation: Navigation, href: string, text: Child, attributes: Attributes = {}): VNode {
  const onclick = (event: Event) => {
    event.preventDefault();
    navigation.go(href);
  };
  return h('a', { href, onclick, ...attributes }, text);
}

export function projectLinks(navigation: Navigation): Child {
  return !signedOut && boot.projects.map(({ slug, name }) => link(navigation, `/g/${slug}/project`, name));
}

export function projectChats({ chat, composer, navigation }: PageParts, rowClass: string): Child {
  const prefix = `/g/${chat.project?.slug}/c/`;
  const rows = navigation.projectConversations.map(({ id, title }) =>
    h('li', { key: id, class: rowClass }, link(navigation, prefix + id, title)),
  );
  return composer.isHome && chat.project && [h('h1', {}, chat.project.name), h('ol', {}, rows)];
}

export function loginControls(): Child {
  return (
    signedOut &&
    h(
      'header',
      {},
      button({ 'data-testid': 'login-button' }, t('Log in')),
      h('a', { href: '/auth/login' }, t('Sign up')),
    )
  );
}

const bannerTexts: Record<Banner, Label> = {
  usageCap: "You've hit your usage limit. Try again later.",
  conversationFull: "You've reached the maximum length for this conversation.",
  tooLong: 'The message you submitted was too long.',
  uploadFailed: 'Unable to upload the file.',
};

export function banner({ chat, navigation }: PageParts): Child {
  const newChat =
    chat.banner === 'conversationFull' && button({ onclick: () => navigation.go('/') }, t('Start new chat'));
  return chat.banner && h('aside', { role: 'alert' }, div({}, t(bannerTexts[chat.banner])), newChat);
}

/** It stands in the composer's place. No recording shows its markup. */
export const archivedFooter = () =>
  div({ key: 'archived' }, h('p', {}, t('This chat is archived.')), button({}, t('Unarchive')));

export function loadFailure({ chat }: PageParts, text: Label): VNode {
  const onclick = () => {
    logPress('retry');
    void chat.load();
  };
  return div({ class: 'text-center' }, div({}, t(text)), button({ onclick }, t('Retry')));
}

export function fileInput(composer: Composer, attributes: Attributes): VNode {
  const onchange = ({ currentTarget }: Event) => {
    const input = currentTarget as HTMLInputElement;
    // An input with `accept` takes pictures only.
    composer.attach([...(input.files ?? [])].filter(({ type }) => !input.accept || /^(image|video)\//.test(type)));
    input.value = '';
  };
  return h('input', { type: 'file', class: 'hidden', multiple: true, onchange, ...attributes });
}

export function submitHandler(composer: Composer): (event: Event) => void {
  return (event) => {
    event.preventDefault();
    composer.submit('send');
  };
}

export const speak = () => logPress('voice');

/** A redesign may leave Send no submit button, or in no form. It sends all the same. */
export function sendPart(composer: Composer): Attributes {
  const onclick = ({ currentTarget }: Event) => {
    const { type, form } = currentTarget as HTMLButtonElement;
    if (type !== 'submit' || !form) composer.submit('send');
  };
  return { part: 'send', onclick };
}

export function editorOrDecoy(composer: Composer): Child {
  const id = composer.isHome ? 'pending-home-input' : 'pending-conversation-input';
  return [
    !composer.hydrated && h('textarea', { id, placeholder: t('Ask ChatGPT') }),
    composer.showsEditor && composer.editor.view.dom,
  ];
}

export function modeButtons(composer: Composer, attributes: (mode: Mode, chosen: boolean) => Attributes): Child {
  return (['chat', 'work'] as const).map((mode) => {
    const onclick = () => {
      logPress('mode');
      settings.mode = mode;
      composer.editor.refreshLabel();
      invalidate();
    };
    return button({ onclick, ...attributes(mode, settings.mode === mode) }, t(mode === 'chat' ? 'Chat' : 'Work'));
  });
}

/** What a bubble holds, and the toggle's attributes if it is long enough to collapse. */
export function bubbleText(exchange: Exchange): { text: string; collapsed: boolean; toggle: Attributes | undefined } {
  const text = textOf(exchange.prompt);
  if (text.length <= settings.collapseAbove) return { text, collapsed: false, toggle: undefined };
  const { expanded } = exchange;
  const toggle = {
    'aria-expanded': String(expanded),
    onclick: () => changeExchange(exchange, { expanded: !expanded }),
  };
  return { text: expanded ? text : text.slice(0, settings.collapsedLength), collapsed: !expanded, toggle };
}

export function withInlineCode(text: string): Child {
  if (!settings.markdownBubbles) return text;
  return text.split(/(?<!\\)`([^`\n]+)`/).map((part, index) => (index % 2 ? h('code', {}, part) : part));
}

export function renamedSend(composer: Composer): VNode {
  const onclick = () => composer.submit('send');
  return iconButton('Go', { class: 'composer-go', 'data-composer-go': true, disabled: composer.sendDisabled, onclick });
}

export function decoyButtons(...versionLabels: Label[]): Child {
  return settings.decoyButtons && [...versionLabels, 'Stop reading aloud'].map((label) => iconButton(label));
}

export function researchFrame({ research }: Reply): Child {
  return research && h('iframe', { title: 'Deep research', sandbox: true, srcdoc: '<p>The report.</p>' });
}
