import { createParser } from 'eventsource-parser';
import { isProvisionalId } from '../../../shared/place.js';
import { type Fields, fields, isFields, parseJson, records, text } from '../../json.js';
import { failure } from '../reply/ending.js';
import {
  exchangeIdOf,
  idOf,
  isAnswer,
  isPrompt,
  MARKER_SIGN,
  type Message,
  metadataOf,
  roleOf,
  textOf,
} from '../reply/message.js';
import { streamTrouble } from '../reply/trouble.js';
import { applyDelta, type DeltaListener, type DeltaState, emptyDeltaState, firstDelta } from './delta.js';
import type { Ledger } from './ledger.js';
import type { Turn } from './turn.js';

export const lastingId = (id: unknown): string => (isProvisionalId(text(id)) ? '' : text(id));

/** One response, or one socket topic, that carries a feed's events. */
export interface Connection {
  /** Returns false once nothing more is wanted. */
  write(chunk: string): boolean;
  close(): void;
}

/** Decodes one sequence of events into the turns that they belong to. A resume continues it on a new connection. */
export class Feed {
  conversationId: string;
  /** The turn of messages that do not name theirs. */
  owner?: Turn;
  /** It answers a send whose request could not be read, so the echo must stand in for that. */
  isUnreadSend = false;
  /** The server has said that the prompts on it steer the running turn. */
  isSteering = false;
  onFirstEvent?: () => void;
  /** The socket topics that it was handed off to. */
  topics?: unknown[];

  readonly #ledger: Ledger;
  readonly #turns = new Set<Turn>();
  /** Exchanges with a hidden prompt of their own, such as a scheduled task's. */
  readonly #foreign = new Set<string>();
  #state: DeltaState = emptyDeltaState();
  #connection?: Connection;
  #isHttp = false;
  #count = 0;
  /** Its start was missed, which the prompt's echo makes good. */
  #hasGap = false;
  /** An event could not be read, which nothing makes good. */
  #isDamaged = false;
  #isComplete = false;
  #hasJustHandedOff = false;

  constructor(ledger: Ledger, conversationId: string, owner?: Turn) {
    this.#ledger = ledger;
    this.conversationId = conversationId;
    this.owner = owner;
  }

