import { placeOf } from '../../../shared/place.js';
import type { Page } from '../page/page.js';
import type { StreamExchange, StreamView } from '../stream/stream-view.js';
import { hasEndedOnWire } from './exchange.js';

/** A temporary chat is never loaded and its address names nothing, so it is known only by this document's sends. */
export class TemporaryChat {
  /** The sends that belong to whatever the document showed before this chat. */
  private earlier = new Set<string>();
  private wasOpen: boolean;
  private hasShownTurns = false;

  constructor(
    private readonly page: Page,
    private readonly stream: StreamView,
  ) {
    this.wasOpen = this.isOpen();
  }

  isOpen(): boolean {
    return placeOf(this.page.url()).kind === 'temporary';
  }

  /** Oldest first. */
  exchanges(): StreamExchange[] {
    const sent = this.stream.sent().filter(({ userMessageId }) => !this.earlier.has(userMessageId));
    const id = sent.findLast(({ conversationId }) => conversationId)?.conversationId;
    return sent.filter(({ conversationId = id }) => conversationId === id);
  }

  noteChange(): void {
    const isOpen = this.isOpen();
    const showsTurns = isOpen && this.page.lastExchange() !== undefined;
    // A second temporary chat can have the first one's address. Only its empty thread tells.
    const isEmptied = this.hasShownTurns && !showsTurns && hasEndedOnWire({ heard: this.stream.sent().at(-1) });
    if (isOpen && (!this.wasOpen || isEmptied)) {
      this.earlier = new Set(this.stream.sent().map(({ userMessageId }) => userMessageId));
      this.hasShownTurns = false;
    }
    this.hasShownTurns ||= showsTurns;
    this.wasOpen = isOpen;
  }
}
