import type { WitnessUpdate } from '../../../shared/wire/witness.js';
import { type Fields, fields, parseJson, records, text } from '../../json.js';
import { failure } from './ending.js';
import { type Connection, Feed, lastingId } from './feed.js';
import { Ledger, ROOT } from './ledger.js';
import { applyLoad } from './loads.js';
import { idOf, roleOf } from './message.js';
import { Sockets } from './sockets.js';
import { loadTrouble, type Refusal, sendTrouble, trouble } from './trouble.js';

/** What to do with the outcome of one request. A success goes to `stream` if there is one, else to `json`. */
export interface Call {
  stream?(): Connection;
  json?(body: unknown): void;
  fail?(refusal: Refusal): void;
}

const MAX_FEEDS = 16;

/** Reads one document's requests, responses and socket frames. */
export class Traffic {
  readonly #ledger: Ledger;
  readonly #sockets: Sockets;
  /** The latest HTTP streams, which a resume or a socket may continue. */
  readonly #feeds: Feed[] = [];

  /** A conversation that `isShown` is never forgotten. */
  constructor(isShown: (conversationId: string) => boolean = () => false) {
    this.#ledger = new Ledger(isShown);
    this.#sockets = new Sockets(this.#ledger, this.#feeds);
  }

  /** What changed since the last report, if anything did, or with `isReplay` everything. */
  report(isReplay?: boolean): WitnessUpdate | undefined {
    return this.#ledger.report(isReplay);
  }

  /** `socket` is any value that tells one socket from another. */
  frame(data: string, socket: unknown): void {
    if (data.includes('conversation') || data.includes('catchups')) this.#sockets.read(parseJson(data), socket);
  }

  /** Undefined for a request of no interest. Otherwise the function to call with the request's body. */
  route(method: string, url: URL): ((body: string) => Call) | undefined {
    const path = /^\/backend-api\/(?:f\/)?(.*?)\/?$/.exec(url.pathname)?.[1] ?? '';
    if (method === 'GET') {
      const [, id, part] = /^conversations?\/([\w-]+)(?:\/(messages|stream_status))?$/.exec(path) ?? [];
      if (!id) return undefined;
      return () => (part === 'stream_status' ? this.#status(id) : this.#load(id, url.searchParams.get('before')));
    }
    const start = new Map<string, (request: Fields, conversationId: string) => Call>([
      ['conversation', (request, id) => this.#send(request, id, false)],
      ['steer_turn', (request, id) => this.#send(request, id, true)],
      ['conversation/resume', (request, id) => this.#resume(request, id)],
      ['stop_conversation', (_, id) => this.#stop(id)],
      ['conversations/batch', () => this.#batch()],
    ]).get(path);
    if (method !== 'POST' || !start) return undefined;
    return (body) => {
      const request = fields(parseJson(body));
      return start(request, lastingId(request.conversation_id));
    };
  }

  #keep(feed: Feed): Feed {
    if (this.#feeds.push(feed) > MAX_FEEDS) this.#feeds.shift();
    return feed;
  }

  #send(request: Fields, conversationId: string, isSteering: boolean): Call {
    const ledger = this.#ledger;
    const prompt = [...records(request.messages), fields(request.message)].find(
      (message) => idOf(message) && (roleOf(message) ?? 'user') === 'user',
    );
    const parent = text(request.parent_message_id) || (conversationId ? '' : ROOT);
    const isNew = (request.action ?? 'next') === 'next' || isSteering;
    const turn = prompt
      ? ledger.turnFor(prompt, conversationId)
      : ledger.turnsOf(conversationId).findLast((other) => !isNew && (other.id === parent || other.ids.has(parent)));
    const isRepeat = turn?.isDelivered;
    if (turn && !isRepeat) {
      turn.idle = 'pending';
      turn.trouble = undefined;
      turn.parents.add(parent).delete('');
      turn.touch();
      if (isNew) ledger.addSend(turn);
    }
    // A follow-up can share only a reply that is still being written.
    const running = ledger.latest(conversationId);
    const host = isSteering && running !== turn && !running?.ending ? running : undefined;
    const accept = (): void => {
      if (!turn) return;
      if (request.action === 'continue') turn.reopen();
      else if (host) turn.steer(host);
      else if (isRepeat) turn.restart();
      turn.isDelivered = turn.isAhead = true;
      ledger.place(turn);
    };
    return {
      stream: () => {
        const feed = new Feed(ledger, conversationId, turn);
        feed.isUnreadSend = isNew && !turn;
        // A 200 alone may be a proxy's page, so a send counts from its first event. Steering has no stream of its own.
        if (isSteering) accept();
        else this.#keep(feed).onFirstEvent = accept;
        return feed.connect(true);
      },
      fail: (refusal) => {
        // A regeneration that is turned down leaves the old reply standing.
        if (!turn || turn.isDelivered) return;
        turn.idle = refusal.status >= 400 && refusal.status < 500 ? 'refused' : 'broken';
        turn.trouble = refusal.status ? sendTrouble(refusal) : undefined;
        turn.touch();
      },
    };
  }

  #resume(request: Fields, conversationId: string): Call {
    const offset = typeof request.offset === 'number' ? request.offset : 0;
    return {
      stream: () => {
        const broken = this.#feeds.findLast((feed) => feed.conversationId === conversationId);
        if (broken && offset > 0) return broken.connect(true, offset);
        // The page has given up on a silent stream, though it may still be open.
        broken?.disconnect();
        const latest = this.#ledger.latest(conversationId);
        const feed = new Feed(this.#ledger, conversationId, latest?.isDone ? undefined : latest);
        return this.#keep(feed).connect(true, offset);
      },
    };
  }

  #stop(conversationId: string): Call {
    const turn = this.#ledger.latest(conversationId);
    if (!turn || turn.ending) return {};
    turn.isStopping = true;
    const answered = (): void => {
      turn.isStopping = false;
      if (!turn.isHandedOff) turn.idle = 'broken';
      turn.touch();
    };
    return {
      json: () => {
        answered();
        turn.conclude('none', { status: 'stopped' });
      },
      fail: answered,
    };
  }

  #status(conversationId: string): Call {
    const asked = this.#ledger.latest(conversationId);
    return {
      json: (body) => {
        const { status } = fields(body);
        const turn = this.#ledger.latest(conversationId);
        // The word is about an older turn if one was sent in the meantime.
        if (turn !== asked && turn?.isSent) return;
        const isStreaming = status === 'IS_STREAMING';
        this.#ledger.edit(conversationId).isStreaming = isStreaming;
        if (!turn || turn.ending || turn.openStreams > 0) return;
        turn.idle = isStreaming ? 'waiting' : 'broken';
        turn.isHandedOff &&= isStreaming;
        turn.touch(isStreaming);
        if (status === 'COMPLETE') turn.conclude('none');
        if (status === 'FAILURE')
          turn.conclude('none', failure(trouble('turn_failed', 'ChatGPT reported that the reply failed.')));
      },
    };
  }

  #load(conversationId: string, before: string | null): Call {
    return {
      json: (body) => applyLoad(this.#ledger, conversationId, fields(body), before),
      fail: (refusal) => {
        // With no response, the page has most likely just moved on.
        if (!refusal.status) return;
        const found = loadTrouble(refusal);
        // A conversation is not lost for want of its older turns.
        if (!before || found.code !== 'cannot_load') this.#ledger.edit(conversationId).loadTrouble = found;
      },
    };
  }

  #batch(): Call {
    return {
      json: (body) => {
        for (const load of records(body)) applyLoad(this.#ledger, lastingId(load.conversation_id ?? load.id), load);
      },
    };
  }
}
