import { randomUUID } from 'node:crypto';
import type { EventEmitter } from 'node:events';
import { applyOperation } from '../../apply-operation.js';
import type { Settings } from '../../settings.js';
import { type ConversationUpdate, type Message, makeMessage, type Operation } from '../../wire.js';
import { deferred } from '../gates.js';
import { conversationDetails } from '../quota.js';
import type { UserMessage } from '../records.js';
import { type Conversation, hidden } from '../store.js';
import { EventLog } from './event-log.js';

/** The parts of the site that a turn reports to. */
export interface GenerationHost {
  /** As they are now, where a generation's own are those of its start. */
  settings: Settings;
  /** By conversation id: its latest turn, running or not. */
  generations: Map<string, Generation>;
  sockets: { announce(conversation: Conversation, type: string, fields: object): void };
  changes: EventEmitter;
}

/** Whoever writes the turn's answer. */
export interface Author {
  server: { start(generation: Generation): void; end(record: UserMessage): void };
}

/** A running turn. It changes the stored conversation and its event log together, whether or not a page listens. */
export class Generation {
  readonly exchangeId = randomUUID();
  readonly topic = `conversation-turn-${this.exchangeId}`;
  readonly model: string;
  /** What the send's own response carries. */
  readonly firstLog = new EventLog();
  /** Where events go now: a log of its own after a hand-off. */
  log = this.firstLog;
  /** A turn that goes on after an approval keeps this, and gets a new `exchangeId`. */
  workingTurnId: string = this.exchangeId;
  /** What goes on once a person has answered an approval card. */
  continuation: Author | undefined;
  readonly #ended = deferred();
  readonly ended = this.#ended.promise;
  running = true;
  onSteer: () => void = () => undefined;
  #channels: Message[] = [];

  constructor(
    readonly state: GenerationHost,
    readonly conversation: Conversation,
    readonly record: UserMessage,
    readonly settings: Settings,
    readonly turn: Author,
  ) {
    this.model = settings.answerModel || record.model;
    state.generations.set(conversation.id, this);
    conversation.isGenerating = true;
  }

  /** Stores the prompt and streams the hidden messages that surround it. */
  open(prompt: Message): void {
    const { echo } = this.settings;
    this.#sendToken();
    const system = this.add('system', { weight: 0, metadata: hidden });
    prompt.metadata = { ...prompt.metadata, turn_exchange_id: this.exchangeId, working_turn_id: this.exchangeId };
    this.conversation.messages.push(prompt);
    if (echo === 'both' || echo === 'delta') this.#announce(prompt);
    if (echo === 'both' || echo === 'input')
      for (const message of [system, prompt]) this.event('input_message', { input_message: message });
    this.add('system', { end_turn: true, weight: 0, metadata: { ...hidden, rebase_system_message: true } });
    this.add('assistant', { content: { content_type: 'model_editable_context', model_set_context: '' } });
    this.add('system', { end_turn: true, weight: 0, metadata: { ...hidden, rebase_developer_message: true } });
  }

  /** Takes a follow-up into the turn. What is written next answers it. */
  steer(prompt: Message): void {
    this.onSteer();
    prompt.metadata = {
      ...prompt.metadata,
      steer_turn_action: 'continue',
      turn_exchange_id: this.exchangeId,
      working_turn_id: this.exchangeId,
    };
    this.conversation.messages.push(prompt);
    this.#announce(prompt);
  }

