import type { Answer } from '../../../shared/wire/answer.js';
import type { Watch } from '../../../shared/wire/command-parts.js';
import type { Command } from '../../../shared/wire/commands.js';
import type { Context } from '../commands/context.js';
import { until } from '../page/dom/until.js';
import { partsOf, type View } from '../page/view.js';

const DRAW_MS = 10_000;
const SCROLL_STEP_MS = 3000;
const SCROLL_MS = 45_000;

export interface Reply {
  view: View;
  /** The elements that hold it: more than one if it was steered. */
  turns: Element[];
  answer?: Answer;
}

function replyOf({ witnesses, watchers }: Context, watch: Watch): Reply | undefined {
  const view = witnesses.page.view();
  const exchange = watchers.locate(watch)?.exchange;
  if (!view || !exchange) return undefined;
  const { id, heard, shown } = exchange;
  const host = heard?.steers ?? id;
  const steers = witnesses.exchanges().filter((other) => host && other.heard?.steers === host);
  const ids = [id, host, ...steers.map((steer) => steer.id)];
  const parts = partsOf(view).filter(({ userMessageId }) => ids.includes(userMessageId));
  const turns = [...new Set(parts.flatMap(({ replyTurn }) => replyTurn ?? []))];
  return turns.length > 0 ? { view, turns, answer: heard?.answer ?? shown?.answer() } : undefined;
}

/** A long conversation mounts only the turns near the viewport, so an older one is scrolled to, a step at a time. */
async function scrollBack(context: Context, watch: Watch): Promise<void> {
  const { page } = context.witnesses;
  const first = () => {
    const view = page.view();
    return view && partsOf(view).find(({ promptTurn }) => promptTurn?.textContent);
  };
  for (const deadline = Date.now() + SCROLL_MS; Date.now() < deadline && !replyOf(context, watch); ) {
    const before = first();
    if (!before) return;
    const scroller = before.promptTurn?.closest(page.view()?.css.scroller ?? 'html');
    // Shell snaps back unless a wheel event comes first, and a hidden tab fires no scroll event by itself.
    scroller?.dispatchEvent(new WheelEvent('wheel', { deltaY: -innerHeight, bubbles: true }));
    before.promptTurn?.scrollIntoView({ block: 'end', behavior: 'instant' });
    scroller?.dispatchEvent(new Event('scroll'));
    const hasMoved = () => first()?.userMessageId !== before.userMessageId;
    if (await until(hasMoved, SCROLL_STEP_MS)) continue;
    page.scrollTo('oldest');
    if (!(await until(hasMoved, SCROLL_STEP_MS))) return;
  }
}

/** Waits until the watched prompt's reply is drawn and `look` finds something in it. */
export async function findDrawn<Found>(
  context: Context,
  command: Command<'fetch_artifact'>,
  look: (reply: Reply) => Found,
) {
  const { watch, providerBinding } = command;
  const { witnesses, watchers } = context;
  const read = () => {
    const reply = replyOf(context, watch);
    return reply && look(reply);
  };
  const isOlder = (): boolean => {
    const last = witnesses.exchanges().at(-1);
    return !!last?.shown && last.id !== watchers.locate(watch)?.exchange.id && !replyOf(context, watch);
  };
  await until(() => read() || isOlder(), DRAW_MS);
  // A person's own tab is not scrolled.
  if (!isOlder() || !providerBinding.ownerToken) return read();
  await scrollBack(context, watch);
  return until(read, DRAW_MS);
}
