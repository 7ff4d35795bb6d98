import type { Chat } from './chat.js';
import { type Exchange, readReply } from './exchange.js';
import type { Layout } from './layouts/layout.js';
import { boot, invalidate, settings } from './runtime.js';
import type { Attributes, Child } from './vnode.js';

const estimatedHeight = 200;

interface Drawn {
  version: string;
  vnode: Child;
  hasAnswer: boolean;
  /** Drawing a long answer is slow, so while it streams the next drawing waits in proportion. */
  notBefore: number;
}

/** The virtualised list of exchanges: only a few near the scroll position exist. */
export class Transcript {
  readonly #drawn = new WeakMap<Exchange, Drawn>();
  #fromBottom = 0;
  #wheeled = false;
  #shown: Child;
  #hiddenBelow = 0;
  #stale = true;

  constructor(
    readonly chat: Chat,
    readonly layout: Layout,
  ) {}

  /** Scrolling counts only after a wheel event; otherwise the list snaps back to the bottom. */
  readonly scrollHandlers: Attributes = {
    onwheel: () => {
      this.#wheeled = true;
    },
    onscroll: ({ currentTarget }: Event) => {
      const scroller = currentTarget as HTMLElement;
      const range = scroller.scrollHeight - scroller.clientHeight;
      const fromBottom = this.layout.reversed ? -scroller.scrollTop : range - scroller.scrollTop;
      if (Math.abs(fromBottom - this.#fromBottom) < 2) return;
      this.#fromBottom = this.#wheeled || !this.layout.needsWheel ? fromBottom : 0;
      this.#wheeled = false;
      const share = range > 0 ? this.#fromBottom / range : 0;
      this.#hiddenBelow = Math.round(share * Math.max(0, this.chat.exchanges.length - settings.mountedTurns));
      if (share > 0.9) void this.chat.loadOlder();
      this.#stale = true;
      invalidate();
    },
  };

  #draw(exchange: Exchange, index: number): Child {
    const version = `${exchange.revision} ${index} ${boot.revision} ${settings.mediaWhenHidden || document.hidden}`;
    const drawn = this.#drawn.get(exchange);
    const generating = exchange.state === 'in_progress';
    if (drawn?.version === version) return drawn.vnode;
    if (drawn?.hasAnswer && settings.rendering === 'partialWhenHidden' && document.hidden) return drawn.vnode;
    const started = performance.now();
    if (drawn && generating && started < drawn.notBefore) {
      setTimeout(invalidate, drawn.notBefore - started);
      return drawn.vnode;
    }
    const reply = readReply(exchange);
    if (generating && settings.rendering === 'whenComplete') reply.answers = [];
    const vnode = this.layout.exchange({ chat: this.chat, exchange, reply, index });
    const cost = performance.now() - started;
    const notBefore = cost > 20 ? started + cost * 10 : 0;
    this.#drawn.set(exchange, { version, vnode, hasAnswer: reply.answers.length > 0, notBefore });
    this.#stale = true;
    return vnode;
  }

  #window(): Child {
    const exchanges = this.chat.exchanges.filter(({ mounted }) => mounted);
    const end = Math.max(0, exchanges.length - this.#hiddenBelow);
    const start = Math.max(0, end - settings.mountedTurns);
    const spacer = (key: string, away: Exchange[]) => away.length > 0 && this.layout.spacer(key, away, estimatedHeight);
    return [
      spacer('above', exchanges.slice(0, start)),
      exchanges.slice(start, end).map((exchange, offset) => this.#draw(exchange, start + offset)),
      spacer('below', exchanges.slice(end)),
    ];
  }

  /** `inFrame` is true in the render that an animation frame causes. */
  render(inFrame: boolean): Child {
    if (inFrame || settings.rendering !== 'frames') this.#shown = this.#window();
    return this.#shown;
  }

  /** Keeps the distance from the bottom as the list changes. It reads layout, so it runs only in frames. */
  keepPosition(scroller: Element): void {
    if (!this.#stale) return;
    this.#stale = false;
    const range = scroller.scrollHeight - scroller.clientHeight;
    scroller.scrollTop = this.layout.reversed ? -this.#fromBottom : range - this.#fromBottom;
  }
}
