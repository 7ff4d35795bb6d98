import { applyOperation } from '../../apply-operation.js';
import type { ContentReference, Message, Operation } from '../../wire.js';

export interface StreamEvent {
  type?: string;
  conversation_id?: string;
  message?: Message | null;
  error?: string | null;
  error_code?: string | null;
  message_id?: string;
  content_references?: ContentReference[];
  active?: boolean;
  options?: { type: string; topic_id: string }[];
}

/** Turns one stream's text into events. A delta is reported as the whole document that it changed. */
export class StreamReader {
  /** Events read so far, which is where a resume goes on. */
  offset = 0;
  done = false;
  #partial = '';
  #last: Operation & { c: number } = { c: 0, p: '', o: 'add' };
  readonly #documents = new Map<number, StreamEvent>();

  constructor(readonly onEvent: (event: StreamEvent) => void) {}

  discardPartialEvent(): void {
    this.#partial = '';
  }

  feed(text: string): void {
    const blocks = (this.#partial + text).split('\n\n');
    this.#partial = blocks.pop() ?? '';
    for (const block of blocks) {
      if (block.startsWith(':')) continue;
      const data = block.slice(block.indexOf('data: ') + 6);
      this.done = data === '[DONE]';
      if (this.done) return;
      this.offset++;
      if (block.startsWith('event: delta\n')) this.#delta(JSON.parse(data));
      else if (block.startsWith('data: ')) this.onEvent(JSON.parse(data));
    }
  }

  #delta(fields: Partial<Operation>): void {
    const delta = Object.assign(this.#last, fields);
    if (delta.p === '' && delta.o === 'add') this.#documents.set(delta.c, delta.v as StreamEvent);
    else applyOperation(this.#documents.get(delta.c) ?? {}, delta);
    this.onEvent(this.#documents.get(delta.c) ?? {});
  }
}
