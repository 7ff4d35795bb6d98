import { litePath, type Message } from '../../wire.js';
import { changeExchange, createExchange, type Exchange } from '../exchange.js';
import type { Label } from '../labels.js';
import { api, settings, sleep } from '../runtime.js';
import type { History } from './history.js';
import { readTopic } from './socket.js';
import { type StreamEvent, StreamReader } from './stream-reader.js';

const retriedStatuses = [408, 409, 425, 429, 502, 504];
const resumeTries = 12;

export type Banner = 'usageCap' | 'conversationFull' | 'tooLong' | 'uploadFailed';

/** What a running turn reads and changes in its chat. */
export interface FollowedChat {
  id: string | undefined;
  temporary: boolean;
  exchanges: Exchange[];
  banner: Banner | undefined;
  running: TurnFollower | undefined;
  learnId(id: string): void;
  streamStatus(): Promise<string | undefined>;
  fetchHistory(): Promise<History | undefined>;
}

/** Follows a running turn to its end: over its response, a hand-off, resumes, or polling. */
export class TurnFollower {
  readonly #abandoned = new AbortController();
  readonly signal = this.#abandoned.signal;
  #reader = this.#newReader();
  #handoff: StreamEvent['options'];
  #failed = false;
  hidesStop = false;

  constructor(
    readonly chat: FollowedChat,
    public exchange: Exchange,
  ) {}

  #newReader(): StreamReader {
    return new StreamReader((event) => this.#receive(event));
  }

  #receive(event: StreamEvent): void {
    const { type, conversation_id, message, error, error_code, options } = event;
    const cited = this.exchange.replies.get(event.message_id ?? '');
    if (cited && event.content_references) cited.metadata.content_references = event.content_references;
    if (conversation_id) this.chat.learnId(conversation_id);
    if (type === 'stream_handoff') this.#handoff = options;
    if (message?.author.role === 'user') this.#moveTo(message);
    else if (message) this.#ownerOf(message).replies.set(message.id, message);
    if (error_code === 'conversation_too_large') this.chat.banner = 'conversationFull';
    else if (error) this.#failed = true;
    const delayed = type === 'safety_review_update' && event.active;
    changeExchange(this.exchange, {
      pending: false,
      notice: delayed ? 'Our systems are thinking a bit more…' : undefined,
    });
  }

  /** After a reload, the stream replays replies that came before a follow-up. */
  #ownerOf({ id }: Message): Exchange {
    return this.chat.exchanges.slice(-5).find(({ replies }) => replies.has(id)) ?? this.exchange;
  }

  /** What comes after the echo of a follow-up is drawn below it. */
  #moveTo(prompt: Message): void {
    const { exchanges } = this.chat;
    const known = exchanges.findIndex((each) => each.prompt.id === prompt.id);
    if (known >= 0 && known <= exchanges.indexOf(this.exchange)) return;
    if (!prompt.metadata.steer_turn_action) return;
    const next = exchanges[known] ?? createExchange(prompt);
    if (known < 0) exchanges.push(next);
    changeExchange(this.exchange, { state: 'complete' });
    this.exchange = Object.assign(next, { state: 'in_progress' });
  }

  end(state: Exchange['state'], notice?: Label): void {
    if (this.signal.aborted) return;
    this.#abandoned.abort();
    this.chat.running = undefined;
    changeExchange(this.exchange, { state, notice });
  }

  /** Reads until `[DONE]`, a broken connection or too long a silence. */
  async #read(response: Response, abort: () => void): Promise<void> {
    const chunks = response.body?.pipeThrough(new TextDecoderStream()).getReader();
    this.#reader.discardPartialEvent();
    while (chunks && !this.#reader.done) {
      const silence = setTimeout(abort, settings.silenceMs);
      // A broken stream is no error here: the caller sees that `[DONE]` is missing.
      const [read] = await Promise.allSettled([chunks.read()]);
      clearTimeout(silence);
      if (read.status === 'rejected' || read.value.done) break;
      this.#reader.feed(read.value.value);
    }
    abort();
  }

  /** Posts, and reads the stream if there is one. Gives the response only if it is a refusal. */
  async request(path: string, body: object): Promise<Response | undefined> {
    const connection = new AbortController();
    const response = await api(path, body, { signal: AbortSignal.any([connection.signal, this.signal]) });
    if (!response.ok) return response;
    await this.#read(response, () => connection.abort());
    return undefined;
  }

  /** Lite's turn: one JSON value a line, shown when all has come, with no way to resume. */
  async requestLines(body: object): Promise<void> {
    const response = await window.fetch(litePath, { method: 'POST', body: JSON.stringify(body) });
    const lines = response.ok ? (await response.text()).trim().split('\n') : [];
    for (const line of lines) this.#reader.feed(`${'v' in JSON.parse(line) ? 'event: delta\n' : ''}data: ${line}\n\n`);
    this.end(response.ok && !this.#failed ? 'complete' : 'failed');
  }

  /** Goes on from wherever the last stream stopped. */
  async follow(): Promise<void> {
    for (let tries = 0; tries < resumeTries && !this.signal.aborted; tries++) {
      const handedOff = await this.#takeHandoff();
      if (this.#failed) return this.end('failed', 'Error in message stream');
      if (this.#reader.done) return this.end('complete');
      if (!this.chat.id || (this.chat.temporary && !handedOff)) return this.end('failed', 'A network error occurred');
      if (settings.resume === 'replay') this.#reader = this.#newReader();
      const refusal = await this.request('f/conversation/resume', {
        conversation_id: this.chat.id,
        offset: this.#reader.offset,
      });
      if (refusal?.status === 404 || refusal?.status === 410) return this.#poll();
      if (refusal && !retriedStatuses.includes(refusal.status)) return this.end('failed', 'Resume stream unavailable');
      if (refusal) {
        changeExchange(this.exchange, { notice: 'Connection interrupted. Waiting for the complete answer' });
        await sleep(settings.pollMs);
      } else if (!this.#reader.done && !this.signal.aborted && (await this.chat.streamStatus()) !== 'IS_STREAMING')
        return this.#poll();
      else tries = 0;
    }
    this.end('failed', 'ChatGPT stream recovery polling timed out');
  }

  async #takeHandoff(): Promise<boolean> {
    if (!this.#handoff) return false;
    const topic = this.#handoff.find(({ type }) => type === 'subscribe_ws_topic')?.topic_id;
    this.#handoff = undefined;
    this.#reader = this.#newReader();
    if (topic) await readTopic(topic, this.signal, (text) => this.#reader.feed(text));
    return true;
  }

  /** With no stream to be had, the answer comes only in a load. */
  async #poll(): Promise<void> {
    while (!this.signal.aborted) {
      const status = await this.chat.streamStatus();
      const stored = (await this.chat.fetchHistory())?.exchanges.find(
        ({ prompt }) => prompt.id === this.exchange.prompt.id,
      );
      if (status === 'FAILURE') return this.end('failed', 'Something went wrong');
      if (status === 'COMPLETE' && stored?.replies.size) {
        this.exchange.replies = stored.replies;
        return this.end(stored.state);
      }
      await sleep(settings.pollMs);
    }
  }
}
