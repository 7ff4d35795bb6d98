import type { PendingWork, Trouble } from '../../../shared/wire/answer.js';
import type { ExchangeUpdate } from '../../../shared/wire/witness.js';
import type { Setting } from '../reply/answer.js';
import { type Ending, endingOf, failure } from '../reply/ending.js';
import { isCanvasStep } from '../reply/markdown/canvas.js';
import {
  type Certainty,
  exchangeIdOf,
  idOf,
  isAnswer,
  isFinished,
  isPrompt,
  isThought,
  isVisibleReply,
  type Message,
  textOf,
} from '../reply/message.js';
import { asksForResearch, typedTextOf, uploadsOf } from '../reply/prompt.js';
import { trouble } from '../reply/trouble.js';
import { asksPerson, descentIn, endsTurn, isImageTask } from '../reply/waiting.js';
import { type Outline, outlineOf } from './outline.js';
import { TurnReport } from './turn-report.js';

const UNANSWERED = failure(
  trouble('turn_failed', 'The conversation went on with no answer to the request for approval.'),
);

let lastKey = 0;

const isBetter = ({ answer }: Ending, old?: Ending): boolean =>
  (!!old?.answer?.lossy && !answer?.lossy && answer?.markdown !== old.answer.markdown) ||
  (answer?.artifacts?.length ?? 0) > (old?.answer?.artifacts?.length ?? 0);

/** One prompt and everything known about its reply. */
export class Turn {
  /** Names it towards the content script. Message ids cannot: branched chats share them. */
  readonly key = ++lastKey;
  readonly id: string;
  readonly createdAt: number;
  readonly prompt: string;
  readonly uploads: string[];
  readonly setting: Setting;
  conversationId = '';
  exchangeId = '';
  /** The exchanges in which the reply went on, as after an approval. */
  readonly continuations = new Set<string>();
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
  isTemporary = false;
  /** The requests that carried the prompt and were not certainly turned down. */
  unrefusedSends = 0;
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
  activity = 0;

  readonly #changed: Set<Turn>;
  readonly #report = new TurnReport();
  #outline?: Outline;
  #certainty: Certainty = 'none';
  #hasNews = false;

  constructor(prompt: Message, changed: Set<Turn>, earlier: Setting['earlier']) {
    this.id = idOf(prompt);
    this.createdAt = typeof prompt.create_time === 'number' ? prompt.create_time : Number.NaN;
    this.prompt = typedTextOf(prompt);
    this.uploads = uploadsOf(prompt);
    this.setting = { earlier, wantsResearch: asksForResearch(prompt) };
    this.#changed = changed.add(this);
  }

  get reply(): Message[] {
    return [...this.messages.values()];
  }

  get outline(): Outline {
    this.#outline ??= outlineOf(this.reply, this.#certainty, this.setting, this.hasVariants);
    return this.#outline;
  }

  get pendingWork(): PendingWork | undefined {
    return this.ending ? undefined : this.outline.pendingWork;
  }

