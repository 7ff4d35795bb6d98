import { type Message, textOf } from '../../wire.js';
import { approvalCard } from '../features/approval.js';
import { renderAnswer } from '../features/blocks.js';
import { cards } from '../features/cards.js';
import { choices } from '../features/choice.js';
import { fileCards } from '../features/files.js';
import { generatedImages } from '../features/images.js';
import { t } from '../labels.js';
import { renderMarkdown } from '../markdown.js';
import { retry } from '../network/send.js';
import { settings } from '../runtime.js';
import { button, div, h, span } from '../vdom.js';
import type { Child, VNode } from '../vnode.js';
import { componentDialect, shellDialect } from './dialects.js';
import type { ExchangeParts } from './layout.js';
import { actionButton, bubbleText, decoyButtons, heading, opensMenu, researchFrame, withInlineCode } from './parts.js';
import { activity, markdownRoot } from './shell-activity.js';

const sinceOctober = settings.layout !== 'shell-september';
export const sinceNovember = settings.layout === 'shell-november';

const unitKeys = (key: string, ids: string[]) => ({
  'data-chatgpt-search-unit-key': key,
  'data-chatgpt-search-message-ids': ids.join(' '),
});

/** A tool's link in the sent text shows as its label alone. */
function withPills(text: string): Child {
  return text.split(/(\[[^\]\n]+\]\((?:chatgpt-system-hint|app):\/\/[^)\s]+\))/).map((part, index) => {
    const [label, href] = part.slice(1, -1).split('](');
    return index % 2 ? span({ 'data-prompt-link-href': href }, label?.replace(/^\$/, '')) : withInlineCode(part);
  });
}

