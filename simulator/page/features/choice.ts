import type { Message } from '../../wire.js';
import { changeExchange } from '../exchange.js';
import { t } from '../labels.js';
import type { ExchangeParts } from '../layouts/layout.js';
import { api, isClassic, logPress, settings } from '../runtime.js';
import { button, div } from '../vdom.js';
import type { Child } from '../vnode.js';

async function prefer({ chat, exchange, reply }: ExchangeParts, chosen: Message | undefined): Promise<void> {
  logPress('prefer');
  if (!chosen?.metadata.paragen_variants_info) return;
  const response = await api('paragen_submission', { conversation_id: chat.id, selected_message_id: chosen.id });
  await response.text();
  if (!response.ok) return;
  for (const { id } of reply.choices) if (id !== chosen.id) exchange.replies.delete(id);
  chosen.metadata.paragen_variant = false;
  changeExchange(exchange);
}

/** `drawn` has the markup of each of the reply's choices. */
export function choices(parts: ExchangeParts, drawn: Child[]): Child {
  const { exchange, reply } = parts;
  if (drawn.length === 0) return undefined;
  const prefers = (index: number) => () => prefer(parts, reply.choices[index]);
  if (settings.choiceMarkup === 'options' && !isClassic) {
    const { option: shown = 0 } = exchange;
    const tabs = drawn.map((_, option) =>
      button(
        { 'aria-pressed': String(option === shown), onclick: () => changeExchange(exchange, { option }) },
        `${t('Option')} ${option + 1}`,
      ),
    );
    return div(
      { key: 'options' },
      div({}, tabs),
      drawn[shown],
      div(
        {},
        button({ onclick: prefers(shown) }, t('I prefer this option')),
        button({ onclick: prefers(0) }, t('Skip')),
      ),
    );
  }
  return [
    div({ 'data-testid': 'paragen-feedback-title' }, t('Which response do you prefer?')),
    drawn.map((answer, index) =>
      div(
        { 'data-paragen-root': 'true' },
        answer,
        button(
          { 'data-testid': 'paragen-prefer-response-button', onclick: prefers(index) },
          t('I prefer this response'),
        ),
      ),
    ),
  ];
}
