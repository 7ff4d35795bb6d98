import type { Trouble } from '../../../shared/wire/answer.js';
import type { ExchangeUpdate } from '../../../shared/wire/witness.js';
import { answerOf, type Certainty, type Ending, endingOf, TWO_ANSWERS } from './ending.js';
import { GrowingText } from './growing-text.js';
import { idOf, isAnswer, isFinished, isThought, isVisibleReply, type Message, textOf } from './message.js';

let lastKey = 0;

/** One prompt and everything known about its reply. */
export class Turn {
  /** Names it towards the content script. Message ids cannot: branched chats share them. */
  readonly key = ++lastKey;
  readonly id: string;
  readonly createdAt: number;
  conversationId = '';
  exchangeId = '';
  /** Messages that come before the prompt. A send that names one as its parent replaces this turn. */
  readonly parents = new Set<string>();
  /** Ids of the reply's messages, which outlive the messages. */
  ids = new Set<string>();
  /** Ids of a reply that was regenerated, by which a lagging load is known. */
  replaced = new Set<string>();
  messages = new Map<string, Message>();
  /** The turn that this prompt steered, whose reply it shares unless it gets its own. */
  steered?: Turn;
  readonly steers = new Set<Turn>();
  isSent = false;
  isDelivered = false;
  /** Seen on a stream and in no load yet. */
  isAhead = false;
  isFollowed = false;
  /** The rest of the reply is due by another route. */
  isHandedOff = false;
  /** Stop was pressed, and the server has yet to answer. */
  isStopping = false;
  hasVariants = false;
  openStreams = 0;
  /** The status while it has neither an ending nor an open stream. */
  idle: 'pending' | 'refused' | 'waiting' | 'broken' = 'broken';
  ending?: Ending;
  trouble?: Trouble;
  model?: string;

  readonly #prompt: string;
  readonly #changed: Set<Turn>;
  readonly #partial = new GrowingText();
  readonly #thoughts = new GrowingText();
  #activity = 0;
  #reportedEnding?: Ending;
  #hasNews = false;

  constructor(prompt: Message, changed: Set<Turn>) {
    this.id = idOf(prompt);
    this.createdAt = typeof prompt.create_time === 'number' ? prompt.create_time : Number.NaN;
    this.#prompt = textOf(prompt);
    this.#changed = changed.add(this);
  }

  get isDone(): boolean {
    return this.ending?.status === 'done';
  }

  get #isClosed(): boolean {
    return this.isDone && this.isFollowed && this.openStreams === 0;
  }

  /** The turn that holds this prompt's reply. */
  get host(): Turn {
    return this.steered && this.ids.size === 0 ? this.steered : this;
  }

  touch(isSignOfLife = true): void {
    if (isSignOfLife) this.#activity++;
    this.#changed.add(this);
  }

  steer(host?: Turn): void {
    this.steered = host;
    host?.steers.add(this);
  }

  /** Forgets the reply, for a new one. */
  restart(): void {
    this.replaced = new Set([...this.messages.values()].filter(isVisibleReply).map(idOf));
    if (this.ending?.answer?.messageId) this.replaced.add(this.ending.answer.messageId);
    this.ids = new Set();
    this.messages = new Map();
    this.ending = this.trouble = this.model = undefined;
    this.isFollowed = this.isHandedOff = this.hasVariants = false;
    this.exchangeId = '';
    this.touch();
  }

  /** Keeps the reply, for more of it. */
  reopen(): void {
    this.ending = undefined;
    this.exchangeId = '';
  }

  /** Takes a new or changed message. A copy that is behind ours, as in a replay, waits until it has caught up. */
  put(message: Message, path = '', appended = ''): void {
    const id = idOf(message);
    const old = this.messages.get(id);
    if (this.#isClosed) return;
    if (old && old !== message && !isFinished(message)) {
      const lead = textOf(message).length - textOf(old).length;
      // Two routes that run level must not take turns: each change of copy costs a look at the whole text.
      if (isFinished(old) || lead < 0 || (path && lead === 0 && message.status === old.status)) return;
    }
    this.ids.add(id);
    this.messages.set(id, message);
    this.#partial.note(message, path, appended);
    this.#thoughts.note(message, path, appended);
    this.#hasNews = true;
    this.touch(false);
  }

  /** Takes the reply as a load shows it. `certainty` is absent while the server says that it is still writing. */
  load(reply: Message[], certainty?: Certainty): void {
    const shown = idOf(reply.findLast(isVisibleReply));
    if (this.ids.has(shown)) this.replaced.clear();
    // A load also shows just one of two rivals, whether or not the person has chosen.
    if (this.isDone ? !shown || this.ids.has(shown) : this.ending === TWO_ANSWERS && !this.isFollowed) return;
    const ending = certainty && endingOf(reply, certainty);
    if (this.isDone && !ending) return;
    if (ending) {
      this.messages = new Map();
      this.ending = undefined;
      if (ending.answer && this.trouble?.code !== 'conversation_full') this.trouble = undefined;
    }
    for (const message of reply) this.put(message);
    this.ending = ending ?? this.ending;
  }

  /** Ends the turn if its messages allow, or else as `otherwise` says. Nothing but a better answer follows `done`. */
  conclude(certainty: Certainty, otherwise?: Ending): void {
    this.touch(false);
    if (this.isDone && !this.#hasNews) return;
    this.#hasNews = false;
    let ending = endingOf([...this.messages.values()], certainty, this.model);
    if (ending?.answer && this.hasVariants) ending = TWO_ANSWERS;
    if (this.isDone && !ending?.answer) return;
    this.ending = ending ?? otherwise ?? this.ending;
  }

  /** What changed since the last report, or with `isWhole` everything. */
  report(isWhole: boolean): ExchangeUpdate {
    const { host } = this;
    const { ending } = host;
    const isSettled = ending && ending === this.#reportedEnding;
    const reply = [...host.messages.values()];
    const own = host === this ? reply : [];
    // The view takes a finished answer as the partial too, so that it crosses once.
    const finalText = ending && (ending.answer || ending === TWO_ANSWERS ? '' : answerOf(reply).markdown);
    const update: ExchangeUpdate = {
      key: this.key,
      userMessageId: this.id,
      conversationId: this.conversationId || undefined,
      prompt: isWhole ? this.#prompt : undefined,
      delivered: this.isDelivered,
      status: ending?.status ?? (host.openStreams > 0 ? 'streaming' : host.idle),
      partial: this.#partial.take(own.filter(isAnswer), isWhole || (!isSettled && !!this.#reportedEnding), finalText),
      thoughts: this.#thoughts.take(own.filter(isThought), isWhole),
      answer: isWhole || !isSettled ? ending?.answer : undefined,
      replyId: ending?.answer?.messageId ?? (idOf(reply.findLast(isVisibleReply)) || undefined),
      trouble: host.trouble ?? ending?.trouble,
      activity: this.#activity + (host === this ? 0 : host.#activity),
    };
    this.#reportedEnding = ending;
    // Search results and component code are large, and nothing more comes for a turn that is done and followed.
    if (this.#isClosed) for (const [id, message] of this.messages) if (!isThought(message)) this.messages.delete(id);
    return update;
  }
}