function bubble({ exchange }: ExchangeParts): Child {
  const { text, collapsed, toggle } = bubbleText(exchange);
  const content =
    settings.markdownBubbles && /^```/m.test(text)
      ? markdownRoot(
          { 'data-markdown-text-tone': 'user-message' },
          renderMarkdown(text, shellDialect(undefined, false)),
        )
      : div({ class: 'text-size-chat whitespace-pre-wrap', dir: 'auto' }, withPills(text));
  return (
    text !== '' &&
    div(
      { 'data-user-message-bubble': 'true', class: 'bg-user-message' },
      div(
        { class: 'relative' },
        div({ 'data-search-result-target': true, class: collapsed && 'overflow-hidden' }, div({}, content)),
        collapsed && span({ 'aria-hidden': 'true', class: 'block' }, '…'),
      ),
      toggle &&
        button({ ...toggle, 'data-thread-find-skip': 'true' }, span({}, t(collapsed ? 'Show more' : 'Show less'))),
    )
  );
}

function userUnit(parts: ExchangeParts, turnKey: string): Child {
  const { prompt, pending, state } = parts.exchange;
  if (prompt.metadata.is_visually_hidden_from_conversation) return undefined;
  const key = `${turnKey}:0:user`;
  const attached = prompt.metadata.attachments?.map(({ name }) =>
    div({ class: 'group/resource-card' }, button({ 'aria-label': name }), span({}, name)),
  );
  const controls = div(
    { class: 'flex turn-action-controls' },
    actionButton('Copy message'),
    actionButton('Share prompt'),
    state !== 'in_progress' && actionButton('Edit message'),
  );
  return div(
    { key: 'prompt' },
    heading('You said:', { 'data-conversation-role': sinceOctober && 'user' }),
    div(
      {
        class: 'group/user-message',
        ...unitKeys(key, pending ? [] : [prompt.id]),
        'data-user-message-has-prompt': sinceNovember && 'true',
      },
      div(
        { 'data-content-search-unit-key': key },
        div({ class: 'group/user-message' }, attached, bubble(parts), div({}, controls)),
      ),
    ),
  );
}

function answerBody({ exchange }: ExchangeParts, message: Message): Child {
  const streaming = exchange.state === 'in_progress';
  const dil = sinceOctober ? message.metadata.model_dil_v2 : undefined;
  if (!exchange.textMounted) return markdownRoot({}, undefined);
  if (dil) {
    const widgets = textOf(message).match(/<box\b[\s\S]*?<\/box>/g) ?? [];
    const boxes = widgets.map((source) =>
      div(
        { 'data-d-component': 'box' },
        div({ 'data-d-component': 'badge' }, source.replace(/<[^>]*>|\{[^}]*\}/g, '')),
      ),
    );
    return div(
      { 'data-dil-response': true, 'data-dil-message-id': message.id },
      renderAnswer(message, componentDialect(message, streaming), dil.fallbackMarkdown),
      boxes,
    );
  }
  const content = renderAnswer(message, shellDialect(message, streaming));
  const editor = div({ class: 'ProseMirror', contenteditable: 'true', role: 'textbox' }, content);
  const writingBlock = div({ 'data-markdown-copy': 'rich-block', 'data-markdown-copy-text': textOf(message) }, editor);
  return markdownRoot({ 'data-markdown-animated': streaming }, settings.editableAnswers ? writingBlock : content);
}

function assistantUnit(parts: ExchangeParts, message: Message, key: string): VNode {
  if (settings.unitlessAnswers) return div({ key: message.id }, answerBody(parts, message));
  const ids = {
    'data-chatgpt-selection-conversation-id': parts.chat.shownId,
    'data-chatgpt-selection-message-id': message.id,
  };
  const searchIds = {
    repeated: [message.id, message.id],
    several: [...parts.exchange.replies.keys()].filter((id) => id !== message.id).concat(message.id),
    empty: [],
  };
  const body = div({ class: 'group', ...ids, part: 'answer' }, answerBody(parts, message), fileCards(message));
  return div(
    { key: message.id },
    div(
      { 'data-content-search-unit-key': key, ...unitKeys(key, searchIds[settings.messageIds]) },
      heading('ChatGPT said:', { 'data-conversation-role': 'assistant' }),
      sinceNovember ? div({ 'data-response-body': message.id }, body) : body,
    ),
  );
}

function ending({ chat, exchange, reply }: ExchangeParts): Child {
  const { state, notice } = exchange;
  if (state === 'failed')
    return h(
      'aside',
      { role: 'alert' },
      div({}, t(notice ?? 'Something went wrong')),
      button({ onclick: () => retry(chat, exchange) }, t('Retry')),
    );
  if (state === 'in_progress') return notice && div({ role: 'status' }, t(notice));
  const regenerate = actionButton('Regenerate response', {
    ...opensMenu,
    onclick: () => retry(chat, exchange, 'regenerate'),
  });
  const buttons = [
    actionButton('Copy'),
    actionButton('Rate response'),
    actionButton('Share'),
    regenerate,
    actionButton('More actions', opensMenu),
    decoyButtons('See versions'),
  ];
  return (
    (reply.answers.length + reply.images.length + reply.generated.length > 0 || reply.research) &&
    div({ class: 'mt-1.5 flex turn-action-controls' }, div({ class: 'flex' }, buttons))
  );
}

const imageUrl = URL.createObjectURL(
  new Blob(['<svg xmlns="http://www.w3.org/2000/svg" width="64" height="64"/>'], { type: 'image/svg+xml' }),
);

export function shellExchange(parts: ExchangeParts): VNode {
  const { exchange, reply, index } = parts;
  const key = exchange.pending ? 'pending-chatgpt-submit' : exchange.prompt.id;
  const turnKey = sinceNovember
    ? (exchange.prompt.metadata.turn_exchange_id ?? `fallback-turn-${index}`)
    : `fallback-turn-${index}`;
  const unit = (message: Message, place: number) =>
    assistantUnit(parts, message, `${turnKey}:${reply.progress.length + place + 1}:assistant`);
  const images = reply.images.map(() => h('img', { alt: t('Generated image'), src: imageUrl }));
  // No state is known for a failed turn, so it gets the most misleading one.
  const state = exchange.state === 'failed' ? 'complete' : exchange.state;
  const turn = div(
    { key, 'data-turn-key': key, part: 'turn' },
    div(
      { 'data-content-search-turn-key': turnKey },
      div(
        { class: 'contents' },
        div(
          { class: 'group', 'data-talvt-turn-state': sinceOctober && state },
          div(
            { class: 'flex' },
            userUnit(parts, turnKey),
            activity(parts),
            images.length > 0 && div({ key: 'images', 'data-testid': 'generated-image-gallery' }, images),
            researchFrame(reply),
            generatedImages(parts),
            cards(reply),
            reply.answers.map(unit),
            choices(parts, reply.choices.map(unit)),
            approvalCard(parts.chat, exchange),
          ),
          ending(parts),
        ),
      ),
    ),
  );
  return div({ key, 'data-virtualized-turn': sinceNovember }, turn);
}
