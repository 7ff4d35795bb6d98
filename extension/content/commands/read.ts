import type { Observation, Transcript } from '../../../shared/wire/page-reports.js';
import { type Exchange, isDelivered, promptOf, replyOf } from '../conversation/exchange.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { refuse } from '../refuse.js';
import type { CommandOf } from './context.js';

const OLDER_PAGE_WAIT_MS = 2000;
const OLDER_PAGES_MS = 40_000;

type Extras = Pick<CommandOf<'observe'>, 'includeUserHistory' | 'includePageText'>;

const textOf = (exchange: Exchange | undefined): string => (exchange ? promptOf(exchange).text : '');

export function observe(witnesses: Witnesses, { includeUserHistory, includePageText }: Extras = {}): Observation {
  const { page } = witnesses;
  const exchanges = witnesses.exchanges();
  const latest = exchanges.findLast(isDelivered);
  const confirmed = includeUserHistory ? exchanges.filter(isDelivered) : undefined;
  const latestReply = latest && replyOf(latest);
  const previous = latestReply ? undefined : exchanges.findLast((one) => one !== latest && isDelivered(one));
  const composer = page.composer();
  return {
    url: page.url(),
    title: page.title(),
    latestUserText: textOf(latest),
    latestAssistantResponse: (latestReply ?? (previous && replyOf(previous)))?.markdown ?? '',
    latestTurnRole: latest && (latestReply ? 'assistant' : 'user'),
    providerActivityText: page.activityText(),
    providerFailureText: page.failureText(),
    isGenerating: witnesses.isGenerating(exchanges.at(-1)),
    userMessages: confirmed?.map(textOf).filter(Boolean),
    assistantMessages: confirmed?.flatMap((exchange) => replyOf(exchange)?.markdown ?? []),
    composerText: composer?.text(),
    composerSelectorVersion: composer && 'visible-single-v2',
    pageText: includePageText ? page.pageText() : undefined,
  };
}

export function showsMarker(witnesses: Witnesses, marker: string): boolean {
  return witnesses.exchanges().some((exchange) => textOf(exchange).includes(marker) && isDelivered(exchange));
}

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
  witnesses: Witnesses,
  { identity, providerBinding }: CommandOf<'read'>,
): Promise<Transcript> {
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
  return {
    conversationId,
    isGenerating: witnesses.isGenerating(),
    complete: witnesses.startsAtFirstExchange(),
    messages,
  };
}
