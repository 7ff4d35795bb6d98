import { conversationIdOf, isProvisionalId } from '../../../shared/place.js';
import { all, isInside, isShown, outermost } from '../page/dom/find.js';
import { wordsOf } from '../page/dom/text.js';
import { until } from '../page/dom/until.js';
import { outsideTurns, type View } from '../page/view.js';

const OPEN_DEADLINE_MS = 2000;

export interface Row {
  conversationId: string;
  title: string;
  element: HTMLElement;
}

const rowCss = ({ site, css }: View): string => [site.chatRow, css.sidebarChat].filter(Boolean).join();

/** Some rows have no link, and only their key names the chat. */
function idOf(row: Element): string | undefined {
  const key = /conversation:(.+)$/.exec(row.getAttribute('data-sidebar-chatgpt-conversation-key') ?? '')?.[1];
  if (key) return isProvisionalId(key) ? undefined : key;
  const link = row.closest('a') ?? row.querySelector('a');
  return link ? conversationIdOf(link.href) : undefined;
}

/** In the sidebar's order, hidden ones included. */
export function rowsOf(view: View | undefined): Row[] {
  if (!view) return [];
  return outermost(all(document, rowCss(view))).flatMap((element) => {
    const conversationId = idOf(element);
    const title = wordsOf(all(element, view.site.chatTitle)[0] ?? element, 'button');
    return conversationId ? [{ conversationId, title, element }] : [];
  });
}

export const rowOf = (view: View | undefined, id: string): Row | undefined =>
  rowsOf(view).find(({ conversationId }) => conversationId === id);

/** A narrow window has two lists, and hides one. */
export const shownRows = (view: View): Row[] =>
  rowsOf(view).filter(({ element }) => isShown(element) && !isInside(element, '[inert]:not(:has(main))'));

/** The row with whatever stands beside it for the same chat, such as its menu's button. */
export function wholeRow(view: View, { element }: Row): HTMLElement {
  const item = element.closest('li');
  return item && outermost(all(item, rowCss(view))).length === 1 ? item : element;
}

/** Where its label is translated and nothing else names it, it is the first button in the sidebar that expands. */
function togglesOf(view: View): HTMLElement[] {
  const live = (css: string) => outsideTurns(view, css).filter((one) => !isInside(one, '[inert]'));
  const named = live(view.site.sidebarToggle);
  return named.length > 0 ? named : live('nav button[aria-expanded]:not([aria-haspopup])').slice(0, 1);
}

const saysOpen = (toggle: Element): boolean =>
  toggle.matches('[aria-expanded="true"],[data-testid^="close"],[aria-label^="Close" i],[aria-label^="Hide" i]');

/** The site remembers whether the sidebar is open, so it is left as it was found. */
export async function withSidebar<T>(view: View, work: () => Promise<T>): Promise<T> {
  const isOpen = (): boolean => shownRows(view).length > 0 || togglesOf(view).some(saysOpen);
  const opener = isOpen() ? undefined : togglesOf(view)[0];
  if (!opener) return work();
  opener.click();
  try {
    await until(() => shownRows(view).length > 0, OPEN_DEADLINE_MS);
    return await work();
  } finally {
    const closer = togglesOf(view).find(saysOpen) ?? togglesOf(view)[0];
    closer?.click();
    await until(() => !closer || !isOpen(), OPEN_DEADLINE_MS);
  }
}

export function scrollerOf(view: View): HTMLElement | undefined {
  let part = shownRows(view).at(-1)?.element.parentElement;
  const marked = part?.closest<HTMLElement>('[data-app-action-sidebar-scroll]');
  while (part && !/auto|scroll/.test(getComputedStyle(part).overflowY)) part = part.parentElement;
  return marked ?? part ?? undefined;
}

/** As a person would, so that the page loads more. A hidden tab fires no scroll event by itself. */
export function scroll(scroller: HTMLElement, top: number): void {
  scroller.dispatchEvent(new WheelEvent('wheel', { deltaY: top - scroller.scrollTop, bubbles: true }));
  scroller.scrollTo({ top, behavior: 'instant' });
  scroller.dispatchEvent(new Event('scroll'));
}
