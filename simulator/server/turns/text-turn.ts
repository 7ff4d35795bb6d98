import { randomBytes } from 'node:crypto';
import { type Message, type Source, textOf } from '../../wire.js';
import { deferred } from '../gates.js';
import type { SendRequest, UserMessage } from '../records.js';
import { textContent } from '../store.js';
import { AnswerWriter } from './answer-writer.js';
import type { Generation } from './generation.js';

export interface TurnPlan {
  /** Takes only a send whose text contains this, or that passes this test. */
  match?: string | ((request: SendRequest) => boolean);
  /** Holds the send before it is stored, or after that but before its response starts, until `release` or `cut`. */
  hold?: 'store' | 'response';
}

/** Cuts text into at least two deltas, so that no reader gets by on one, and never inside a character. */
function pieces(text: string, length: number): string[] {
  const size = Math.max(1, Math.min(length, Math.ceil(text.length / 3)));
  return text.match(new RegExp(`.{1,${size}}`, 'gsu')) ?? [];
}

/** A test's handle on one turn. Steps given before the send arrives wait for it; steps after its end do nothing. */
export class TextTurn {
  readonly #arrived = deferred<SendRequest>();
  readonly #received = deferred<UserMessage>();
  readonly #ended = deferred<UserMessage>();
  readonly #released = deferred<'release' | 'cut'>();
  /** The request reached the server. */
  readonly arrived = this.#arrived.promise;
  /** The message is stored and logged. */
  readonly received = this.#received.promise;
  readonly ended = this.#ended.promise;
  /** The send's side of the handle; not for tests. */
  readonly server = {
    arrive: this.#arrived.resolve,
    end: this.#ended.resolve,
    released: this.#released.promise,
    start: (generation: Generation) => {
      this.#generation = generation;
      generation.onSteer = () => this.#writer && this.nextMessage();
      this.#received.resolve(generation.record);
      for (const step of this.#waiting.splice(0)) this.step(step);
    },
  };
  readonly #waiting: ((generation: Generation) => void)[] = [];
  #generation: Generation | undefined;
  #writer: AnswerWriter | undefined;

  constructor(readonly plan: TurnPlan = {}) {}

  protected step(step: (generation: Generation) => void): this {
    if (!this.#generation) this.#waiting.push(step);
    else if (this.#generation.running) step(this.#generation);
    return this;
  }

  protected answer(step: (writer: AnswerWriter, generation: Generation) => void): this {
    return this.step((generation) => {
      this.#writer ??= new AnswerWriter(generation);
      const { message } = this.#writer;
      step(this.#writer, generation);
      Object.assign(generation.record, {
        answer: textOf(message),
        answerId: message.id,
        answerModel: generation.model,
      });
    });
  }

  #aside(role: 'assistant' | 'tool', fields: Partial<Message>): this {
    return this.step((generation) => generation.add(role, fields));
  }

  release(): this {
    this.#released.resolve('release');
    return this;
  }

  write(text: string): this {
    return this.answer((writer, { settings }) => {
      for (const piece of pieces(text, settings.deltaLength)) writer.write(piece);
    });
  }

  /** Takes back all but the first `length` characters. */
  truncate(length: number): this {
    return this.answer((writer) => writer.truncate(length));
  }

  finish(text = ''): this {
    return this.#close(text, true).step((generation) => generation.complete());
  }

  #close(text: string, endTurn: boolean): this {
    return this.answer((writer, { settings }) => {
      const parts = pieces(text, settings.deltaLength);
      const last = parts.pop();
      for (const piece of parts) writer.write(piece);
      writer.finish(endTurn, last);
    });
  }

  /** Finishes this visible message without ending the turn; the next `write` starts another. */
  nextMessage(): this {
    return this.#close('', false).step(() => {
      this.#writer = undefined;
    });
  }

  preamble(text: string): this {
    const metadata = { is_thinking_preamble_message: true };
    return this.#aside('assistant', { content: textContent(text), channel: 'commentary', end_turn: false, metadata });
  }

  think(summary: string): this {
    return this.#aside('assistant', {
      content: { content_type: 'thoughts', thoughts: [{ summary, content: summary }] },
    });
  }

  useTool(query: string): this {
    this.#aside('assistant', { content: textContent(query), recipient: 'web.run', end_turn: false });
    const author = { role: 'tool', name: 'web.run', metadata: {} } as const;
    return this.#aside('tool', { author, content: textContent(`Results for ${query}`) });
  }

  /** Writes a citation marker, then the reference that explains it. */
  cite(source: Source, { late = false, supporting = [] as Source[] } = {}): this {
    return this.answer((writer) => {
      const marker = `\ue200cite\ue202turn0search${writer.message.metadata.content_references?.length}\ue201`;
      const alt = `([${source.title}](${source.url}))`;
      writer.write(marker.slice(0, 7), '');
      writer.write(marker.slice(7), alt);
      writer.addReferences(
        [
          { type: 'sources_footnote', matched_text: ' ', alt: '' },
          {
            type: 'grouped_webpages',
            matched_text: marker,
            alt,
            items: [{ ...source, ...(supporting.length > 0 && { supporting_websites: supporting }) }],
          },
        ],
        late,
      );
    });
  }

  /** Writes component markup, of which the tag-free rendering keeps only `fallback`. */
  widget(source: string, fallback = ''): this {
    return this.answer((writer) => {
      writer.makeComponentAnswer(textOf(writer.message));
      writer.write(source, fallback);
    });
  }

  file(name: string): this {
    return this.write(`[Download ${name}](sandbox:/mnt/data/${encodeURIComponent(name)})`);
  }

  image(): this {
    const pointer = `sediment://file_${randomBytes(16).toString('hex')}`;
    const part = { content_type: 'image_asset_pointer', asset_pointer: pointer, size_bytes: 68 } as const;
    return this.#aside('tool', { content: { content_type: 'multimodal_text', parts: [part] } });
  }

  /** A deep research report, which the page shows in a frame of another origin. */
  research(): this {
    return this.#aside('tool', { metadata: { research_report: true } });
  }

  /** Ends the turn with no answer text, as an image reply does. */
  finishWithoutText(): this {
    return this.step((generation) => generation.complete());
  }

  /** Ends the turn with two answers for the person to choose from. */
  offerChoice(first: string, second: string): this {
    return this.step((generation) => {
      const metadata = { parent_id: generation.conversation.messages.at(-1)?.id, paragen_variant: true };
      for (const text of [first, second]) new AnswerWriter(generation, metadata).finish(true, text);
      generation.complete();
    });
  }

  /** Sends a typed event, such as `safety_review_update`. */
  event(type: string, fields: object = {}): this {
    return this.step((generation) => generation.event(type, fields));
  }

  handOff(via: 'websocket' | 'resume' = 'websocket'): this {
    return this.step((generation) => generation.handOff(via));
  }

  /** Ends the turn with an error inside the stream. With `after`, a finished answer comes first. */
  fail({ error = 'Error in message stream', code = 'server_error', after = '', inDelta = false } = {}): this {
    if (after) this.#close(after, true);
    return this.step((generation) => {
      generation.sendError(error, code, inDelta);
      generation.end(after ? 'finished' : 'failed');
    });
  }

  /** Breaks the connections that carry the turn, or a held send's. A stored turn goes on. */
  cut(): this {
    this.#released.resolve('cut');
    return this.step(({ log }) => log.drop('cut'));
  }

  /** Leaves the present connections open and silent, without even pings. The turn goes on. */
  stall(): this {
    return this.step(({ log }) => log.drop('stall'));
  }
}
