import type { Witnesses } from '../conversation/witnesses.js';
import { shown } from '../page/dom/find.js';
import { until } from '../page/dom/until.js';
import { partsOf } from '../page/view.js';

const SCROLL_MS = 45_000;
const STEP_MS = 700;
/** Steps in a row that changed nothing. Older turns can take this long to load. */
const MAX_IDLE_STEPS = 6;

/** The ids of the prompts that are drawn, which leaves out Classic's placeholders. */
export function mountedIds({ page }: Witnesses): string[] {
  const view = page.view();
  const drawn = view ? partsOf(view).filter(({ promptTurn }) => promptTurn?.matches(view.css.turn)) : [];
  return drawn.flatMap(({ userMessageId }) => userMessageId ?? []);
}

/**
 * A long conversation mounts only the turns near the viewport. Where the stream knows the turns' order, this halves its
 * way to the one with this id. Otherwise it goes back a screen at a time.
 */
export async function scrollToTurn(witnesses: Witnesses, idOf: () => string | undefined, isThere: () => unknown) {
  const state = (): string => `${mountedIds(witnesses)[0]} ${witnesses.exchanges().length}`;
  let [share, direction, idleSteps] = [0.5, -1, 0];
  for (const endAt = Date.now() + SCROLL_MS; Date.now() < endAt && idleSteps < MAX_IDLE_STEPS && !isThere(); ) {
    const scroller = shown(document, witnesses.page.view()?.css.scroller)[0] ?? document.scrollingElement;
    if (!scroller) return;
    const order = witnesses.stream.conversation(witnesses.conversationId() ?? '')?.exchanges;
    const placeOf = (id?: string): number => order?.findIndex(({ userMessageId }) => userMessageId === id) ?? -1;
    const place = placeOf(idOf());
    const wanted = place >= 0 && place >= placeOf(mountedIds(witnesses)[0]) ? 1 : -1;
    if (wanted !== direction) share /= 2;
    direction = wanted;
    const top = direction * (order ? scroller.scrollHeight * (place < 0 ? 1 : share) : scroller.clientHeight);
    const [before, offset] = [state(), scroller.scrollTop];
    // Shell snaps back unless a wheel event comes first, and a hidden tab fires no scroll event by itself.
    scroller.dispatchEvent(new WheelEvent('wheel', { deltaY: top, bubbles: true }));
    scroller.scrollBy({ top, behavior: 'instant' });
    scroller.dispatchEvent(new Event('scroll'));
    const hasChanged = await until(() => isThere() || state() !== before, STEP_MS);
    idleSteps = hasChanged || scroller.scrollTop !== offset ? 0 : idleSteps + 1;
  }
}
