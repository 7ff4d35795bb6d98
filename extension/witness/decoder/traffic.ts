import type { WitnessUpdate } from '../../../shared/wire/witness.js';
import { type Fields, fields, parseJson, records } from '../../json.js';
import { failure } from '../reply/ending.js';
import { loadTrouble, trouble } from '../reply/trouble.js';
import { chosenIn } from '../reply/waiting.js';
import type { Call } from './call.js';
import { Chats, detailsIn } from './chats.js';
import { Feed, lastingId } from './feed.js';
import { Ledger } from './ledger.js';
import { applyLoad } from './loads.js';
import { Send } from './send.js';
import { Sockets } from './sockets.js';

const MAX_FEEDS = 16;

/** Reads one document's requests, responses and socket frames. */
export class Traffic {
  readonly #ledger: Ledger;
  readonly #sockets: Sockets;
  readonly #chats = new Chats();
  /** The latest HTTP streams, which a resume or a socket may continue. */
  readonly #feeds: Feed[] = [];

  /** A conversation that `isShown` is never forgotten. */
  constructor(isShown: (conversationId: string) => boolean = () => false) {
    this.#ledger = new Ledger(isShown);
    this.#sockets = new Sockets(this.#ledger, this.#feeds);
  }

  /** What changed since the last report, if anything did, or with `isReplay` everything. */
  report(isReplay?: boolean): WitnessUpdate | undefined {
    const [turns, chats] = [this.#ledger.report(isReplay), this.#chats.report(isReplay)];
    return chats ? { exchanges: [], ...turns, ...chats } : turns;
  }

  /** `socket` is any value that tells one socket from another. */
  frame(data: string, socket: unknown): void {
    if (data.includes('conversation') || data.includes('catchups')) this.#sockets.read(parseJson(data), socket);
  }

  /** Undefined for a request of no interest. Otherwise the function to call with the request's body. */
  route(method: string, url: URL): ((body: string) => Call) | undefined {
    const path = /^\/backend-(?:api|alt|anon)\/(?:f\/)?(.*?)\/?$/.exec(url.pathname)?.[1];
    if (!path) return undefined;
    if (method === 'GET') return this.#routeRead(path, url.searchParams);
    const start = method === 'POST' ? this.#routePost(path) : undefined;
    if (start)
      return (body) => {
        const request = fields(parseJson(body));
        return start(request, lastingId(request.conversation_id));
      };
    const [, id, rename] = /^conversation\/(?:id\/)?([\w-]+)(\/rename)?$/.exec(path) ?? [];
    if (!id || !(rename ? method === 'POST' : method === 'PATCH' || method === 'DELETE')) return undefined;
    return (body) => this.#change(id, method === 'DELETE' ? { is_visible: false } : fields(parseJson(body)));
  }

  #routeRead(path: string, query: URLSearchParams): (() => Call) | undefined {
    const chats = this.#chats;
    const [, id, part] = /^conversations?\/([\w-]+)(?:\/(messages|stream_status))?$/.exec(path) ?? [];
    if (id) return () => (part === 'stream_status' ? this.#status(id) : this.#load(id, query.get('before')));
    if (!/^(conversations|pins|gizmos\/(snorlax\/sidebar|[\w-]+\/conversations))$/.test(path)) return undefined;
    const json = chats.expectList(path, query);
    return () => ({ json });
  }

  #routePost(path: string): ((request: Fields, conversationId: string) => Call) | undefined {
    if (path === 'conversation')
      return (request, id) => new Send(this.#ledger, request, id, (feed) => this.#keep(feed));
    if (path === 'steer_turn') return (request, id) => new Send(this.#ledger, request, id);
    if (path === 'conversation/init') return () => this.#init();
    if (path === 'conversation/resume') return (request, id) => this.#resume(request, id);
    if (path === 'stop_conversation') return (_, id) => this.#stop(id);
    if (path === 'conversations/batch') return () => this.#batch();
    if (path.includes('paragen'))
      return (request, id) => ({ json: () => this.#ledger.latest(id)?.choose(chosenIn(request)) });
    return undefined;
  }

  #change(conversationId: string, request: Fields): Call {
    return {
      json: (body) => {
        if (fields(body).success !== false) this.#chats.note(conversationId, detailsIn(request));
      },
    };
  }

  #keep(feed: Feed): Feed {
    if (this.#feeds.push(feed) > MAX_FEEDS) this.#feeds.shift();
    return feed;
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
    turn.touch(false);
    const answered = (): void => {
      turn.isStopping = false;
      if (!turn.isHandedOff) turn.idle = 'broken';
      turn.touch();
    };
    return {
      json: (body) => {
        answered();
        if ((fields(body).status ?? 'ok') === 'ok') turn.conclude('none', { status: 'stopped' });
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
    const at = this.#chats.now();
    return {
      json: (body) => {
        applyLoad(this.#ledger, conversationId, fields(body), before);
        if (!before) this.#chats.note(conversationId, detailsIn(fields(body)), at);
      },
      fail: (refusal) => {
        // With no response, the page has most likely just moved on.
        if (!refusal.status) return;
        // The server denies a temporary chat even while it is open.
        if (refusal.status === 404 && this.#ledger.turnsOf(conversationId).some((turn) => turn.isTemporary)) return;
        const found = loadTrouble(refusal);
        // A conversation is not lost for want of its older turns.
        if (!before || found.code !== 'cannot_load') this.#ledger.edit(conversationId).loadTrouble = found;
      },
    };
  }

  #init(): Call {
    this.#ledger.awaitQuota(true);
    const answered = (): void => this.#ledger.awaitQuota(false);
    return {
      fail: answered,
      json: (body) => {
        answered();
        this.#ledger.noteQuota(fields(body));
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
