import { pickerTriggers } from '../page/controls.js';
import { all, isInside, outermost, shown } from '../page/dom/find.js';
import { textOf, wordsOf } from '../page/dom/text.js';
import { until } from '../page/dom/until.js';
import type { View } from '../page/view.js';
import { close, GESTURE_DEADLINE_MS, open, type Popup } from './gestures.js';

const SUBMENU = '[role="menuitem"][aria-haspopup]';

export function inMenu(view: View, css: string | undefined): HTMLElement[] {
  return outermost(shown(document, view.site.menu)).flatMap((menu) => all(menu, css));
}

const isOpen = (view: View): boolean =>
  [view.css.modelList, view.css.modelRow, view.css.effortRow, view.css.effortSlider, SUBMENU].some(
    (css) => inMenu(view, css).length > 0,
  );

/** Classic can have one in the header and one in the composer. The composer's comes last. */
export const triggersOf = (view: View): HTMLElement[] => pickerTriggers(view);

const picker = (view: View): Popup => ({ view, trigger: () => triggersOf(view).at(-1), isOpen: () => isOpen(view) });

export const openMenu = (view: View): Promise<boolean> => open(picker(view));
export const closeMenu = (view: View): Promise<void> => close(picker(view));

/** A row's own label, without the subtitle or version beside it. */
export function labelOf(row: Element): string {
  const label = row.querySelector('.truncate');
  return label ? wordsOf(label) : (textOf(row).trim().split('\n')[0] ?? '');
}

/** Beside a slider, every row is a model's. */
export const effortRows = (view: View): HTMLElement[] =>
  inMenu(view, view.css.effortSlider).length > 0 ? [] : inMenu(view, view.css.effortRow);

/** The items that open a further menu, such as "Older models". */
export const submenusOf = (view: View): HTMLElement[] => inMenu(view, SUBMENU);

/** The rows may lie in an inert layer until its toggle is clicked, and some or all of them in a submenu. */
export async function modelRows(view: View, mustBeLive: boolean): Promise<HTMLElement[]> {
  const rows = (): HTMLElement[] => inMenu(view, view.css.modelRow).filter((row) => !effortRows(view).includes(row));
  const isLive = (item: Element): boolean => !isInside(item, '[inert]');
  const closed = (): HTMLElement[] => submenusOf(view).filter((item) => item.ariaExpanded !== 'true');
  const toggle = inMenu(view, view.css.modelList).find(isLive);
  const needsFront = mustBeLive || rows().length === 0 || closed().length > 0;
  if (toggle && needsFront && !rows().some(isLive)) {
    toggle.click();
    await until(() => rows().some(isLive), GESTURE_DEADLINE_MS);
  }
  const submenu = closed().find(isLive);
  if (submenu) {
    const count = rows().length;
    submenu.click();
    await until(() => rows().length > count, GESTURE_DEADLINE_MS);
  }
  return rows();
}
