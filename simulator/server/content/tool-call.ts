import type { Message } from '../../wire.js';
import { textContent } from '../store.js';
import type { Generation } from '../turns/generation.js';

export const jsonContent = (value: object) => ({ content_type: 'code', language: 'json', text: JSON.stringify(value) });

export function addCall(generation: Generation, recipient: string, content: Message['content']): Message {
  return generation.add('assistant', { recipient, channel: 'commentary', end_turn: false, content });
}

export function addResult(generation: Generation, name: string, fields: Partial<Message>): Message {
  return generation.add('tool', { author: { role: 'tool', name, metadata: {} }, content: textContent(''), ...fields });
}

export function addRecap(generation: Generation): void {
  generation.add('assistant', {
    content: { content_type: 'reasoning_recap', content: 'Worked for 4s' },
    end_turn: false,
  });
}

/** Work that goes on after its turn. Steps given before it has started wait for that. */
export class BackgroundWork {
  readonly #waiting: ((generation: Generation, message: Message) => void)[] = [];
  #started: [Generation, Message] | undefined;

  protected begin(generation: Generation, message: Message): void {
    generation.conversation.inBackground = true;
    void generation.ended.then(() => {
      this.#started = [generation, message];
      for (const step of this.#waiting.splice(0)) this.step(step);
    });
  }

  protected step(step: (generation: Generation, message: Message) => void): this {
    if (this.#started) step(...this.#started);
    else this.#waiting.push(step);
    return this;
  }
}
