import { all, isInside, outermost, shown } from '../page/dom/find.js';
import { textOf, wordsOf } from '../page/dom/text.js';
import { until } from '../page/dom/until.js';
import { outsideTurns, type View } from '../page/view.js';
import { close, GESTURE_DEADLINE_MS, open, type Popup } from './gestures.js';

export function inMenu(view: View, css: string | undefined): HTMLElement[] {
  return outermost(shown(document, view.site.menu)).flatMap((menu) => all(menu, css));
}

const isOpen = (view: View): boolean =>
  [view.css.modelList, view.css.modelRow, view.css.effortRow, view.css.effortSlider].some(
    (css) => inMenu(view, css).length > 0,
  );

/** Classic can have one in the header and one in the composer. The composer's comes last. */
export const triggersOf = (view: View): HTMLElement[] => outsideTurns(view, view.css.picker);

const picker = (view: View): Popup => ({ view, trigger: () => triggersOf(view).at(-1), isOpen: () => isOpen(view) });

export const openMenu = (view: View): Promise<boolean> => open(picker(view));
export const closeMenu = (view: View): Promise<void> => close(picker(view));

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
