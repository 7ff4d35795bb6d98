import { type Fields, text } from '../../json.js';
import type { Connection } from './feed.js';

/** Puts one turn's socket items in order, each once, though several sockets and their catch-ups repeat them. */
export class Topic {
  readonly #connect: (isFromStart: boolean) => Connection;
  readonly #seen = new Set<string>();
  /** Items that came ahead of their parent, by the parent's id. */
  readonly #early = new Map<string, Fields>();
  #connection?: Connection;
  #socket: unknown;
  #isCaughtUp = false;
  #wasNameless = false;

  constructor(connect: (isFromStart: boolean) => Connection) {
    this.#connect = connect;
  }

  /** A subscription's catch-ups follow: nothing older than their first will come. */
  subscribed(socket: unknown): void {
    this.#socket = socket;
    this.#isCaughtUp = true;
  }

  take(item: Fields, socket: unknown): void {
    const parent = text(item.parent_stream_item_id);
    this.#socket ??= socket;
    if (item.type === 'done') {
      if (!this.#connection) this.#apply(this.#early.values().next().value);
      this.#connection?.close();
      this.#seen.clear();
      this.#early.clear();
    } else if (item.type !== 'stream-item') this.#seen.add(text(item.stream_item_id));
    else if (item.stream_item_id || socket === this.#socket) {
      // An item without an id cannot be told from its copy, so only one socket is heard for those.
      const isNext = !parent || this.#seen.has(parent) || (this.#connection ? this.#wasNameless : this.#isCaughtUp);
      if (isNext) this.#apply(item);
      else this.#early.set(parent, item);
    }
  }

  #apply(first?: Fields): void {
    for (let item = first; item; ) {
      const [id, parent, encoded] = [item.stream_item_id, item.parent_stream_item_id, item.encoded_item].map(text);
      const name = id || (parent ? `${parent} ${encoded}` : '');
      if (name && this.#seen.has(name)) return;
      this.#seen.add(name);
      this.#wasNameless = !id;
      this.#connection ??= this.#connect(!parent);
      this.#connection.write(text(encoded));
      item = this.#early.get(name);
      this.#early.delete(name);
    }
  }
}
