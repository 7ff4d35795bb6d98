import { EventEmitter } from 'node:events';
import type { IncomingMessage } from 'node:http';
import type { Duplex } from 'node:stream';
import { type WebSocket, WebSocketServer } from 'ws';
import type { PageUpdate } from '../wire.js';
import type { Conversation } from './store.js';
import type { Generation } from './turns/generation.js';

interface Command {
  id: number;
  command: { type: 'subscribe' | 'acknowledge'; topic_id: string; offset: number };
}

const send = (socket: WebSocket, ...frames: object[]) => socket.send(JSON.stringify(frames));
const onTopic = (topic_id: string, payload: object) => ({ type: 'message', topic_id, payload });

/** Earlier items arrive as catch-ups, and the last of them arrives again. */
function streamTurn(socket: WebSocket, commandId: number, { topic, exchangeId, conversation, log }: Generation): void {
  const frame = (fields: object) =>
    onTopic(topic, {
      type: 'conversation-turn-stream',
      payload: { conversation_id: conversation.id, turn_id: exchangeId, ...fields },
    });
  let count = 0;
  const item = (encoded_item: string) => {
    const parent_stream_item_id = count ? `item-${count}` : null;
    return frame({ type: 'stream-item', stream_item_id: `item-${++count}`, parent_stream_item_id, encoded_item });
  };
  const catchups = log.events.map(item);
  send(socket, {
    id: commandId,
    type: 'reply',
    reply: { type: 'subscribe', topic_id: topic, recovered: true, catchups },
  });
  send(socket, ...catchups.slice(-1), frame({ type: 'heartbeat' }));
  log.attach(
    {
      write: (event) => send(socket, item(event)),
      end: () => send(socket, item('data: [DONE]\n\n'), frame({ type: 'done' })),
      cut: () => socket.close(1011),
      stall: () => undefined,
    },
    catchups.length,
  );
}

/** ws.chatgpt.com. It also carries the simulator's own updates to open pages. */
export class Sockets {
  readonly #server = new WebSocketServer({ noServer: true });
  readonly #pages = new Map<WebSocket, { account: string; revision: number }>();
  readonly #updates: PageUpdate[] = [];
  readonly #progress = new EventEmitter().setMaxListeners(0);

  constructor(readonly generations: Map<string, Generation>) {}

  get revision(): number {
    return this.#updates.length;
  }

  upgrade(request: IncomingMessage, connection: Duplex, head: Buffer, account: string): void {
    this.#server.handleUpgrade(request, connection, head, (socket) => {
      socket.on('message', (data) => {
        for (const command of JSON.parse(String(data)) as Command[]) this.#obey(socket, account, command);
        this.#progress.emit('change');
      });
      // A killed browser ends its sockets with an error; `close` follows.
      socket.on('error', () => socket.terminate());
      socket.on('close', () => {
        this.#pages.delete(socket);
        this.#progress.emit('change');
      });
    });
  }

  #obey(socket: WebSocket, account: string, { id, command: { type, topic_id, offset } }: Command): void {
    if (topic_id === 'simulator') {
      this.#pages.set(socket, { account, revision: offset });
      if (type === 'subscribe')
        for (const update of this.#updates.slice(offset)) send(socket, onTopic(topic_id, update));
      return;
    }
    const generation = [...this.generations.values()].find(({ topic }) => topic === topic_id);
    if (generation) streamTurn(socket, id, generation);
  }

  /** Tells every page of the conversation's account. */
  announce({ id, account }: Conversation, type: string, fields: object): void {
    const payload = { conversation_id: id, ...fields };
    for (const [socket, page] of this.#pages)
      if (page.account === account) send(socket, onTopic('conversations', { type, payload }));
  }

  /** Resolves once every connected page has applied the update or gone. */
  push(fields: Omit<PageUpdate, 'revision'>): Promise<void> {
    const update = { ...fields, revision: this.revision + 1 };
    this.#updates.push(update);
    for (const socket of this.#pages.keys()) send(socket, onTopic('simulator', update));
    return new Promise((resolve) => {
      const check = () => {
        if ([...this.#pages.values()].some(({ revision }) => revision < update.revision)) return;
        this.#progress.off('change', check);
        resolve();
      };
      this.#progress.on('change', check);
      check();
    });
  }
}
