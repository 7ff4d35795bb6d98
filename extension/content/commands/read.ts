import type { Command, ResultOf } from '../../../shared/wire/commands.js';
import type { Transcript } from '../../../shared/wire/page-reports.js';
import { isDelivered, promptOf, replyOf } from '../conversation/exchange.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { refuse } from '../refuse.js';
import type { Context } from './context.js';

const OLDER_PAGE_WAIT_MS = 2000;
const OLDER_PAGES_MS = 40_000;

/** Scrolling makes the page fetch older turns. Only the stream keeps them: the page alone would show a gap. */
async function fetchOlder(witnesses: Witnesses, conversationId: string): Promise<void> {
  const known = () => witnesses.stream.conversation(conversationId);
  if (known()?.complete ?? true) return;
  const endAt = Date.now() + OLDER_PAGES_MS;
  for (let hasGrown = true; hasGrown && !known()?.complete && Date.now() < endAt; ) {
    const count = known()?.exchanges.length;
    // The stream has each batch before the page does, so a scroll counts only once the page has drawn it.
    const stopScrolling = witnesses.page.onChange(() => witnesses.page.scrollTo('oldest'));
    witnesses.page.scrollTo('oldest');
    hasGrown = await witnesses.until(
      () => known()?.complete || known()?.exchanges.length !== count,
      OLDER_PAGE_WAIT_MS,
    );
    stopScrolling();
  }
  witnesses.page.scrollTo('newest');
}

export async function read(
  { witnesses }: Context,
  { identity, providerBinding }: Command<'read'>,
): Promise<ResultOf<'read'>> {
  const conversationId = witnesses.conversationId() ?? '';
  // A person's own tab is not scrolled.
  if (providerBinding.ownerToken && !witnesses.isGenerating()) await fetchOlder(witnesses, conversationId);
  if (!witnesses.shows(identity)) refuse('target_identity_changed', 'The tab no longer shows the conversation.');
  const messages = witnesses
    .exchanges()
    .filter(isDelivered)
    .flatMap((exchange): Transcript['messages'] => {
      const { text, isCut } = promptOf(exchange);
      const lossy = isCut ? 'The page shows only the beginning of this prompt.' : undefined;
      const prompt = exchange.id || text ? [{ id: exchange.id, role: 'user', markdown: text, lossy } as const] : [];
      const reply = replyOf(exchange);
      return reply
        ? [...prompt, { id: reply.messageId, role: 'assistant', markdown: reply.markdown, lossy: reply.lossy }]
        : prompt;
    });
  const [isGenerating, complete] = [witnesses.isGenerating(), witnesses.startsAtFirstExchange()];
  return { kind: 'transcript', transcript: { conversationId, isGenerating, complete, messages } };
}
