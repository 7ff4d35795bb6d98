import type { Sighting } from '../../../shared/wire/page-reports.js';
import { Receipt } from '../../../shared/wire/provider/replies.js';
import type { WorkerLink } from '../worker-link.js';
import { judge, type Verdict } from './judge.js';
import { type Located, locate, locateRunning, type Watched } from './locate.js';
import { TextFeed } from './text-feed.js';
import type { Witnesses } from './witnesses.js';

/** Converting the page's markup is costly, so an unfinished answer is read from it only now and then. */
const PAGE_TEXT_GAP_MS = 1000;
const PAGE_TEXT_REST = 20;

export interface WatcherHost {
  witnesses: Witnesses;
  link: WorkerLink;
  documentId: string;
  nextSequence(): number;
  forget(watcher: Watcher): void;
}

/** Reports one attempt's message to the broker whenever it changes, until the broker has all that it needs. */
export class Watcher {
  /** The prompt has yet to leave the page, or only the page shows how the turn stands. */
  needsPage = true;
  /** It was pressed here, and the stream has yet to show the server's reply. */
  isOnItsWay: boolean;
  private readonly answer = new TextFeed();
  private readonly thoughts = new TextFeed();
  private signature = '';
  private source?: Sighting['source'];
  private unacknowledged = 0;
  private isOver = false;
  /** When the page was last read, it added nothing to what the stream says. */
  private isStreamEnough: boolean;
  private shownText = '';
  private shownTextDueAt = 0;
  private isShownTextAwaited = false;

  constructor(
    private readonly host: WatcherHost,
    public watch: Watched,
  ) {
    this.isOnItsWay = this.isStreamEnough = watch.beforePress !== undefined;
  }

  /** For a broker that has asked, and may know nothing. */
  sightAfresh(): Sighting {
    this.startOver();
    return this.sight(locate(this.host.witnesses, this.watch), true) as Sighting;
  }

  /** While one report is out, only the end of the turn goes after it; other changes gather in the next. */
  check(): void {
    this.isStreamEnough = false;
    this.feed();
  }

  /** Only the stream has changed. To read a page that is being drawn would make the browser work out its styles. */
  feed(): void {
    if (this.isOver) return;
    const { witnesses } = this.host;
    const running = locateRunning(witnesses, this.watch);
    if (this.unacknowledged > 0 && running) return;
    const located = running && this.isStreamEnough ? running : locate(witnesses, this.watch);
    const sighting = this.sight(located, false);
    if (sighting) void this.send(sighting);
  }

  /** Another press follows, so what appears from now on is not this attempt's. */
  closePress(): void {
    this.check();
    this.watch.beforePress = undefined;
  }

  end(): void {
    this.isOver = true;
    this.host.forget(this);
  }

  private async send(sighting: Sighting): Promise<void> {
    this.unacknowledged++;
    try {
      const receipt = Receipt.parse(await this.host.link.call('report', sighting));
      if (receipt.isSettled) this.end();
      if (receipt.needsWholeText) this.restartTexts();
    } catch {
      await this.host.link.nextChance();
      this.startOver();
    }
    this.unacknowledged--;
    this.feed();
  }

  private sight(located: Located | undefined, always: boolean): Sighting | undefined {
    const { witnesses, documentId } = this.host;
    const { exchange, link } = located ?? {};
    const verdict = exchange
      ? judge(witnesses, exchange, this.watch.trustPage ?? false)
      : ({ status: 'unseen', delivered: false } as const);
    const { answer: _answer, trouble, ...facts } = verdict as Verdict;
    const { status, delivered, source } = facts;
    if (exchange?.id && link !== 'text' && (delivered || exchange.heard))
      Object.assign(this.watch, { userMessageId: exchange.id, link });
    const heard = exchange?.heard;
    this.isStreamEnough = !!heard?.conversationId && !facts.pendingWork && !facts.isSteered;
    const isRunning = status === 'generating' || status === 'pending';
    const isJustPressed = status === 'unseen' && this.watch.beforePress !== undefined;
    this.isOnItsWay = isJustPressed || heard?.status === 'pending';
    this.needsPage =
      isJustPressed || status === 'pending' || (source === 'page' && (isRunning || status === 'stalled'));
    if (isRunning && !always && this.unacknowledged > 0) return undefined;
    // Just after the click, the broker expects nothing else.
    if (status === 'unseen' && !always && !this.signature && this.watch.beforePress) return undefined;
    const text =
      status === 'done' ? '' : source === 'page' ? this.readShownText(located, isRunning) : (heard?.partial ?? '');
    const activity = source === 'page' ? text.length + witnesses.page.activityText() : heard?.activity;
    const signature = JSON.stringify([facts, exchange?.id, trouble?.code, isRunning && activity, text.length]);
    if (signature === this.signature && !always) return undefined;
    this.signature = signature;
    if (source !== this.source || status === 'stopped' || status === 'failed') this.restartTexts();
    this.source = source;
    const texts = { partial: this.answer.next(text), thoughts: this.thoughts.next(heard?.thoughts ?? '') };
    const { attemptId } = this.watch;
    return {
      ...verdict,
      ...texts,
      attemptId,
      documentId,
      sequence: this.host.nextSequence(),
      link,
      userMessageId: exchange?.id,
    };
  }

  private readShownText(located: Located | undefined, isRunning: boolean): string {
    const startedAt = performance.now();
    if (!isRunning || startedAt >= this.shownTextDueAt) {
      this.shownText = located?.exchange.shown?.answer()?.markdown ?? '';
      const restMs = Math.max(PAGE_TEXT_GAP_MS, (performance.now() - startedAt) * PAGE_TEXT_REST);
      if (this.shownText) this.shownTextDueAt = startedAt + restMs;
    } else if (!this.isShownTextAwaited) {
      this.isShownTextAwaited = true;
      setTimeout(() => {
        this.isShownTextAwaited = false;
        this.shownTextDueAt = 0;
        this.check();
      }, this.shownTextDueAt - startedAt);
    }
    return this.shownText;
  }

  private restartTexts(): void {
    this.answer.restart();
    this.thoughts.restart();
  }

  private startOver(): void {
    this.signature = '';
    this.restartTexts();
  }
}
