import { conversationIdOf } from '../../../shared/place.js';
import type { Changes, Page } from '../page/page.js';
import type { StreamView } from '../stream/stream-view.js';

/** A tab that a person is using, and that no command has come to, is read at most this often. */
const IN_USE_MS = 250;
const GENERATING_MS = 1000;
/** The stream tells of the answer's end, and until then an unwatched tab is simply busy. */
const UNWATCHED_STREAM_MS = 10_000;

export interface PaceHost {
  page: Page;
  stream: StreamView;
  isVisible(): boolean;
  isWatching(): boolean;
  isDrawn(): boolean;
  /** Every watched prompt has just been pressed, or its request is out. */
  awaitsStream(): boolean;
  /** These two are as last reported. A settled page has its composer and messages, and nothing in the way. */
  isGenerating(): boolean;
  isSettled(): boolean;
  /** Reads the whole document. */
  read(): void;
  /** Passes on what the stream has added to a watched answer. */
  feed(): void;
}

/**
 * When a change is worth reading the page for. The script runs in every ChatGPT tab, and most changes concern nobody.
 * Whatever the broker may be waiting for is read at once, since a hidden tab's timers are slow.
 */
export class Pace {
  private readonly changes: Changes;
  private commands = 0;
  private hasServed = false;
  private standing = '';
  private timer?: ReturnType<typeof setTimeout>;

  constructor(private readonly host: PaceHost) {
    this.standing = this.standingNow();
    // A tab with a person's draft must not be closed as idle.
    this.changes = host.page.onChange((isTyped) => (isTyped && this.hasServed ? this.read() : this.noteChange(false)));
    host.stream.onChange(() => this.noteChange(true));
  }

  /** A command finds the page read, and hears of every change. */
  async during<Result>(work: () => Promise<Result>): Promise<Result> {
    this.commands++;
    this.hasServed = true;
    try {
      if (this.timer !== undefined) this.read();
      return await work();
    } finally {
      this.commands--;
    }
  }

  private noteChange(isOfStream: boolean): void {
    const standing = this.standingNow();
    const isUrgent = this.commands > 0 || standing !== this.standing;
    this.standing = standing;
    const restMs = isUrgent ? 0 : this.restMs();
    if (restMs === 0) this.read();
    else this.readLater(restMs);
    if (restMs > 0 && isOfStream) this.host.feed();
  }

  /** Which chat a send began is told by the order in which these change, so no change of them may be skipped. */
  private standingNow(): string {
    const url = this.host.page.url();
    const { userMessageId, conversationId, status } = this.host.stream.sent().at(-1) ?? {};
    const isRunning = status === 'pending' || status === 'streaming';
    // A watched follow-up begins no chat, and its watcher hears the stream without the page.
    if (
      isRunning &&
      conversationId &&
      conversationId === conversationIdOf(url) &&
      this.host.isWatching() &&
      this.standing.startsWith(`${url},`)
    )
      return this.standing;
    return [url, userMessageId, conversationId, status].join();
  }

  private isInUse(): boolean {
    return !this.hasServed && this.host.isVisible();
  }

  private restMs(): number {
    const { host } = this;
    if (host.stream.sent().at(-1)?.status === 'streaming')
      return host.isWatching() ? GENERATING_MS : UNWATCHED_STREAM_MS;
    // A hidden tab's timers are slow, so only one that is drawn can afford to wait.
    const mayRest = host.stream.isPresent() && host.isDrawn();
    if (host.isWatching()) return mayRest && host.awaitsStream() ? IN_USE_MS : 0;
    if (mayRest && this.hasServed && host.isSettled()) return IN_USE_MS;
    if (host.isGenerating() && this.isInUse()) return GENERATING_MS;
    return this.isInUse() || host.page.isParsing() ? IN_USE_MS : 0;
  }

  private readLater(ms: number): void {
    if (this.timer !== undefined) return;
    this.timer = setTimeout(() => this.read(), ms);
    this.changes.skipMutations();
  }

  private read(): void {
    if (this.timer !== undefined) this.changes.resume();
    clearTimeout(this.timer);
    this.timer = undefined;
    this.host.read();
  }
}