  /** The rest of its reply may come under another exchange's id. */
  get mayContinue(): boolean {
    return !this.isDone && !this.isFollowed && this.reply.some((one) => asksPerson(one) || isImageTask(one));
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

  /** The turn whose reply is this prompt's answer: that of the last prompt to steer it, if that has its own. */
  get holder(): Turn {
    const steer = [...this.host.steers].findLast((other) => other.ids.size > 0);
    return steer?.holder ?? this.host;
  }

  touch(isSignOfLife = true): void {
    if (isSignOfLife) this.activity++;
    this.#changed.add(this);
  }

  steer(host?: Turn): void {
    // A turn is steered once, and only by one that has no steering prompts yet, so the links never form a ring.
    if (!host || host === this || this.steered || this.steers.size > 0) return;
    this.steered = host;
    host.steers.add(this);
    host.touch(false);
  }

  /** A later prompt follows `parent`, which settles what this turn was asking the person. */
  follow(parent: string): void {
    this.choose(parent);
    if (this.pendingWork === 'approval') this.ending = UNANSWERED;
    this.isFollowed = true;
    this.touch(false);
  }

  /** Of two answers, keeps the one with this message. */
  choose(messageId: string): void {
    if (this.pendingWork !== 'choice') return;
    const { reply } = this;
    const lineOf = descentIn(reply);
    const [chosen, other] = reply.filter((message) => endsTurn(message) && lineOf(message).has(messageId));
    if (!chosen || other) return;
    const kept = lineOf(chosen);
    for (const rival of reply.filter(endsTurn))
      for (const id of lineOf(rival) as Set<string>)
        if (!kept.has(id) && this.messages.delete(id)) this.replaced.add(id);
    this.hasVariants = false;
    this.conclude('over');
  }

  /** Forgets the reply, for a new one. */
  restart(): void {
    this.replaced = new Set([...this.messages.values()].filter(isVisibleReply).map(idOf));
    if (this.ending?.answer?.messageId) this.replaced.add(this.ending.answer.messageId);
    this.ids = new Set();
    this.messages = new Map();
    this.ending = this.trouble = this.setting.model = this.#outline = undefined;
    this.continuations.clear();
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
    // The answer is the one that follows a steering prompt.
    if (!old && this.isDone && isPrompt(message)) this.ending = undefined;
    if (old && old !== message && !isFinished(message)) {
      const lead = textOf(message).length - textOf(old).length;
      // Two routes that run level must not take turns: each change of copy costs a look at the whole text.
      if (isFinished(old) || lead < 0 || (path && lead === 0 && message.status === old.status)) return;
    }
    if (!isPrompt(message)) this.ids.add(id);
    this.messages.set(id, message);
    const isGrowth = old === message && ((appended && !isFinished(message)) || path.includes('/model_dil_v2'));
    if (!isGrowth) this.#outline = undefined;
    for (const turn of [this, this.steered, ...this.steers]) if (turn) turn.#report.note(message, path, appended);
    this.#hasNews = true;
    this.touch(false);
  }

  /** Takes the reply as a load shows it. `certainty` is absent while the server says that it is still writing. */
  load(reply: Message[], certainty?: Certainty): void {
    const shown = idOf(reply.findLast(isVisibleReply));
    const isStale = reply.some((message) => this.replaced.has(idOf(message)));
    if (this.ids.has(shown) && !isStale) this.replaced.clear();
    // A load may have what a lossy answer lacked, or one more image.
    const { lossy, artifacts } = this.ending?.answer ?? {};
    if (this.isDone && (!shown || (this.ids.has(shown) && !lossy && !artifacts))) return;
    // A load also shows just one of two rivals, whether or not the person has chosen.
    if (
      this.pendingWork === 'choice' &&
      !this.isFollowed &&
      reply.every((one) => this.ids.has(idOf(one)) || !isAnswer(one))
    )
      return;
    const ending = certainty && endingOf(reply, certainty, this.setting, true);
    if (this.isDone && (!ending?.answer || (this.ids.has(shown) && !isBetter(ending, this.ending)))) return;
    if (ending) {
      this.messages = new Map();
      this.ending = this.#outline = undefined;
      this.hasVariants = false;
      if (ending.answer && this.trouble?.code !== 'conversation_full') this.trouble = undefined;
    }
    for (const message of reply) {
      this.put(message);
      if (this.exchangeId && exchangeIdOf(message)) this.continuations.add(exchangeIdOf(message));
    }
    this.ending = ending ?? this.ending;
    if (this.isFollowed) this.follow('');
  }

  /** Ends the turn if its messages allow, or else as `otherwise` says. Nothing but a better answer follows `done`. */
  conclude(certainty: Certainty, otherwise?: Ending): void {
    this.touch(false);
    if (this.isDone && !this.#hasNews) return;
    this.#hasNews = false;
    this.#certainty = certainty;
    this.#outline = undefined;
    const ending = this.pendingWork === 'choice' ? undefined : endingOf(this.reply, certainty, this.setting);
    if (this.isDone && !ending?.answer) return;
    this.ending = ending ?? otherwise ?? this.ending;
  }

  /** What changed since the last report, or with `isWhole` everything. */
  report(isWhole: boolean): ExchangeUpdate {
    const update = this.#report.take(this, isWhole);
    // Search results and component code are large, and nothing more comes for a turn that is done and followed.
    if (this.#isClosed) {
      this.outline.written = [];
      for (const [id, message] of this.messages)
        if (!isThought(message) && !isCanvasStep(message)) this.messages.delete(id);
    }
    return update;
  }
}