  /** A copy for a socket, which may go on mid-message while a resume reads the original. */
  fork(): Feed {
    const copy = new Feed(this.#ledger, this.conversationId, this.owner);
    copy.#state = JSON.parse(JSON.stringify(this.#state));
    copy.#hasGap = this.#hasGap;
    copy.#isDamaged = this.#isDamaged;
    return copy;
  }

  handOff(event: Fields): void {
    this.topics = [event, ...records(event.options)].map((option) => option.topic_id).filter(Boolean);
    this.#hasJustHandedOff = true;
    const { owner } = this;
    if (!owner) return;
    owner.exchangeId ||= text(event.turn_exchange_id);
    owner.isHandedOff = true;
    owner.idle = 'waiting';
    owner.touch();
  }

  /** `offset` is the number of events that come before the connection's first. */
  connect(isHttp: boolean, offset = 0): Connection {
    this.disconnect();
    this.#isHttp = isHttp;
    this.#isComplete = this.#hasJustHandedOff = false;
    // With events missing, what follows could look like a whole answer and not be one.
    if (offset > this.#count) {
      this.#hasGap = true;
      this.#state = emptyDeltaState();
    }
    let position = offset;
    const isCurrent = (): boolean => this.#connection === connection;
    const parser = createParser({
      onEvent: ({ event, data }) => {
        const payload = data.trim();
        if (!isCurrent() || !payload || event === 'ping') return;
        if (payload === '[DONE]') return connection.close();
        this.onFirstEvent?.();
        this.onFirstEvent = undefined;
        if (event === 'delta_encoding') {
          this.#isDamaged ||= !/^"?v1\b/.test(payload);
          if (offset > 0) return;
          this.#state.last = firstDelta();
        }
        // The page may resume from further back than this copy has read.
        if (++position <= this.#count) return;
        this.#count = position;
        this.#read(parseJson(payload), event);
      },
    });
    const connection: Connection = {
      write: (chunk) => {
        if (isCurrent()) for (const turn of this.#turns) turn.touch();
        parser.feed(chunk);
        return isCurrent();
      },
      close: () => {
        if (isCurrent()) this.disconnect();
      },
    };
    this.#connection = connection;
    if (this.owner) this.#join(this.owner);
    return connection;
  }

  /** Gives a message to its turn. */
  take(message: Message, path?: string, appended?: string): void {
    if (!idOf(message)) return;
    if (isPrompt(message)) this.#takePrompt(message);
    else if (!this.#hasGap && !this.#isDamaged) this.#turnOf(message)?.put(message, path, appended);
    this.#hasJustHandedOff = false;
  }

  #join(turn: Turn): Turn {
    if (this.#turns.has(turn) || !this.#connection) return turn;
    this.#turns.add(turn);
    if (this.#isHttp) turn.openStreams++;
    else turn.idle = 'waiting';
    turn.touch();
    return turn;
  }

  disconnect(): void {
    for (const turn of this.#turns) {
      const isAwaited = this.#isHttp && turn.isHandedOff && (this.#hasJustHandedOff || !this.#isComplete);
      if (this.#isHttp) turn.openStreams--;
      turn.isHandedOff = isAwaited;
      turn.idle = isAwaited ? 'waiting' : 'broken';
      // With no echo, only the reply names the exchange.
      turn.exchangeId ||= exchangeIdOf(turn.reply.at(-1));
      turn.touch(false);
      if (!this.#hasJustHandedOff) turn.conclude(this.#isComplete ? 'over' : 'none');
    }
    this.#turns.clear();
    this.#connection = undefined;
    if (this.owner?.ending) {
      this.#state = emptyDeltaState();
      this.#count = 0;
    }
  }

  #takePrompt(prompt: Message): void {
    const { owner } = this;
    const exchangeId = exchangeIdOf(prompt);
    const running = owner && owner.id !== prompt.id ? owner : this.#ledger.latest(this.conversationId);
    const turn = owner?.id === prompt.id ? (owner as Turn) : this.#ledger.turnFor(prompt, this.conversationId);
    if (this.isUnreadSend) this.#ledger.addSend(turn);
    this.isUnreadSend = false;
    if (!turn.isDelivered) {
      turn.isDelivered = turn.isAhead = true;
      turn.trouble = undefined;
      if (turn !== owner) {
        turn.idle = 'broken';
        if (this.isSteering || (exchangeId && exchangeId === running?.exchangeId)) turn.steer(running);
        this.#ledger.place(turn);
      }
    }
    if (!turn.exchangeId && turn.replaced.size === 0) {
      turn.exchangeId = exchangeId;
      // What came ahead of the echo is the context of the prompt, not its reply.
      for (const [id, message] of turn.messages)
        if (roleOf(message) === 'system' || (exchangeIdOf(message) || exchangeId) !== exchangeId) {
          turn.parents.add(id);
          turn.ids.delete(id);
          turn.messages.delete(id);
        }
    }
    if (exchangeId && exchangeId === owner?.exchangeId) turn.steer(owner);
    if (turn.steered) {
      // Its place among the reply's messages tells which answer follows it.
      turn.steered.put(prompt);
      return;
    }
    // All of a reply comes after its prompt.
    this.#hasGap = false;
    if (!owner || turn === this.#ledger.latest(this.conversationId)) this.owner = turn;
    this.#join(turn);
  }

  #turnOf(message: Message): Turn | undefined {
    const { owner } = this;
    const id = idOf(message);
    if (owner?.ids.has(id)) return this.#join(owner);
    const exchangeId = exchangeIdOf(message);
    const { message_type, parent_id } = metadataOf(message);
    const turns = [...this.#ledger.turnsOf(this.conversationId), ...(owner ? [owner] : [])];
    if (turns.some((turn) => turn.replaced.has(id) || turn.parents.has(id))) return undefined;
    const isVariant = message_type === 'variant';
    // Context that came ahead of a prompt can have made its exchange look like more of the turn before.
    const hasOwnPrompt = turns.some((turn) => turn.exchangeId === exchangeId && !turn.steered);
    const isOfExchange = (turn: Turn): boolean =>
      turn.exchangeId === exchangeId || (!hasOwnPrompt && turn.continuations.has(exchangeId));
    const named = turns.filter((turn) => turn.ids.has(id) || (exchangeId && isOfExchange(turn)));
    const turn =
      (owner && named.includes(owner) ? owner : named[0]) ??
      owner ??
      turns.findLast((other) => isVariant && other.id === parent_id) ??
      turns.at(-1)?.host;
    if (!turn) return undefined;
    if (named.length === 0 && exchangeId && roleOf(message) === 'user') this.#foreign.add(exchangeId);
    if (named.length === 0 && !isVariant && !this.#foreign.has(exchangeId) && turn.mayContinue)
      turn.continuations.add(exchangeId);
    else if (named.length === 0 && ((exchangeId && turn.exchangeId) || (turn.isDone && turn !== owner))) {
      // Another exchange's message is never this prompt's answer, unless it is a regeneration.
      if (!isVariant) return undefined;
      turn.restart();
      turn.exchangeId = exchangeId;
      this.#ledger.place(turn);
    }
    this.owner ??= turn;
    turn.isDelivered = true;
    return this.#join(turn);
  }

  /** What events and delta documents both may carry: the conversation's id, a whole message, an error. */
  #readEnvelope(envelope: Fields, path?: string, appended?: string): void {
    if (!this.conversationId) {
      this.conversationId = lastingId(envelope.conversation_id);
      if (this.owner && this.conversationId) {
        this.owner.conversationId = this.conversationId;
        this.#ledger.place(this.owner);
      }
    }
    const message = envelope.message ?? envelope.input_message;
    if (isFields(message)) this.take(message, path, appended);
    const trouble = streamTrouble(envelope);
    if (trouble && this.owner && this.owner.trouble?.message !== trouble.message) {
      this.owner.trouble = trouble;
      this.owner.conclude('none', failure(trouble));
    }
  }

  #read(data: unknown, name?: string): void {
    const event = fields(data);
    const { type } = event;
    // Only the fields named here are ever read, so a resume token goes no further.
    if (name === 'delta' || (!type && ('v' in event || 'o' in event))) {
      const changed: DeltaListener = (document, path, appended) => this.#readEnvelope(fields(document), path, appended);
      // A damaged feed's documents are left alone, as its turns still hold their messages.
      this.#isDamaged ||= !isFields(data) || !applyDelta(this.#state, event, changed);
      return;
    }
    this.#readEnvelope(event);
    const { owner } = this;
    if (type === 'conversation_detail_metadata') this.#ledger.noteQuota(event);
    if (type === 'stream_handoff') this.handOff(event);
    if (type === 'server_ste_metadata' && owner) {
      const { model_slug, thinking_effort } = fields(event.metadata);
      owner.setting.model = text(model_slug);
      owner.setting.effort = text(thinking_effort) || owner.setting.effort;
    }
    if (type === 'num_variants_in_stream' && owner) owner.hasVariants = event.num_variants_in_stream !== 1;
    if (type === 'content_references_patch') {
      const message = owner?.messages.get(text(event.message_id));
      if (!message) return;
      const late = records([metadataOf(message).late_references, ...Object.values(event)].flat());
      message.metadata = { ...metadataOf(message), late_references: late };
      owner?.put(message);
    }
    if (type === 'message_stream_complete' && !this.#hasJustHandedOff) {
      this.#isComplete = !this.#hasGap && !this.#isDamaged;
      // References may yet follow, so an answer that cites waits for the stream's last line.
      const cites = (message: Message): boolean =>
        isAnswer(message) && (MARKER_SIGN.test(textOf(message)) || /†|<(\w*Cite|Link)\s/.test(textOf(message)));
      for (const turn of this.#turns) if (this.#isComplete && !turn.reply.some(cites)) turn.conclude('over');
    }
  }
}
