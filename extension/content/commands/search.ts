// Whether this conversation holds a message. A second press rests on the answer, so any doubt is `cannot_tell`.
import type { Presence } from '../../../shared/wire/page-reports.js';
import type { Watch } from '../../../shared/wire/provider/command-parts.js';
import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import { isDelivered, promptOf } from '../conversation/exchange.js';
import { awaitWholePage, fetchOlder } from '../conversation/history.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { refuse } from '../refuse.js';
import type { Context } from './context.js';

/** Why not seeing the message here is no proof. A null baseline means that it would be the chat's first. */
function doubtOf(witnesses: Witnesses, conversationId: string, { marker, baseline }: Watch): string | undefined {
  const { page, stream } = witnesses;
  const exchanges = witnesses.exchanges();
  if (marker && exchanges.some((exchange) => promptOf(exchange).text.includes(marker)))
    return 'A message in ChatGPT carries its marker, though with other text.';
  const [first] = exchanges;
  const isLoading = page.isParsing() || (!stream.conversation(conversationId) && page.isLoading?.());
  if (!first || isLoading || stream.loadTrouble(conversationId)) return 'A conversation did not load whole.';
  if (baseline !== null) {
    const last = exchanges.at(-1);
    const isAtBaseline = baseline !== undefined && last?.id === baseline && isDelivered(last);
    return isAtBaseline ? undefined : 'The conversation has moved on since it was sent.';
  }
  const isFirstRead = witnesses.startsAtFirstExchange() && (first.heard || promptOf(first).text);
  return isFirstRead ? undefined : 'The first message of a chat since the press could not be read.';
}

export async function search(
  { witnesses, watchers }: Context,
  { identity, watch }: Command<'search'>,
): Promise<ResultOf<'search'>> {
  const conversationId = witnesses.conversationId() ?? '';
  await awaitWholePage(witnesses, conversationId);
  if (watch.baseline === null) await fetchOlder(witnesses, conversationId);
  if (!witnesses.shows(identity)) refuse('target_identity_changed', 'The tab no longer shows the conversation.');
  const sighting = watchers.watch(watch, false);
  if (sighting.status !== 'unseen') return { kind: 'searched', sighting, presence: { outcome: 'found' } };
  const why = doubtOf(witnesses, conversationId, watch);
  const presence: Presence = why ? { outcome: 'cannot_tell', why } : { outcome: 'absent' };
  return { kind: 'searched', sighting, presence };
}
