import { randomUUID } from 'node:crypto';
import { type ImagePart, type Message, makeMessage } from '../../wire.js';
import { finishedMetadata, hidden, textContent } from '../store.js';
import type { Generation } from '../turns/generation.js';
import { imageSize } from './png.js';
import { storeFile } from './stored-files.js';
import { addRecap, addResult, BackgroundWork } from './tool-call.js';

/** The image tool's name means nothing. */
const tool = 'q7m2xk.d4w9z';

function imageContent({ conversation }: Generation, images: Buffer[]): Message['content'] {
  const parts = images.map((bytes): ImagePart => {
    const { id } = storeFile(conversation, { name: `${randomUUID()}.png`, bytes });
    return {
      content_type: 'image_asset_pointer',
      asset_pointer: `sediment://${id}`,
      size_bytes: bytes.length,
      ...imageSize(bytes),
    };
  });
  return { content_type: 'multimodal_text', parts };
}

/** A hidden message repeats each pointer. */
export function addImages(generation: Generation, images: Buffer[]): void {
  for (const image of images) {
    const content = imageContent(generation, [image]);
    addResult(generation, tool, { content, channel: 'final', metadata: { image_gen_title: 'An image' } });
    addResult(generation, tool, { content, channel: 'commentary', metadata: hidden });
  }
}

export function endImageTurn(generation: Generation): void {
  addRecap(generation);
  generation.add('assistant', { channel: 'final', end_turn: true, metadata: { ...hidden, ...finishedMetadata } });
  generation.complete();
}

/** Images that come after the stream's end. Each step stores the placeholder anew and sends it over the socket. */
export class LateImages extends BackgroundWork {
  /** The turn's side of the handle; not for tests. */
  start(generation: Generation): void {
    const metadata = { image_gen_async: true, image_gen_task_id: randomUUID(), ghostrider: { status: 'intermediate' } };
    this.begin(
      generation,
      addResult(generation, tool, { content: imageContent(generation, []), channel: 'final', metadata }),
    );
    generation.complete();
  }

  /** An unfinished image, which the finished ones replace. */
  preview(image: Buffer): this {
    return this.step((generation, message) => {
      message.content = imageContent(generation, [image]);
      generation.update('async-task-update-message', { message });
    });
  }

  finish(...images: Buffer[]): this {
    return this.step((generation, message) => {
      message.content = imageContent(generation, images);
      this.#end(generation, message, message);
    });
  }

  /** No image comes, only a notice. */
  fail(notice = 'The image could not be made.'): this {
    return this.step((generation, message) => {
      const metadata = { ...finishedMetadata, turn_exchange_id: generation.exchangeId };
      const reply = makeMessage(randomUUID(), 'assistant', {
        content: textContent(notice),
        channel: 'final',
        end_turn: true,
        metadata,
      });
      message.content = imageContent(generation, []);
      const { messages } = generation.conversation;
      messages.splice(messages.indexOf(message) + 1, 0, reply);
      Object.assign(generation.record, { answer: notice, answerId: reply.id });
      this.#end(generation, message, reply);
    });
  }

  #end(generation: Generation, placeholder: Message, last: Message): void {
    Object.assign(placeholder.metadata, { ghostrider: { status: 'final' }, ghostrider_status: 'final' });
    generation.conversation.inBackground = false;
    if (last !== placeholder) generation.update('async-task-update-message', { message: placeholder });
    generation.update('async-task-completed', { message: last });
    generation.update('set-conversation-async-status', { conversation_async_status: 4 });
  }
}
