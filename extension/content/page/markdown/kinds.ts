// What a reply can show that has no form as text. Any other element is a wrapper, whose text is given.

import { all, isShown } from '../dom/find.js';
import { wordsOf } from '../dom/text.js';
import { isAnswersControl } from './simplify.js';

const NO_TEXT_FORM =
  'canvas,video,audio,object,embed,select,textarea,meter,progress,input:not([type="checkbox"],[type="hidden"]),' +
  '[role="slider"],[role="tablist"],[role="radiogroup"],[role="listbox"],[role="application"],[role^="graphics-"],' +
  '[role="img"]:not(img,svg,:has(img,svg))';
const NAMING = ['data-client-defined-widget', 'data-testid', 'data-d-component'];
/** Anything smaller is an icon or a gap. */
const PICTURE_PX = 48;
const MAX_CONTROL_LABEL = 30;
const MAX_NAME = 60;

export const UNSEEN = 'style,script,template,[hidden],.sr-only,[role="tooltip"]';

const ownNameOf = (element: Element): string | undefined =>
  NAMING.map((name) => element.getAttribute(name)).find(Boolean) ??
  (element.localName.includes('-') ? element.localName : undefined);

/** By the site's name for it, or for the widget around it. Names end up in terminals and logs, so they are made plain. */
export function cannotRead(element: Element, what = element.localName): string {
  const widget =
    element.closest('[data-client-defined-widget],[data-testid$="widget"]') ?? element.closest('[data-d-component]');
  const names = new Set([widget && ownNameOf(widget), ownNameOf(element), what].filter(Boolean));
  const plain = [...names].join(' ').replace(/[^\w.:/-]+/g, ' ');
  return `a part of the answer (${plain.trim().slice(0, MAX_NAME)}) cannot be read`;
}

function isLarge(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width >= PICTURE_PX && height >= PICTURE_PX;
}

function isDrawing(svg: Element): boolean {
  if (svg.querySelector('text,foreignObject')) return true;
  return svg.closest('button,[data-d-component="icon"]') === null && isLarge(svg);
}

/** Why an element cannot be read, wherever in a reply it stands. */
export function unreadAnywhere(element: Element): string | undefined {
  if (element.id.startsWith('textdoc-message')) return 'a canvas document cannot be read from the page';
  const isEmptyWidget =
    element.matches('[data-client-defined-widget]:not(:has(img,svg))') && !element.textContent?.trim();
  return isEmptyWidget || element.shadowRoot || element.matches(NO_TEXT_FORM) ? cannotRead(element) : undefined;
}

/** Why an element within the answer's own text cannot be read. */
export function unreadInAnswer(element: Element): string | undefined {
  const tag = element.localName;
  if (tag === 'svg')
    return isDrawing(element) ? cannotRead(element, `${element.ariaLabel ?? 'drawing'} svg`) : undefined;
  if (tag === 'button') {
    if (!wordsOf(element)) return element.closest('p') ? cannotRead(element) : undefined;
    return isAnswersControl(element) ? cannotRead(element) : undefined;
  }
  const isPainted = !element.hasChildNodes() && !/^(img|iframe|t[dh]|[bh]r|col)$/.test(tag) && isLarge(element);
  return isPainted ? cannotRead(element) : undefined;
}

/** The same for a part of a turn that lies outside its messages. With `allowsText`, text without a name is the page's own. */
export function unreadBesideAnswer(element: Element, allowsText: boolean): string | undefined {
  const parts = [element, ...all(element, '*')].filter((part) => !part.closest(UNSEEN) && isShown(part));
  const foreign = parts.map(unreadAnywhere).find(Boolean);
  if (foreign) return foreign;
  const name = parts.map(ownNameOf).find(Boolean);
  const isPicture = (part: Element): boolean =>
    part.localName === 'svg' ? isDrawing(part) : (part.localName === 'img' || !!name) && isLarge(part);
  const isControl = (part: Element): boolean => {
    const button = part.closest('button');
    return !name && button !== null && wordsOf(button).length < MAX_CONTROL_LABEL;
  };
  const isText = (part: Element): boolean =>
    [...part.childNodes].some((node) => node instanceof Text && node.data.trim()) && !isControl(part);
  const shows = parts.find(isPicture) ?? (name || !allowsText ? parts.find(isText) : undefined);
  return shows && cannotRead(shows, name);
}
