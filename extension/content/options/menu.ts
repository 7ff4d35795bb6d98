import { all, isInside, outermost, shown } from '../page/dom/find.js';
import { textOf, wordsOf } from '../page/dom/text.js';
import { nextTask, until } from '../page/dom/until.js';
import { controls, outsideTurns, type View } from '../page/view.js';

/** How long the page gets to react to one gesture. */
export const GESTURE_DEADLINE_MS = 1000;

export function inMenu(view: View, css: string | undefined): HTMLElement[] {
  return outermost(shown(document, view.site.menu)).flatMap((menu) => all(menu, css));
}

const isOpen = (view: View): boolean =>
  [view.css.modelList, view.css.modelRow, view.css.effortRow, view.css.effortSlider].some(
    (css) => inMenu(view, css).length > 0,
  );

/** Classic can have one in the header and one in the composer. The composer's comes last. */
export const triggersOf = (view: View): HTMLElement[] => outsideTurns(view, view.css.picker);

export function pressKey(target: Element, key: string): void {
  for (const type of ['keydown', 'keyup'])
    target.dispatchEvent(new KeyboardEvent(type, { key, code: key, bubbles: true, cancelable: true }));
}

/** Some triggers act on `pointerdown` and some on `click`. Both at once could open the menu and close it again. */
async function toggle(view: View, isDone: () => boolean): Promise<boolean> {
  const trigger = triggersOf(view).at(-1);
  if (!trigger) return false;
  const wasExpanded = trigger.getAttribute('aria-expanded');
  for (const type of ['pointerdown', 'pointerup'])
    trigger.dispatchEvent(new PointerEvent(type, { bubbles: true, cancelable: true, pointerType: 'mouse' }));
  await nextTask();
  await nextTask();
  if (!isDone() && trigger.getAttribute('aria-expanded') === wasExpanded) trigger.click();
  return !!(await until(isDone, GESTURE_DEADLINE_MS));
}

export async function openMenu(view: View): Promise<boolean> {
  return isOpen(view) || toggle(view, () => isOpen(view));
}

export async function closeMenu(view: View): Promise<void> {
  const isClosed = (): boolean => !isOpen(view);
  // Escape also stops an answer that is being written.
  const menu = controls(view, 'stop').length === 0 && shown(document, view.site.menu).at(-1);
  if (menu && !isClosed()) {
    pressKey(menu, 'Escape');
    await until(isClosed, GESTURE_DEADLINE_MS);
  }
  if (!isClosed()) await toggle(view, isClosed);
  await nextTask();
}

/** A row's own label, without the subtitle or version beside it. */
export function labelOf(row: Element): string {
  const label = row.querySelector('.truncate');
  return label ? wordsOf(label) : (textOf(row).trim().split('\n')[0] ?? '');
}

/** Shell keeps the rows in an inert layer until they are asked for; Classic mounts them in a submenu. */
export async function modelRows(view: View, mustBeLive: boolean): Promise<HTMLElement[]> {
  const rows = (): HTMLElement[] => inMenu(view, view.css.modelRow);
  const areReady = (): boolean => rows().some((row) => !mustBeLive || !isInside(row, '[inert]'));
  const opener = inMenu(view, view.css.modelList).find((item) => !isInside(item, '[inert]'));
  if (opener && !areReady()) {
    opener.click();
    await until(areReady, GESTURE_DEADLINE_MS);
  }
  return rows();
}
