// The kinds of block that the page witness knows. Whatever else a reply shows is named here, never passed over.
import { all, isShown } from '../dom/find.js';
import { wordsOf } from '../dom/text.js';
import { CITATION, FILE_CITATION, LINK } from './links.js';
import { PROSE } from './simplify.js';
import { VERBATIM } from './verbatim.js';

const setOf = (names: string): Set<string> => new Set(names.split(' '));

const TAGS = setOf(
  'p div span h1 h2 h3 h4 h5 h6 ul ol li dl dt dd blockquote pre code hr br wbr a img picture source button label ' +
    'table caption colgroup col thead tbody tfoot tr th td strong b em i del s ins u mark small sub sup kbd samp var ' +
    'abbr time cite q bdi section article aside header footer figure figcaption details summary svg iframe',
);
const COMPONENTS = setOf(
  'text title list list-item table code divider checkbox link pressable popover-trigger badge favicon icon',
);
/** Their text is read, but not what their arrangement means. */
const CONTAINERS = setOf('box grid grid-item');
const WIDGET_ROLES = /^(img|figure|application|graphics-.*|tablist|tabpanel|slider|radiogroup|listbox|tree|feed)$/;
/** Anything smaller is an icon or a gap. */
const PICTURE_PX = 48;
const MAX_CONTROL_LABEL = 30;
const MAX_NAME = 60;

export const UNSEEN = 'style,script,template,[hidden],.sr-only,[role="tooltip"]';

/** Names come from the site's markup, and end up in terminals and logs. */
export function unknownBlock(name: string): string {
  const plain = name.replace(/[^\w.:/-]+/g, ' ').trim();
  return `a block of an unknown kind (${plain.slice(0, MAX_NAME)}) cannot be read`;
}

function isLarge(element: Element): boolean {
  const { width, height } = element.getBoundingClientRect();
  return width >= PICTURE_PX && height >= PICTURE_PX;
}

function isDrawing(svg: Element): boolean {
  if (svg.querySelector('text,foreignObject')) return true;
  return svg.closest('button,[data-d-component="icon"]') === null && isLarge(svg);
}

/** What the markup itself calls an element. */
function nameOf(element: Element): string | undefined {
  const role = element.getAttribute('role') ?? '';
  const widget = WIDGET_ROLES.test(role) && !element.matches('img,svg') ? role : undefined;
  return element.getAttribute('data-testid') || element.getAttribute('data-markdown-copy') || widget;
}

const dataNameOf = (element: Element): string | undefined =>
  element.getAttributeNames().find((name) => /^data-(?!state$|start$|end$)/.test(name));

/** Why an element cannot be read, wherever in a reply it stands. */
export function unreadAnywhere(element: Element): string | undefined {
  const tag = element.localName;
  const isKnown = TAGS.has(tag) || element.matches(`input[type="checkbox"],.katex *,svg *,${FILE_CITATION}`);
  if (!isKnown || element.shadowRoot) return unknownBlock(`${tag} ${nameOf(element) ?? ''}`);
  if (element.id.startsWith('textdoc-message')) return 'a canvas document cannot be read from the page';
  const widget = element.getAttribute('data-client-defined-widget');
  if (widget !== null && widget !== 'writing_block') return unknownBlock(widget || 'widget');
  const component = element.getAttribute('data-d-component');
  // A table's parts are known by their tags.
  if (component === null || COMPONENTS.has(component) || /^t(head|body|foot|[rhd])$/.test(tag)) return undefined;
  if (!CONTAINERS.has(component)) return unknownBlock(component || 'component');
  const isWrapper = element.matches('[data-d-inline]') || element.closest(`${CITATION},${LINK}`) !== null;
  return isWrapper ? undefined : `a widget (${component}) is given only as its text`;
}

/** Why an element within the answer's own text cannot be read. */
export function unreadInAnswer(element: Element): string | undefined {
  const tag = element.localName;
  const name = nameOf(element);
  if (name && !element.querySelector(`table,${VERBATIM}`)) return unknownBlock(name);
  if (tag === 'svg') return isDrawing(element) ? 'a drawing (svg) has no text form' : undefined;
  if (tag === 'button') {
    if (!wordsOf(element)) return element.closest('p') ? 'a mark in the text (button) has no text form' : undefined;
    return element.closest(`${PROSE},div:has(> table)`) ? undefined : unknownBlock('button');
  }
  // The converter skips these as copies and ornaments, which are no more than a word or a sign.
  const content = tag === 'span' ? /\p{L} +\p{L}/u : /[\p{L}\p{N}]/u;
  if (element.matches('[aria-hidden="true"]') && content.test(element.textContent ?? ''))
    return unknownBlock(`aria-hidden ${tag}`);
  const isPainted = tag === 'div' && !element.hasChildNodes() && isLarge(element);
  return isPainted ? unknownBlock(dataNameOf(element) ?? 'empty div') : undefined;
}

/** The same for a part of a turn that holds nothing known. With `allowsText`, text without a name is the page's own. */
export function unreadBesideAnswer(element: Element, allowsText: boolean): string | undefined {
  const parts = [element, ...all(element, '*')].filter((part) => !part.closest(UNSEEN) && isShown(part));
  const foreign = parts.map(unreadAnywhere).find(Boolean);
  if (foreign) return foreign;
  const name = parts.map(nameOf).find(Boolean);
  const isPicture = (part: Element): boolean =>
    part.localName === 'svg' ? isDrawing(part) : (part.localName === 'img' || !!name) && isLarge(part);
  const isControl = (part: Element): boolean => {
    const button = part.closest('button');
    return !name && button !== null && wordsOf(button).length < MAX_CONTROL_LABEL;
  };
  const isText = (part: Element): boolean =>
    [...part.childNodes].some((node) => node instanceof Text && node.data.trim()) && !isControl(part);
  const shows = parts.find(isPicture) ?? (name || !allowsText ? parts.find(isText) : undefined);
  return shows && unknownBlock(name ?? parts.map(dataNameOf).find(Boolean) ?? shows.localName);
}
