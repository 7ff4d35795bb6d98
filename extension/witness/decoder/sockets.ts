import { type Fields, fields, records, text } from '../../json.js';
import { chosenIn, isImageTask } from '../reply/waiting.js';
import { type Connection, Feed, lastingId } from './feed.js';
import type { Ledger } from './ledger.js';
import { Topic } from './topic.js';

const MAX_TOPICS = 16;
/** Streaming, and at work in the background. */
const BUSY: unknown[] = [3, 7];

/** Reads the page's WebSocket frames: handed-off turns, background work and notices of a turn's end. */
export class Sockets {
  readonly #ledger: Ledger;
  readonly #feeds: readonly Feed[];
  readonly #topics = new Map<unknown, Topic>();

  constructor(ledger: Ledger, httpFeeds: readonly Feed[]) {
    this.#ledger = ledger;
    this.#feeds = httpFeeds;
  }

  read(frames: unknown, socket: unknown, isCatchUp = false): void {
    for (const frame of records([frames].flat())) {
      const { catchups } = fields(frame.reply);
      if (catchups) this.read(catchups, socket, true);
      const { type, payload } = frame.type === 'message' ? fields(frame.payload) : frame;
      const body = fields(payload);
      const conversationId = lastingId(body.conversation_id);
      if (type === 'conversation-turn-stream') {
        const topic = this.#topic(frame.topic_id ?? body.turn_id, conversationId, text(body.turn_id));
        // A long turn may send nothing but heartbeats before its first item.
        if (body.type === 'heartbeat')
          (this.#originOf(frame.topic_id)?.owner ?? this.#ledger.latest(conversationId))?.touch();
        if (isCatchUp) topic.subscribed(socket);
        topic.take(body, socket);
      }
      if (!conversationId) continue;
      if (type === 'conversation-turn-handoff-control') this.#handOff(conversationId, body);
      if (type === 'conversation-turn-complete') this.#complete(conversationId, text(body.current_message_id));
      if (type === 'conversation-update')
        for (const update of records(body.updates ?? [body]))
          this.#update(conversationId, text(update.update_type), fields(update.update_content ?? update));
    }
  }

  #topic(name: unknown, conversationId: string, exchangeId: string): Topic {
    const topics = this.#topics;
    const topic =
      topics.get(name) ?? new Topic((isFromStart) => this.#connect(name, conversationId, exchangeId, isFromStart));
    topics.delete(name);
    topics.set(name, topic);
    if (topics.size > MAX_TOPICS) topics.delete(topics.keys().next().value);
    return topic;
  }

  /** The HTTP stream that handed off to this topic. */
  #originOf(name: unknown, exchangeId?: string): Feed | undefined {
    return this.#feeds.findLast(
      ({ topics, owner }) => topics && (topics.includes(name) || (exchangeId && owner?.exchangeId === exchangeId)),
    );
  }

  #connect(name: unknown, conversationId: string, exchangeId: string, isFromStart: boolean): Connection {
    const origin = this.#originOf(name, exchangeId);
    if (origin) return origin.fork().connect(false);
    const owner = this.#ledger.turnsOf(conversationId).find((turn) => exchangeId && turn.exchangeId === exchangeId);
    return new Feed(this.#ledger, conversationId, owner).connect(false, isFromStart ? 0 : 1);
  }

  #handOff(conversationId: string, control: Fields): void {
    const turn = this.#ledger.latest(conversationId);
    if (!turn || turn.ending) return;
    const feed = this.#feeds.findLast(({ owner }) => owner === turn) ?? new Feed(this.#ledger, conversationId, turn);
    feed.handOff(control);
  }

  #complete(conversationId: string, messageId: string): void {
    const turn = this.#ledger.latest(conversationId);
    const owner = this.#ledger.turnsOf(conversationId).findLast((other) => other.ids.has(messageId));
    if (!turn || turn.openStreams > 0 || (owner ?? turn) !== turn) return;
    // The notice has no text. If the turn's own messages lack the answer, only a load can give it.
    turn.idle = 'broken';
    turn.isHandedOff = false;
    turn.conclude(owner ? 'idle' : 'none');
  }

  #update(conversationId: string, kind: string, content: Fields): void {
    const latest = this.#ledger.latest(conversationId);
    if (!latest) return;
    if (kind === 'resolve-paragen') latest.choose(chosenIn(content));
    const isOver = kind === 'set-conversation-async-status' && !BUSY.includes(content.conversation_async_status);
    if (isOver && latest.pendingWork === 'image' && latest.openStreams === 0) latest.conclude('idle');

    const feed = new Feed(this.#ledger, conversationId);
    feed.isSteering = kind === 'async-task-steering-message';
    const endsTask = kind === 'async-task-completed';
    for (const message of records(content.messages ?? [content.message])) feed.take({ ...message, endsTask });
    const turn = feed.owner ?? (endsTask && latest.pendingWork === 'image' ? latest : undefined);
    turn?.touch();
    if (!turn || turn.openStreams > 0) return;
    turn.idle = 'waiting';
    const isUnderWay = turn.isHandedOff || (kind === 'async-task-update-message' && turn.reply.some(isImageTask));
    turn.conclude(isUnderWay && !endsTask ? 'none' : 'idle');
  }
}
