import { conversationIdOf, placeOf } from '../../../shared/place.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Page } from '../page/page.js';
import { ARCHIVED, QUESTIONS } from '../page/wording.js';
import type { StreamExchange, StreamView } from '../stream/stream-view.js';
import { type Exchange, hasEndedOnWire, mergeWitnesses } from './exchange.js';
import { Questions } from './questions.js';
import { Steers } from './steers.js';
import { TemporaryChat } from './temporary-chat.js';

/** What this document shows now, from both witnesses together. */
export class Witnesses {
  readonly questions = new Questions();
  readonly steers = new Steers();
  /** The stream witness is switched on, so a load would bring it even where it is missing now. */
  wantsStream = true;
  /** The user messages whose request for approval nobody waits for any more. */
  left: string[] = [];
  private readonly temporary: TemporaryChat;
  private readonly listeners = new Set<() => void>();
  private readonly loadedIds = new Set<string | undefined>();
  /** The conversation that the document was loaded for, until its first turns are mounted. */
  private loading?: string;
  private readonly startedIn: string | undefined;
  private hasMoved = false;
  /** `url` is where it was sent, until the page moves on. */
  private lastSend?: { id: string; url?: string };

  constructor(
    readonly page: Page,
    readonly stream: StreamView,
    sawLoad: boolean,
  ) {
    this.temporary = new TemporaryChat(page, stream);
    if (sawLoad) this.loading = conversationIdOf(page.url());
    this.startedIn = conversationIdOf(page.url());
  }

  /** Either witness has changed. */
  noteChange(): void {
    this.hasMoved ||= conversationIdOf(this.page.url()) !== this.startedIn;
    this.noteLoad();
    this.newChat();
    this.temporary.noteChange();
    for (const listener of [...this.listeners]) listener();
  }

  onChange(listener: () => void): () => void {
    this.listeners.add(listener);
    return () => this.listeners.delete(listener);
  }

  /** Waits on changes. The timer is only a deadline, since a hidden tab's timers are slow. */
  until(condition: () => unknown, ms: number): Promise<boolean> {
    if (condition()) return Promise.resolve(true);
    return new Promise((resolve) => {
      const end = (): void => {
        stop();
        clearTimeout(timer);
        resolve(Boolean(condition()));
      };
      const stop = this.onChange(() => condition() && end());
      const timer = setTimeout(end, ms);
    });
  }

  /** Absent if no turn could be followed in this page. */
  layout(): string | undefined {
    return this.page.view()?.layout.needsStream && !this.stream.isPresent() ? undefined : this.page.layout();
  }

  isTemporary(): boolean {
    return this.temporary.isOpen();
  }

  /** Never a provisional id. While the address is provisional, the stream may already have the real one. */
  conversationId(): string | undefined {
    if (this.isTemporary()) return this.temporary.exchanges().find((one) => one.conversationId)?.conversationId;
    return conversationIdOf(this.page.url()) ?? this.newChat()?.conversationId;
  }

  /** Oldest first. */
  exchanges(): Exchange[] {
    if (this.isTemporary()) return mergeWitnesses(this.temporary.exchanges(), this.page.exchanges(), false);
    const conversationId = this.conversationId();
    const known = conversationId === undefined ? undefined : this.stream.conversation(conversationId);
    const newChat = known ? undefined : this.newChat();
    const heard = known?.exchanges ?? (newChat ? [newChat] : []);
    // A document that has had one address all along has no other conversation's turns to show.
    const shown = this.hasMoved && this.isMarkupBehind() ? [] : this.page.exchanges();
    const merged = mergeWitnesses(heard, shown, known?.complete ?? false);
    for (const exchange of merged) exchange.wasLoaded = this.loadedIds.has(exchange.id);
    return merged;
  }

  startsAtFirstExchange(): boolean {
    const conversationId = this.conversationId();
    const known = conversationId === undefined ? undefined : this.stream.conversation(conversationId);
    if (known?.complete) return true;
    // A load that says there is more, or holds turns before the page's first, outweighs how the page looks.
    const wasLoaded =
      conversationId !== undefined && known !== undefined && this.stream.details(conversationId) !== undefined;
    return !wasLoaded && !this.page.isParsing() && this.page.showsFirstExchange() && !!this.exchanges()[0]?.shown;
  }

  /** A paused turn counts, since what it shows may be half an answer. */
  isGenerating(last = this.exchanges().at(-1)): boolean {
    return (
      this.isLive(last) ||
      (last !== undefined && !this.isLeft(last) && !hasEndedOnWire(last) && last.shown?.status() === 'paused')
    );
  }

