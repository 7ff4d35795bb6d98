// Which message is an attempt's. An answer belongs to a message, never to "the last one".

import { couldRender, showsSameText } from '../../../shared/same-text.js';
import type { Sighting } from '../../../shared/wire/page-reports.js';
import type { Watch } from '../../../shared/wire/provider/command-parts.js';
import { type Exchange, promptOf } from './exchange.js';
import { containsMarked, startsWithMarked } from './marker.js';
import type { Witnesses } from './witnesses.js';

export interface Watched extends Watch {
  /** The messages that were here when this document pressed Send. It lasts until the next press. */
  beforePress?: Set<string | undefined>;
  /** How `userMessageId` was learnt, if it was learnt here. */
  link?: Sighting['link'];
}

export interface Located {
  exchange: Exchange;
  link: NonNullable<Sighting['link']>;
}

/** Where a person vouches for the conversation, the marker is enough, however the site has changed the text. */
function isMarked(exchange: Exchange, marker: string, { text, vouched }: Watch): boolean {
  const prompt = promptOf(exchange);
  if (vouched && prompt.text.trimStart().startsWith(marker)) return true;
  return startsWithMarked(prompt, marker, text) || containsMarked(prompt, marker, text);
}

/** The last send, if it is this attempt's and still running. It reads nothing of the page. */
export function locateRunning({ stream }: Witnesses, watch: Watched): Located | undefined {
  const { userMessageId, conversationId, marker, text, beforePress, link = 'id' } = watch;
  const heard = stream.sent().at(-1);
  if (heard?.status !== 'pending' && heard?.status !== 'streaming') return undefined;
  const exchange = { id: heard.userMessageId, heard };
  if (userMessageId !== undefined) return userMessageId === exchange.id ? { exchange, link } : undefined;
  const isNew = beforePress?.has(exchange.id) === false && !!conversationId && heard.conversationId === conversationId;
  return isNew && marker && startsWithMarked(promptOf(exchange), marker, text)
    ? { exchange, link: 'marker' }
    : undefined;
}

export function locate(witnesses: Witnesses, watch: Watched): Located | undefined {
  const { conversationId, userMessageId, marker, text, beforePress } = watch;
  const here = witnesses.conversationId();
  const shown = here && conversationId && here !== conversationId ? [] : witnesses.exchanges();
  // A stream outlives the page's moving on to another conversation.
  const sent = witnesses.stream
    .sent()
    .filter((heard) => (heard.conversationId ?? conversationId) === (conversationId ?? heard.conversationId))
    .map((heard): Exchange => ({ id: heard.userMessageId, heard }));
  const withBoth = (found: Exchange | undefined, link: Located['link']): Located | undefined => {
    if (!found) return undefined;
    const isIt = ({ id }: Exchange): boolean => id !== undefined && id === found.id;
    const exchange = shown.findLast(isIt) ?? found;
    return { exchange: { ...exchange, heard: exchange.heard ?? sent.findLast(isIt)?.heard }, link };
  };
  const all = [...sent, ...shown];

  const byId = userMessageId === undefined ? undefined : all.findLast(({ id }) => id === userMessageId);
  if (byId) return withBoth(byId, watch.link ?? 'id');
  if (marker) {
    const marked = all.filter((exchange) => isMarked(exchange, marker, watch));
    return withBoth(marked.find((one) => startsWithMarked(promptOf(one), marker, text)) ?? marked[0], 'marker');
  }
  if (userMessageId !== undefined) return undefined;
  if (!beforePress) return withBoth(afterBaseline(witnesses, shown, watch), 'text');

  const isNew = ({ id }: Exchange): boolean => !beforePress.has(id);
  // Older turns can be mounted late, so a new one must come after every known one.
  const newer = shown.slice(shown.findLastIndex((exchange) => !isNew(exchange)) + 1);
  const isAnchored = newer.length < shown.length || watch.baseline === null;
  const candidates = [...sent.filter(isNew), ...(isAnchored ? newer : [])];
  return withBoth(
    candidates.find((exchange) => couldRender(promptOf(exchange), text)),
    'press',
  );
}

/** With no marker and no witnessed press, only its place tells a prompt from an earlier one with the same words. */
function afterBaseline(witnesses: Witnesses, shown: Exchange[], { baseline, conversationId, text, vouched }: Watch) {
  if (!conversationId || witnesses.conversationId() !== conversationId) return undefined;
  const isSame = (exchange: Exchange | undefined): boolean => !!exchange && showsSameText(promptOf(exchange), text);
  const next = shown.findIndex(({ id }) => id !== undefined && id === baseline) + 1;
  if (vouched) return shown.slice(next).find(isSame);
  const followsBaseline = baseline === null ? witnesses.startsAtFirstExchange() : next > 0;
  return followsBaseline && isSame(shown[next]) ? shown[next] : undefined;
}
