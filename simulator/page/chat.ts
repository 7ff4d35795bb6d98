import type { ConversationUpdate } from '../wire.js';
import { changeExchange, type Exchange } from './exchange.js';
import { type Banner, TurnFollower } from './network/follow-turn.js';
import { fetchHistory } from './network/history.js';
import { api, boot, invalidate, isClassic, isGated, isLite, logPress, pass, settings } from './runtime.js';

/** One conversation as the page knows it. */
export class Chat {
  readonly localId = `${isClassic ? 'WEB' : 'local-chatgpt'}:${crypto.randomUUID()}`;
  /** The id that the address shows, which lags `id` in a new chat. */
  routeId: string | undefined;
  exchanges: Exchange[] = [];
  status: 'loading' | 'ready' | 'unloadable' = 'ready';
  title = 'ChatGPT';
  archived = false;
  olderCursor: string | undefined;
  running: TurnFollower | undefined;
  banner: Banner | undefined;
  onRouteChange: (cause: 'firstSend' | 'realId' | 'load') => void = () => undefined;
  onPromptReturned: (text: string) => void = () => undefined;
  readonly #startedHere: boolean;

  constructor(
    public id: string | undefined,
    public projectId?: string,
    readonly temporary = false,
  ) {
    this.routeId = id;
    this.#startedHere = !id;
  }

  /** The id in the markup. */
  get shownId(): string {
    return (settings.keepLocalId && this.#startedHere ? undefined : this.routeId) ?? this.localId;
  }

  get project() {
    return boot.projects.find(({ id }) => id === this.projectId);
  }

  get path(): string {
    if (isLite) return this.routeId ? `/uc/${this.routeId}` : '/';
    if (!this.routeId || this.temporary) {
      const local = isClassic ? this.localId : encodeURIComponent(this.localId);
      return `/c/${local}${this.temporary ? '?temporary-chat=true' : ''}`;
    }
    return `${this.projectId ? `/g/${this.project?.slug ?? this.projectId}` : ''}/c/${this.routeId}`;
  }

  learnId(id: string): void {
    if (this.id) return;
    this.id = id;
    void pass('realId').then(() => {
      this.routeId = id;
      this.onRouteChange('realId');
      for (const exchange of this.exchanges) changeExchange(exchange);
    });
  }

  /** A whole message from work that goes on after its turn. */
  receive({ conversation_id, update_content: { message } }: ConversationUpdate): void {
    if (conversation_id !== this.id || !message) return;
    const exchange = this.exchanges.find(({ replies }) => replies.has(message.id)) ?? this.exchanges.at(-1);
    exchange?.replies.set(message.id, message);
    if (exchange) changeExchange(exchange);
  }

  fetchHistory(before?: string) {
    return fetchHistory(this.id ?? '', before);
  }

  async streamStatus(): Promise<string | undefined> {
    const response = await api(`conversation/${this.id}/stream_status`);
    return ((await response.json()) as { status?: string }).status;
  }

  async load(): Promise<void> {
    this.status = 'loading';
    invalidate();
    const history = await this.fetchHistory();
    this.status = history ? 'ready' : 'unloadable';
    invalidate();
    if (!history) return this.onRouteChange('load');
    const { title, projectId, exchanges, olderCursor, streaming, archived } = history;
    Object.assign(this, { title, projectId, exchanges, olderCursor, archived });
    this.onRouteChange('load');
    const last = exchanges.at(-1);
    if (last && isGated('answerMount')) {
      last.textMounted = false;
      void pass('answerMount').then(() => changeExchange(last, { textMounted: true }));
    }
    if (last && streaming)
      await this.run(last, async (follower) => {
        follower.hidesStop = settings.stopLostOnReload;
        await this.streamStatus();
        await follower.follow();
      });
  }

  async loadOlder(): Promise<void> {
    const cursor = this.olderCursor;
    if (!cursor) return;
    this.olderCursor = undefined;
    const history = await this.fetchHistory(cursor);
    this.exchanges.unshift(...(history?.exchanges ?? []));
    this.olderCursor = history ? history.olderCursor : cursor;
    invalidate();
  }

  /** Shows `exchange` as generating while `work` follows it. A request that fails outright fails the turn. */
  async run(exchange: Exchange, work: (follower: TurnFollower) => Promise<void>): Promise<void> {
    const follower = new TurnFollower(this, exchange);
    this.running = follower;
    changeExchange(exchange, { state: 'in_progress', notice: undefined });
    try {
      await work(follower);
    } catch (error) {
      if (!follower.signal.aborted) console.error(error);
      follower.end('failed', 'A network error occurred');
    }
  }

  stop(): void {
    logPress('stop');
    if (this.id) void api('stop_conversation', { conversation_id: this.id }).then((response) => response.text());
    this.running?.end('cancelled');
  }
}
