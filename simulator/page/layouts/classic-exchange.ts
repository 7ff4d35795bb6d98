import { type Message, textOf } from '../../wire.js';
import { approvalCard } from '../features/approval.js';
import { renderAnswer } from '../features/blocks.js';
import { cards } from '../features/cards.js';
import { choices } from '../features/choice.js';
import { generatedImages } from '../features/images.js';
import { t } from '../labels.js';
import { retry } from '../network/send.js';
import { settings } from '../runtime.js';
import { button, div, h, span } from '../vdom.js';
import type { Attributes, Child, VNode } from '../vnode.js';
import { classicDialect } from './dialects.js';
import type { ExchangeParts } from './layout.js';
import {
  actionButton,
  bubbleText,
  decoyButtons,
  heading,
  iconButton,
  opensMenu,
  researchFrame,
  withInlineCode,
} from './parts.js';

export const usesArticles = settings.layout === 'classic-article';

const copyButton = (label: string) => iconButton(label, { 'data-testid': 'copy-turn-action-button' });

function turn(role: 'user' | 'assistant', id: string, number: number, ...content: Child[]): VNode {
  const attributes = {
    'data-testid': `conversation-turn-${number}`,
    'data-turn': role,
    'data-turn-id': id,
    'data-turn-id-container': !usesArticles && id,
  };
  return div(
    { key: id, 'data-turn-id-container': id, 'data-is-intersecting': 'true' },
    h(
      usesArticles ? 'article' : 'section',
      attributes,
      heading(role === 'user' ? 'You said:' : 'ChatGPT said:'),
      content,
    ),
  );
}

function userTurn({ exchange, index }: ExchangeParts): Child {
  const { id, metadata } = exchange.prompt;
  if (metadata.is_visually_hidden_from_conversation) return undefined;
  const { text, toggle } = bubbleText(exchange);
  const plain = div({ class: 'whitespace-pre-wrap' }, withInlineCode(text));
  const collapsible =
    toggle &&
    div(
      { 'data-testid': 'collapsible-user-message-root' },
      div({ 'data-testid': 'collapsible-user-message-content' }, plain),
      button(
        { ...toggle, 'data-testid': 'collapsible-user-message-toggle' },
        span({}, t('Show more')),
        span({ class: 'hidden' }, t('Show less')),
      ),
    );
  const files = metadata.attachments?.map(({ name }) => div({ role: 'group', 'aria-label': name }, name));
  const bubble = text !== '' && div({ class: 'user-message-bubble-color' }, collapsible ?? plain);
  return turn(
    'user',
    id,
    index * 2 + 1,
    div({ 'data-message-author-role': 'user', 'data-message-id': id }, files, bubble),
    div(
      { role: 'group', 'aria-label': t('Your message actions') },
      copyButton('Copy message'),
      iconButton('Edit message'),
    ),
  );
}

function assistantMessage(id: string, attributes: Attributes, content: Child): VNode {
  return div({ key: id, 'data-message-author-role': 'assistant', 'data-message-id': id, ...attributes }, content);
}

function markdownMessage({ exchange }: ExchangeParts, message: Message): VNode {
  const streaming = exchange.state === 'in_progress' && message.status === 'in_progress';
  const state = streaming ? (usesArticles ? 'result-streaming ' : 'streaming-animation ') : '';
  const source = message.metadata.model_dil_v2?.fallbackMarkdown ?? textOf(message);
  const content = exchange.textMounted && renderAnswer(message, classicDialect(message), source);
  const markdown = div({ key: 'markdown', class: `${state}markdown prose` }, content);
  return assistantMessage(message.id, { 'data-message-model-slug': message.metadata.model_slug }, div({}, markdown));
}

function ending({ chat, exchange }: ExchangeParts): Child {
  const { state, notice } = exchange;
  const again = button(
    { 'data-testid': 'regenerate-thread-error-button', onclick: () => retry(chat, exchange) },
    t('Retry'),
  );
  if (state === 'failed')
    return div({ class: 'text-token-text-error' }, div({}, t(notice ?? 'Something went wrong')), again);
  if (state === 'in_progress') return notice && div({ role: 'status' }, t(notice));
  const rate = usesArticles && [
    iconButton('Good response', { 'data-testid': 'good-response-turn-action-button', 'aria-pressed': 'false' }),
    iconButton('Bad response', { 'data-testid': 'bad-response-turn-action-button', 'aria-pressed': 'false' }),
  ];
  return div(
    { key: 'actions', role: 'group', 'aria-label': t('Response actions') },
    copyButton('Copy response'),
    rate,
    actionButton('Switch model', opensMenu),
    iconButton('More actions', opensMenu),
    decoyButtons('Previous response', 'Next response'),
  );
}

function assistantTurn(parts: ExchangeParts): Child {
  const { exchange, reply, index } = parts;
  const generating = exchange.state === 'in_progress';
  if (exchange.state === 'complete' && exchange.replies.size === 0) return undefined;
  const draw = (message: Message) => markdownMessage(parts, message);
  const messages = [
    ...reply.progress.filter(({ tone }) => tone === 'primary').map(({ message }) => message),
    ...reply.answers,
  ];
  const thoughts = reply.progress.some(({ tone }) => tone === 'tertiary');
  const placeholderId = `request-placeholder-${exchange.prompt.id}-0`;
  const placeholder =
    generating &&
    messages.length === 0 &&
    !thoughts &&
    assistantMessage(placeholderId, {}, div({ class: 'result-thinking markdown' }, h('p')));
  const images = reply.images.map((pointer) =>
    h('img', {
      alt: t('Generated image'),
      src: `/backend-api/estuary/content?id=${pointer.replace('sediment://', '')}`,
    }),
  );
  return turn(
    'assistant',
    // Only a user's turn has its message's id.
    [...exchange.replies.keys()][0] ?? placeholderId,
    index * 2 + 2,
    thoughts &&
      button({ 'aria-expanded': 'false' }, t(generating && reply.answers.length === 0 ? 'Thinking' : 'Thought for 4s')),
    placeholder,
    images,
    researchFrame(reply),
    generatedImages(parts),
    cards(reply),
    messages.map(draw),
    choices(parts, reply.choices.map(draw)),
    approvalCard(parts.chat, exchange),
    ending(parts),
  );
}

export const classicExchange = (parts: ExchangeParts) => [userTurn(parts), assistantTurn(parts)];
