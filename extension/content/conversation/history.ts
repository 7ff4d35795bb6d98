// Waits for a conversation's page to show all that it can.
import type { Witnesses } from './witnesses.js';

// Together these stay within the deadline of `read` and of `search`.
const PARSE_MS = 15_000;
const SETTLE_MS = 2000;
const OLDER_PAGE_WAIT_MS = 2000;
const OLDER_PAGES_MS = 35_000;

/** Scrolling makes the page fetch older turns. Only the stream keeps them: the page alone would show a gap. */
export async function fetchOlder(witnesses: Witnesses, conversationId: string): Promise<void> {
  const known = () => witnesses.stream.conversation(conversationId);
  if (known()?.complete ?? true) return;
  const endAt = Date.now() + OLDER_PAGES_MS;
  for (let hasGrown = true; hasGrown && !known()?.complete && Date.now() < endAt; ) {
    const count = known()?.exchanges.length;
    // The stream has each batch before the page does, so a scroll counts only once the page has drawn it.
    const scrolling = witnesses.page.onChange(() => witnesses.page.scrollTo('oldest'));
    witnesses.page.scrollTo('oldest');
    hasGrown = await witnesses.until(
      () => known()?.complete || known()?.exchanges.length !== count,
      OLDER_PAGE_WAIT_MS,
    );
    scrolling.stop();
  }
  witnesses.page.scrollTo('newest');
}

/** A page draws its first turns long before its last, and a turn before its text. */
export async function awaitWholePage(witnesses: Witnesses, conversationId: string): Promise<void> {
  const { page, stream } = witnesses;
  await witnesses.until(() => !page.isParsing(), PARSE_MS);
  const isSettled = (): boolean =>
    stream.conversation(conversationId) !== undefined ||
    stream.loadTrouble(conversationId) !== undefined ||
    (!page.isLoading?.() && page.exchanges().every((shown) => shown.status() !== 'unclear'));
  await witnesses.until(isSettled, SETTLE_MS);
}
