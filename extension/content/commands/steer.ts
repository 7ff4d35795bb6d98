import type { Watch } from '../../../shared/wire/provider/command-parts.js';
import { type Exchange, hasEndedOnWire, isDelivered } from '../conversation/exchange.js';
import { refuse } from '../refuse.js';
import type { Context } from './context.js';

/** The conversation's last message, if it is the watched one or was added to the watched turn. */
export function lastOfTurn({ witnesses, watchers }: Context, watch: Watch): Exchange | undefined {
  const ours = watchers.locate(watch)?.exchange;
  const exchanges = witnesses.exchanges();
  const index = ours ? exchanges.findLastIndex(({ id }) => id === ours.id) : -1;
  const turn = index < 0 ? [] : exchanges.slice(index);
  const isAddedTo = (earlier: Exchange, next: Exchange | undefined): boolean =>
    !next || (next.heard ? !!next.heard.steers : witnesses.steers.note(earlier, next) === 'certain');
  return turn.every((exchange, place) => isAddedTo(exchange, turn[place + 1])) ? turn.at(-1) : undefined;
}

/** Sent at any other time, the message would start a turn of its own. */
export function checkSteerable(context: Context, watch: Watch): void {
  const { witnesses } = context;
  const last = lastOfTurn(context, watch) ?? refuse('turn_ended', 'The conversation no longer ends with that turn.');
  if (last.heard?.pendingWork)
    refuse('steer_unsupported', 'The turn waits for long work, and takes no message meanwhile.');
  if (!witnesses.isGenerating(last) || hasEndedOnWire(last)) {
    if (hasEndedOnWire(last) || last.shown?.status() !== 'unclear') refuse('turn_ended', 'The turn has ended.');
    refuse('steer_unsupported', 'The page does not show that the turn is still running.');
  }
  if (!isDelivered(last)) refuse('provider_busy', 'ChatGPT has not yet taken the message before this one.');
}
