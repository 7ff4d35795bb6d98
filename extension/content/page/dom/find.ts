import { rememberLook, rememberMarkup } from './remember.js';

/** Copies of the page's parts change unobserved. */
const isOnPage = (root: ParentNode): boolean => root.getRootNode() === document;

/** A layout leaves out the selectors of parts that it lacks, so `css` may be absent. */
export function all(root: ParentNode | undefined, css: string | undefined): HTMLElement[] {
  if (!root || !css) return [];
  const find = (): HTMLElement[] => [...root.querySelectorAll<HTMLElement>(css)];
  return isOnPage(root) ? rememberMarkup(root, css, find).slice() : find();
}

/** Like `all`, but `root` itself may match. */
export function allFrom(root: Element | undefined, css: string | undefined): Element[] {
  return root && css && root.matches(css) ? [root, ...all(root, css)] : all(root, css);
}

export function isInside(element: Element, css: string | undefined): boolean {
  return !!css && element.closest(css) !== null;
}

/** Earlier pages stay mounted but hidden. `inert` says nothing here: any open dialog puts it on the live page. */
export function isShown(element: Element): boolean {
  if (isInside(element, '[data-app-shell-active-page="false"]')) return false;
  if (element.checkVisibility()) return true;
  const parent = element.parentElement;
  return !!parent && getComputedStyle(element).display === 'contents' && isShown(parent);
}

export function shown(root: ParentNode | undefined, css: string | undefined): HTMLElement[] {
  const find = (): HTMLElement[] => all(root, css).filter(isShown);
  return root && css && isOnPage(root) ? rememberLook(root, css, find).slice() : find();
}

/** Two matches mean that the page is not understood. */
export function only<T>(matches: T[]): T | undefined {
  return matches.length === 1 ? matches[0] : undefined;
}

/** Drops the elements that lie inside another one. They must be in document order. */
export function outermost<T extends Element>(elements: T[]): T[] {
  const kept: T[] = [];
  for (const element of elements) if (!kept.at(-1)?.contains(element)) kept.push(element);
  return kept;
}

export function isEnabled(control: Element): boolean {
  return !control.matches(':disabled,[aria-disabled="true"],[data-disabled]:not([data-disabled="false"])');
}

export function isChosen(control: Element): boolean {
  return control.matches('[aria-checked="true"],[aria-pressed="true"]');
}
