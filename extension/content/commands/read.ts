import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import { hasDoubtfulPrompt, messagesOf } from '../conversation/transcript.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { Refused, refuse } from '../refuse.js';
import type { Context } from './context.js';

// Together these stay within the command's deadline.
const PARSE_MS = 15_000;
const SETTLE_MS = 2000;
const OLDER_PAGE_WAIT_MS = 2000;
const OLDER_PAGES_MS = 35_000;

/** Scrolling makes the page fetch older turns. Only the stream keeps them: the page alone would show a gap. */
async function fetchOlder(witnesses: Witnesses, conversationId: string): Promise<void> {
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
async function awaitWholePage(witnesses: Witnesses, conversationId: string): Promise<void> {
  const { page, stream } = witnesses;
  await witnesses.until(() => !page.isParsing(), PARSE_MS);
  const isSettled = (): boolean =>
    stream.conversation(conversationId) !== undefined ||
    stream.loadTrouble(conversationId) !== undefined ||
    (!page.isLoading?.() && page.exchanges().every((shown) => shown.status() !== 'unclear'));
  await witnesses.until(isSettled, SETTLE_MS);
}

export async function read(
  { witnesses }: Context,
  { identity, providerBinding }: Command<'read'>,
): Promise<ResultOf<'read'>> {
  const { page, stream } = witnesses;
  const conversationId = witnesses.conversationId() ?? '';
  await awaitWholePage(witnesses, conversationId);
  // A person's own tab is not scrolled.
  if (providerBinding.ownerToken && !witnesses.isGenerating()) await fetchOlder(witnesses, conversationId);
  if (!witnesses.shows(identity)) refuse('target_identity_changed', 'The tab no longer shows the conversation.');
  // A page goes on showing a chat that the server has since denied having.
  const failedLoad = stream.loadTrouble(conversationId) ?? page.loadNotice?.();
  if (failedLoad?.code === 'cannot_load') throw new Refused(failedLoad);

  const exchanges = witnesses.exchanges();
  const isProven = !page.isParsing() && !failedLoad && !hasDoubtfulPrompt(exchanges);
  const transcript = {
    conversationId,
    isGenerating: witnesses.isGenerating(exchanges.at(-1)),
    complete: isProven && witnesses.startsAtFirstExchange(),
    messages: messagesOf(witnesses, exchanges),
  };
  return { kind: 'transcript', transcript };
}
