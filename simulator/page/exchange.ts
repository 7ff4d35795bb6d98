import { type Message, textOf } from '../wire.js';
import type { Label } from './labels.js';
import { invalidate } from './runtime.js';

/** A prompt and all that answers it. */
export interface Exchange {
  prompt: Message;
  replies: Map<string, Message>;
  state: 'in_progress' | 'complete' | 'cancelled' | 'failed';
  /** The bubble is up, but the server has not answered. */
  pending: boolean;
  mounted: boolean;
  textMounted: boolean;
  expanded: boolean;
  /** Which of two answers shows, where only one does. */
  option?: number;
  notice: Label | undefined;
  revision: number;
}

export function createExchange(prompt: Message, fields: Partial<Exchange> = {}): Exchange {
  const shown = { mounted: true, textMounted: true, expanded: false, notice: undefined };
  return { prompt, replies: new Map(), state: 'complete', pending: false, revision: 0, ...shown, ...fields };
}

export function changeExchange(exchange: Exchange, fields: Partial<Exchange> = {}): void {
  Object.assign(exchange, fields).revision++;
  invalidate();
}

export function groupExchanges(messages: Message[]): Exchange[] {
  const exchanges: Exchange[] = [];
  for (const message of messages) {
    const current = exchanges.at(-1);
    if (message.author.role === 'user') exchanges.push(createExchange(message));
    else current?.replies.set(message.id, message);
    if (current && message.metadata.finish_details?.type === 'interrupted') current.state = 'cancelled';
  }
  return exchanges;
}

export interface Reply {
  progress: { message: Message; text: string; tone: 'primary' | 'tertiary' }[];
  answers: Message[];
  /** Two answers to choose from. */
  choices: Message[];
  images: string[];
  research: boolean;
  /** Images that have bytes behind them. */
  generated: { messageId: string; fileId: string }[];
  /** Messages that are drawn as a frame, a card or a widget. */
  cards: Message[];
}

const toolUse = (recipient: string) => (recipient === 'web.run' ? 'Searched the web' : 'Used a tool');

export function readReply({ replies }: Exchange): Reply {
  const reply: Reply = {
    progress: [],
    answers: [],
    choices: [],
    images: [],
    research: false,
    generated: [],
    cards: [],
  };
  for (const message of replies.values()) {
    const { author, content, metadata, recipient, channel } = message;
    if (metadata.is_visually_hidden_from_conversation) continue;
    for (const part of content.parts ?? []) {
      if (typeof part === 'string') continue;
      if (part.width)
        reply.generated.push({ messageId: message.id, fileId: part.asset_pointer.replace('sediment://', '') });
      else reply.images.push(part.asset_pointer);
    }
    const awaitsImage = metadata.image_gen_async && !metadata.ghostrider_status;
    if (metadata.chatgpt_sdk || metadata.canvas?.textdoc_id || metadata.simulator_kind || awaitsImage)
      reply.cards.push(message);
    if (metadata.research_report) reply.research = true;
    if (author.role !== 'assistant') continue;
    const thought = recipient === 'all' ? content.thoughts?.[0]?.summary : toolUse(recipient);
    if (thought) reply.progress.push({ message, text: thought, tone: 'tertiary' });
    else if (channel === 'commentary') reply.progress.push({ message, text: textOf(message), tone: 'primary' });
    else if (content.content_type === 'text') (metadata.paragen_variant ? reply.choices : reply.answers).push(message);
  }
  return reply;
}
