import type { TextChange } from '../../../shared/wire/witness.js';
import { holdBack } from '../reply/markdown/hold-back.js';
import { gapAfter, growingPathOf, type Message, metadataOf, textOf } from '../reply/message.js';

/** The joined text of some messages while they are written. An append costs only its own length. */
export class GrowingText {
  #sources: Message[] = [];
  #pass = holdBack();
  #reported = '';
  #added = '';
  #isStale = false;
  #messages?: Message[];

  /** Takes note of one change to any message. */
  note(message: Message, path: string, appended: string): void {
    if (appended && message === this.#sources.at(-1) && path === growingPathOf(message))
      this.#added += this.#pass(appended, !!metadataOf(message).model_dil_v2);
    else if (/^\/message\/content($|\/)/.test(path) && this.#messages?.includes(message))
      this.#isStale ||= !appended || textOf(message) !== '';
  }

  /** The change since the last call, or with `isReplay` the whole. `final` stands in for the messages' own text. */
  take(messages: Message[], isReplay: boolean, final?: string): TextChange | undefined {
    const isSame = messages === this.#messages && !this.#isStale;
    const sources = isSame ? this.#sources : messages.filter(textOf);
    const before = this.#reported;
    let isWhole = isReplay;
    if (
      final !== undefined ||
      this.#isStale ||
      sources.length !== this.#sources.length ||
      (!isSame && sources.some((message, index) => message !== this.#sources[index]))
    ) {
      this.#pass = holdBack();
      this.#reported =
        final ??
        sources
          .map((message, index) =>
            this.#pass(gapAfter(sources[index - 1]) + textOf(message), !!metadataOf(message).model_dil_v2),
          )
          .join('');
      isWhole ||= !this.#reported.startsWith(before);
      this.#added = this.#reported.slice(before.length);
    } else this.#reported += this.#added;

    const add = this.#added;
    this.#sources = sources;
    this.#messages = messages;
    this.#isStale = final !== undefined;
    this.#added = '';
    if (isWhole) return { add: this.#reported, isWhole };
    return add ? { add } : undefined;
  }
}
