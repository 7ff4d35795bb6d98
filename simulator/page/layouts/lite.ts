import { textOf } from '../../wire.js';
import { t } from '../labels.js';
import { renderMarkdown } from '../markdown.js';
import { send } from '../network/send.js';
import { logPress } from '../runtime.js';
import { div, h } from '../vdom.js';
import type { VNode } from '../vnode.js';
import { classicDialect } from './dialects.js';
import type { ExchangeParts, Layout, PageParts } from './layout.js';
import { iconButton } from './parts.js';

function page({ chat, turns }: PageParts): VNode {
  const onsubmit = (event: Event) => {
    event.preventDefault();
    logPress('send');
    const field = (event.currentTarget as HTMLFormElement).elements.namedItem('prompt') as HTMLTextAreaElement;
    if (!field.value.trim() || chat.running) return;
    void send(chat, field.value, []);
    field.value = '';
  };
  return h(
    'main',
    { key: chat.localId },
    h('a', { href: '/auth/login' }, t('Log in')),
    h('ol', { 'data-conversation-transcript': true }, turns),
    h(
      'form',
      { onsubmit },
      h('textarea', { id: 'mobile-composer-prompt', name: 'prompt' }),
      iconButton('Send', { type: 'submit' }),
    ),
  );
}

function exchange({ exchange: { prompt, state }, reply }: ExchangeParts): VNode[] {
  const answers = reply.answers.map((answer) => renderMarkdown(textOf(answer), classicDialect(answer)));
  const bubble = div({ 'data-user-message-bubble': true }, h('p', { 'data-user-message-copy': true }, textOf(prompt)));
  const assistant = { 'data-message-role': 'assistant', 'data-message-complete': state === 'complete' };
  return [
    h('li', { 'data-message-role': 'user' }, bubble),
    h('li', assistant, div({ 'data-assistant-markdown-root': true }, answers)),
  ];
}

const nothing = () => undefined;

/** The signed-out page and shared links. Its composer really sends. */
export const lite: Layout = {
  reversed: false,
  needsWheel: false,
  page,
  exchange,
  spacer: nothing,
  sidebar: nothing,
  menu: nothing,
};