  #sendToken(): void {
    this.event('resume_conversation_token', { kind: 'topic', token: `secret-resume-${randomUUID()}` });
  }

  add(role: Message['author']['role'], fields: Partial<Message>): Message {
    const message = makeMessage(randomUUID(), role, fields);
    message.metadata = {
      message_type: 'next',
      turn_exchange_id: this.exchangeId,
      working_turn_id: this.workingTurnId,
      model_slug: this.model,
      resolved_model_slug: this.model,
      default_model_slug: this.record.model,
      parent_id: this.conversation.messages.at(-1)?.id,
      ...fields.metadata,
    };
    this.conversation.messages.push(message);
    this.#announce(message);
    return message;
  }

  #announce(message: Message): void {
    const document = { message, conversation_id: this.conversation.id, error: null, error_code: null };
    if (this.settings.answerStyle === 'wholeMessages') this.log.data(document);
    else this.log.delta(this.#channels.push(message) - 1, { p: '', o: 'add', v: document });
  }

  change(message: Message, ...operations: [Operation, ...Operation[]]): void {
    const operation: Operation = operations.length > 1 ? { p: '', o: 'patch', v: operations } : operations[0];
    applyOperation({ message }, operation);
    const channel = this.#channels.indexOf(message);
    if (channel < 0) this.#announce(message);
    else this.log.delta(channel, operation);
  }

  event(type: string, fields: object = {}): void {
    this.log.data({ type, ...fields, conversation_id: this.conversation.id });
  }

  mark(messageId: string, marker: string): void {
    this.event('message_marker', { message_id: messageId, marker, event: marker === 'last_token' ? 'last' : 'first' });
  }

  /** An error as a frame of its own, or in the root of a delta. */
  sendError(error: string, error_code: string, inDelta: boolean): void {
    const document = { message: null, conversation_id: this.conversation.id, error, error_code };
    if (inDelta) this.log.delta(this.#channels.length, { p: '', o: 'add', v: document });
    else this.log.data(document);
  }

  /** Ends the HTTP stream with no answer; the rest is a new stream on the turn's topic. */
  handOff(via: 'websocket' | 'resume'): void {
    const types = via === 'resume' ? ['resume_sse_endpoint'] : ['resume_sse_endpoint', 'subscribe_ws_topic'];
    const options = types.map((type) => ({ type, topic_id: this.topic }));
    this.event('stream_handoff', { turn_exchange_id: this.exchangeId, options });
    this.log.close('end');
    this.log = new EventLog();
    this.#channels = [];
    this.#sendToken();
  }

  /** News of the conversation that comes over the socket, outside any stream. */
  update(update_type: string, update_content: ConversationUpdate['update_content']): void {
    this.state.sockets.announce(this.conversation, 'conversation-update', { update_type, update_content });
  }

  complete(state: 'finished' | 'waiting' = 'finished'): void {
    if (!this.conversation.awaitsTitle) this.event('title_generation', { title: this.conversation.title });
    const metadata = { model_slug: this.model, turn_exchange_id: this.exchangeId, message_id: this.record.id };
    this.event('server_ste_metadata', { metadata });
    this.event('message_stream_complete');
    this.event('conversation_detail_metadata', conversationDetails(this.state.settings));
    this.end(state);
  }

  /** The stream says nothing of a stop: only the stored reply does. */
  stop(): void {
    const last = this.conversation.messages.findLast((message) => message.status === 'in_progress');
    const reply = last ?? this.add('assistant', { channel: 'final', status: 'in_progress' });
    for (const message of new Set([reply, ...this.#channels.filter(({ status }) => status === 'in_progress')])) {
      Object.assign(message, { status: 'finished_successfully', end_turn: true });
      message.metadata.finish_details = { type: 'interrupted', reason: 'client_stopped' };
    }
    this.end('stopped');
  }

  end(state: 'finished' | 'stopped' | 'failed' | 'waiting'): void {
    const { conversation, record } = this;
    this.running = false;
    if (this.state.generations.get(conversation.id) === this) conversation.isGenerating = false;
    Object.assign(record, { state, endedAt: performance.now() });
    this.log.close(state === 'stopped' ? 'cut' : 'end');
    this.state.sockets.announce(conversation, 'conversation-turn-complete', {
      current_message_id: conversation.messages.at(-1)?.id,
    });
    this.turn.server.end(record);
    this.#ended.resolve();
    this.state.changes.emit('message', record);
  }
}
