import { textOf } from '../../wire.js';
import { button, div, h } from '../vdom.js';
import type { Layout } from './layout.js';
import { submitHandler } from './parts.js';

const nothing = () => undefined;

/** The next redesign: it loads, sends and streams as ever, in markup that no one has seen. */
export const unknown: Layout = {
  reversed: false,
  needsWheel: false,
  spacer: nothing,
  sidebar: nothing,
  menu: nothing,
  exchange: ({ exchange, reply }) =>
    div(
      { class: 'x-pair' },
      div({ class: 'x-asked' }, textOf(exchange.prompt)),
      div({ class: 'x-told' }, reply.answers.map(textOf)),
    ),
  page: ({ chat, composer, turns, active }) =>
    div(
      { key: chat.localId, class: 'x-surface', hidden: !active },
      div({ class: 'x-feed' }, turns),
      h(
        'form',
        { onsubmit: submitHandler(composer) },
        composer.editor.view.dom,
        button({ class: 'x-go', onclick: () => composer.submit('send') }, '→'),
      ),
    ),
};