  isLive(last: Exchange | undefined): boolean {
    const status = last?.heard?.status;
    if (status === 'pending' || status === 'streaming') return true;
    if (last && this.questions.openIn(last)) return !this.isLeft(last);
    const isLongWork = last?.heard?.pendingWork === 'research' || last?.heard?.pendingWork === 'image';
    if (status === 'waiting') return isLongWork || last?.shown?.status() !== 'done';
    // The page goes on drawing for a moment after the stream has ended.
    if (last && hasEndedOnWire(last) && last.shown) return false;
    return this.page.stopButton() !== undefined || last?.shown?.status() === 'running';
  }

  /** A hidden tab may not have drawn the question that the stream has brought. */
  blocker(last = this.exchanges().at(-1)): Trouble | undefined {
    const question = last && this.questions.openIn(last);
    const conversationId = conversationIdOf(this.page.url());
    const isArchived = conversationId && this.stream.details(conversationId)?.isArchived;
    const archived = isArchived && last?.shown && !this.page.composer() ? ARCHIVED : undefined;
    const found = this.page.blocker() ?? (question && QUESTIONS[question]) ?? archived;
    const onPage = found?.code === 'approval_needed' && last && this.isLeft(last) ? undefined : found;
    const onWire = conversationId === undefined ? undefined : this.stream.loadTrouble(conversationId);
    if (!onWire || (onPage && onPage.code !== 'cannot_load')) return onPage;
    // The wire tells throttling from a missing chat. But a failed poll does not undo what has loaded.
    return onPage || onWire.code === 'rate_limit' || this.exchanges().length === 0 ? onWire : undefined;
  }

  /** A card that takes the composer's place is in the way until the person answers it. */
  private isLeft(last: Exchange): boolean {
    return (
      this.left.includes(last.id ?? '') &&
      this.questions.openIn(last) === 'approval' &&
      (!last.shown || !!this.page.composer())
    );
  }

  /** A bootstrap key's tab is its own, wherever its first send has led it. */
  shows(identity: Identity): boolean {
    return identity.namespace === 'chatgpt.bootstrap' || this.conversationId() === identity.conversationId;
  }

  /** A prompt sent here would go to exactly this target. */
  sendsTo(identity: Identity): boolean {
    const wantsTemporary =
      identity.namespace === 'chatgpt.bootstrap' && placeOf(identity.projectUrl).kind === 'temporary';
    if (wantsTemporary || this.isTemporary()) return wantsTemporary && this.isTemporary();
    if (identity.namespace === 'chatgpt.conversation') return this.shows(identity) && !this.isMarkupBehind();
    const place = placeOf(this.page.url());
    return (
      place.kind === 'new' && place.projectId === placeOf(identity.projectUrl).projectId && !this.page.lastExchange()
    );
  }

  /** Whatever is mounted from now on may be a bubble of our own. */
  endLoad(): void {
    this.loading = undefined;
  }

  /** The address changes first when the page moves to another conversation. */
  private isMarkupBehind(): boolean {
    const [inAddress, inMarkup] = [conversationIdOf(this.page.url()), this.page.markupConversationId()];
    return inAddress !== undefined && inMarkup !== undefined && inAddress !== inMarkup;
  }

  /** The send that began the chat on this page, for as long as the address does not name that chat. */
  private newChat(): StreamExchange | undefined {
    const sent = this.stream.sent().at(-1);
    const url = this.page.url();
    const { kind } = placeOf(url);
    if (sent?.userMessageId !== this.lastSend?.id) this.lastSend = sent && { id: sent.userMessageId, url };
    const { lastSend } = this;
    if (lastSend?.url && lastSend.url !== url) {
      lastSend.url = kind === 'provisional' && placeOf(lastSend.url).kind === 'new' ? url : undefined;
    }
    return lastSend?.url && (kind === 'provisional' || (kind === 'new' && this.page.lastExchange())) ? sent : undefined;
  }

  private noteLoad(): void {
    if (this.loading === undefined) return;
    const isStillThere = conversationIdOf(this.page.url()) === this.loading;
    const shown = isStillThere ? this.page.exchanges() : [];
    for (const { userMessageId } of shown) if (userMessageId) this.loadedIds.add(userMessageId);
    if (!isStillThere || (shown.length > 0 && !this.page.isParsing())) this.loading = undefined;
  }
}
