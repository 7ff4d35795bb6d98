import { all, isInside, isShown, outermost, shown } from './dom/find.js';
import { rememberLook } from './dom/remember.js';
import type { ExchangeParts, Layout, LayoutSelectors } from './layouts/layout.js';
import type { Selectors } from './selectors.js';

/** The layout on show, with its selectors. It holds no elements, so it stays true while the page redraws. */
export interface View {
  layout: Layout;
  css: LayoutSelectors;
  site: Selectors['site'];
  /** The names of the selectors that the person has overridden. Such a one is its control's only sign. */
  overridden: Set<string>;
}

export function viewOf({ layouts, site }: Selectors): View | undefined {
  return rememberLook(layouts, 'view', () => {
    const found = layouts.find(({ css }) =>
      [css.sign, css.turn, css.form].some((part) => all(document, part).some(isShown)),
    );
    return found && { ...found, site };
  });
}

/** Messages can hold editors, forms, links and alerts of their own. */
export function outsideTurns(view: View | undefined, css: string | undefined): HTMLElement[] {
  return shown(document, css).filter((element) => !isInside(element, view?.css.turn));
}

export function turnsOf({ css }: View): HTMLElement[] {
  return outermost(shown(document, css.placeholder ? `${css.turn},${css.placeholder}` : css.turn));
}

export function partsOf(view: View): readonly ExchangeParts[] {
  return rememberLook(view.css, 'parts', () => view.layout.pair(turnsOf(view), view.css));
}
