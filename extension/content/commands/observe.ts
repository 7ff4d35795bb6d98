import type { Observation } from '../../../shared/wire/page-reports.js';
import type { Command, ResultOf } from '../../../shared/wire/provider/commands.js';
import type { Exchange } from '../conversation/exchange.js';
import { isDelivered, promptOf, replyOf } from '../conversation/exchange.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { refuse } from '../refuse.js';
import type { Context } from './context.js';

type Extras = Pick<Command<'observe'>, 'includeUserHistory' | 'includePageText'>;

const textOf = (exchange: Exchange | undefined): string => (exchange ? promptOf(exchange).text : '');

function observationOf(witnesses: Witnesses, { includeUserHistory, includePageText }: Extras = {}): Observation {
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

export function observe({ witnesses }: Context, command: Command<'observe'>): ResultOf<'observe'> {
  if (!witnesses.shows(command.identity)) refuse('target_identity_changed', 'The tab no longer shows the target.');
  return { kind: 'observation', observation: observationOf(witnesses, command) };
}

export function findMarker({ witnesses }: Context, { marker }: Command<'find_marker'>): ResultOf<'find_marker'> {
  const isShown = witnesses.exchanges().some((exchange) => textOf(exchange).includes(marker) && isDelivered(exchange));
  return { kind: 'marker_matches', observation: isShown ? observationOf(witnesses) : undefined };
}
