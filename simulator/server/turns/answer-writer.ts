import { randomUUID } from 'node:crypto';
import type { ContentReference, Message, Operation } from '../../wire.js';
import { finishedMetadata, hidden } from '../store.js';
import type { Generation } from './generation.js';

const append = (p: string, v: unknown): Operation => ({ p: `/message/${p}`, o: 'append', v });
const replace = (p: string, v: unknown): Operation => ({ p: `/message/${p}`, o: 'replace', v });
const appendText = (text: string) => append('content/parts/0', text);
const finished = replace('status', 'finished_successfully');

/** The tag-free rendering of a component answer adds escapes to prose. */
const escapeForFallback = (text: string) =>
  text.replace(/```[\s\S]*?(?:```|$)|`[^`]*`|!(?!\[)/g, (match) => (match === '!' ? '\\!' : match));

/** Streams one answer in the style that the settings name. */
export class AnswerWriter {
  readonly message: Message;
  readonly #generation: Generation;
  #fragment: Message | undefined;
  #writes = 0;

  constructor(generation: Generation, metadata: Message['metadata'] = {}) {
    this.#generation = generation;
    const style = generation.settings.answerStyle;
    const id = randomUUID();
    if (style === 'merged') this.#startFragment(id);
    generation.mark(id, 'user_visible_token');
    this.message = generation.add('assistant', {
      id,
      status: 'in_progress',
      channel: style === 'noChannel' ? null : 'final',
      metadata: {
        content_references: [],
        ...(style === 'merged' && { is_merged_message: true, source_message_ids: [this.#fragment?.id] }),
        ...(style === 'dil' && { model_dil_v2: { code: '', fallbackMarkdown: '', fallbackMarkdownVersion: 1 } }),
        ...metadata,
      },
    });
    generation.mark(id, 'final_channel_token');
  }

  #startFragment(mergedId: string): void {
    if (this.#fragment) this.#generation.change(this.#fragment, finished, replace('end_turn', false));
    const metadata = { ...hidden, is_message_fragment: true, merged_message_id: mergedId };
    this.#fragment = this.#generation.add('assistant', { status: 'in_progress', channel: 'final', metadata });
  }

  /** `fallback` is what a component answer's tag-free rendering gains. */
  write(text: string, fallback = escapeForFallback(text)): void {
    const generation = this.#generation;
    if (this.#fragment && ++this.#writes === 2) this.#startFragment(this.message.id);
    if (this.#fragment) {
      generation.change(this.#fragment, appendText(text));
      generation.change(this.message, replace('update_time', Date.now() / 1000), appendText(text));
    } else if (this.message.metadata.model_dil_v2) {
      generation.change(
        this.message,
        appendText(text),
        replace('metadata/model_dil_v2/code', `throw new Error("component code must never run: ${++this.#writes}")`),
        append('metadata/model_dil_v2/fallbackMarkdown', fallback),
      );
    } else generation.change(this.message, appendText(text));
  }

  truncate(length: number): void {
    this.#generation.change(this.message, { p: '/message/content/parts/0', o: 'truncate', v: length });
  }

  makeComponentAnswer(fallbackSoFar: string): void {
    if (this.message.metadata.model_dil_v2) return;
    const dil = { code: '', fallbackMarkdown: escapeForFallback(fallbackSoFar), fallbackMarkdownVersion: 1 };
    this.#generation.change(this.message, append('metadata', { model_dil_v2: dil }));
  }

  addMetadata(metadata: Message['metadata']): void {
    this.#generation.change(this.message, append('metadata', metadata));
  }

  addReferences(references: ContentReference[], late: boolean): void {
    const { id, metadata } = this.message;
    if (late) {
      metadata.content_references?.push(...references);
      this.#generation.event('content_references_patch', {
        message_id: id,
        content_references: metadata.content_references,
      });
    } else this.#generation.change(this.message, append('metadata/content_references', references));
  }

  finish(endTurn: boolean, lastText = ''): void {
    const generation = this.#generation;
    const inPatch = !this.#fragment && !this.message.metadata.model_dil_v2;
    if (lastText && !inPatch) this.write(lastText);
    if (this.#fragment) generation.change(this.#fragment, finished, replace('end_turn', true));
    const closing = [finished, replace('end_turn', endTurn), append('metadata', finishedMetadata)] as const;
    if (lastText && inPatch) generation.change(this.message, appendText(lastText), ...closing);
    else generation.change(this.message, ...closing);
    generation.mark((this.#fragment ?? this.message).id, 'last_token');
    generation.change(this.message, replace('metadata/conversation_followup_suggestions_eligible', true));
  }
}
