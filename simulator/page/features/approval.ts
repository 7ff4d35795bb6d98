import { type Message, makeMessage } from '../../wire.js';
import type { Chat } from '../chat.js';
import type { Exchange } from '../exchange.js';
import { t, tWith } from '../labels.js';
import { isClassic, logPress, settings } from '../runtime.js';
import { button, div, h, span } from '../vdom.js';
import type { Child } from '../vnode.js';

/** A request for consent waits while nothing follows it. */
export function waitingCard(chat: Chat, exchange = chat.exchanges.at(-1)): Message | undefined {
  const last = exchange && exchange === chat.exchanges.at(-1) ? [...exchange.replies.values()].at(-1) : undefined;
  return last?.metadata.jit_plugin_data?.from_server && last;
}

export function decide(chat: Chat, type: 'allow' | 'deny'): void {
  const exchange = chat.exchanges.at(-1);
  const card = waitingCard(chat);
  if (!exchange || !card || chat.running) return;
  logPress(type);
  const from_client = { type, target_message_id: card.metadata.parent_id };
  const message = makeMessage(crypto.randomUUID(), 'tool', {
    author: card.author,
    metadata: { jit_plugin_data: { from_client } },
  });
  exchange.replies.set(message.id, message);
  const body = {
    action: 'next',
    messages: [message],
    conversation_id: chat.id,
    parent_message_id: card.id,
    model: settings.model,
  };
  void chat.run(exchange, async (follower) => {
    if (await follower.request('f/conversation', body)) follower.end('failed');
    else await follower.follow();
  });
}

export function approvalCard(chat: Chat, exchange: Exchange): Child {
  const app = waitingCard(chat, exchange)?.metadata.jit_plugin_data?.from_server?.body.connector_name;
  if (!app) return undefined;
  const disabled = exchange.state === 'in_progress';
  const action = (type: 'allow' | 'deny', label: string, key: string) =>
    button({ disabled, onclick: () => decide(chat, type) }, span({}, t(label)), !isClassic && h('kbd', {}, key));
  return div(
    {
      key: 'approval',
      ...(isClassic ? { 'data-testid': 'tool-approval-card' } : { 'data-codex-approval-surface': 'true' }),
    },
    div({ role: !isClassic && 'alert' }, div({}, app), div({}, tWith('Allow ChatGPT to use {}?', app))),
    div({}, action('deny', 'Deny', 'Esc'), action('allow', 'Allow once', '⏎')),
  );
}
