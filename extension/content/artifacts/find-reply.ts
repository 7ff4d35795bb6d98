import type { Answer } from '../../../shared/wire/answer.js';
import type { Watch } from '../../../shared/wire/provider/command-parts.js';
import type { Command } from '../../../shared/wire/provider/commands.js';
import type { Watchers } from '../conversation/watchers.js';
import type { Witnesses } from '../conversation/witnesses.js';
import { until } from '../page/dom/until.js';
import { partsOf, type View } from '../page/view.js';
import { mountedIds, scrollToTurn } from './scroll-to-turn.js';

interface Uses {
  witnesses: Witnesses;
  watchers: Watchers;
}

const DRAW_MS = 6000;

export interface Reply {
  view: View;
  /** The elements that hold it: more than one if it was steered. */
  turns: Element[];
  answer?: Answer;
}

function replyOf({ witnesses, watchers }: Uses, watch: Watch): Reply | undefined {
  const view = witnesses.page.view();
  const exchange = watchers.locate(watch)?.exchange;
  if (!view || !exchange) return undefined;
  const { id, heard, shown } = exchange;
  const host = heard?.steers ?? id;
  const steers = witnesses.exchanges().filter((other) => host && other.heard?.steers === host);
  const ids = [id, host, ...steers.map((steer) => steer.id)];
  const parts = partsOf(view).filter(({ userMessageId }) => ids.includes(userMessageId));
  const turns = [...new Set(parts.flatMap(({ replyTurn }) => replyTurn ?? []))].filter((turn) =>
    turn.matches(view.css.turn),
  );
  return turns.length > 0 ? { view, turns, answer: heard?.answer ?? shown?.answer() } : undefined;
}

/** Waits until the watched prompt's reply is drawn and `look` finds something in it. */
export async function findDrawn<Found>(uses: Uses, command: Command<'fetch_artifact'>, look: (reply: Reply) => Found) {
  const { watch, providerBinding } = command;
  const { witnesses, watchers } = uses;
  const read = () => {
    const reply = replyOf(uses, watch);
    return reply && look(reply);
  };
  const isThere = () => replyOf(uses, watch);
  const isAway = (): boolean => mountedIds(witnesses).length > 0 && !isThere();
  // A person's own tab is not scrolled.
  const mayScroll = !!providerBinding.ownerToken;
  await until(() => read() || (mayScroll && isAway()), DRAW_MS);
  if (!mayScroll || !isAway()) return read();
  await scrollToTurn(witnesses, () => watchers.locate(watch)?.exchange.id, isThere);
  return until(read, DRAW_MS);
}
