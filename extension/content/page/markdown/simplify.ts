import { all } from '../dom/find.js';
import { wordsOf } from '../dom/text.js';
import { isStoredFile, refOf } from './addresses.js';
import type { Findings } from './findings.js';
import { CITATION, FILE_CARD, FILE_CITATION, LINK, readCitation, readFileCard, readLink } from './links.js';
import { headerLine, verbatimOf, WRITING_BLOCK } from './verbatim.js';

export const PROSE = 'p,li,td,th,h1,h2,h3,h4,h5,h6,[data-d-component="text"]';
const KEPT = /^(p|div|h[1-6]|ul|ol|li|blockquote|table|tr|th|td|strong|b|em|i|del|s|br|hr|su[bp])$/;
/** A list item's bullet or number. A list itself has the same attribute. */
export const MARKER = '[data-d-marker]:not(ul,ol,[data-d-component="list"])';
const DROPPED =
  'style,script,svg,iframe,[hidden],.sr-only,[aria-hidden="true"],[data-markdown-copy="exclude"],' +
  `${MARKER},[data-d-component="favicon"],[role="tooltip"],template,textarea,select`;
const COMPONENT_TAGS: Record<string, string> = { text: 'p', title: 'h2', list: 'ul', 'list-item': 'li', divider: 'hr' };
/** A component's text carries its styles as attributes, several at once. */
const STYLES = [
  ['strong', '[data-d-default-strong]'],
  ['em', '[data-d-font-style="italic"]'],
] as const;
const NUMBERED = ':is([data-d-marker*="number"],[data-d-marker*="decimal"])';

/** In a sentence a button is a name or a file, and by a table or a draft it is the page's own. Any other is the answer's. */
export const isAnswersControl = (button: Element): boolean =>
  !button.closest(`${PROSE},div:has(> table),${WRITING_BLOCK}`);

function tagFor(element: Element, into: Element): string | undefined {
  const component = element.getAttribute('data-d-component') ?? '';
  const tag = element.localName;
  if (component === 'list' && (element.matches(NUMBERED) || element.querySelector(`:scope > * > ${MARKER}${NUMBERED}`)))
    return 'ol';
  if (element.hasAttribute('data-d-inline')) return undefined;
  if (tag === 'div') return Object.hasOwn(COMPONENT_TAGS, component) ? COMPONENT_TAGS[component] : tag;
  if (/^(section|article|aside|header|footer|figure|figcaption|details|summary|d[ltd])$/.test(tag)) return 'div';
  if (KEPT.test(tag)) return tag;
  // Any other is a wrapper. Outside a sentence, one that is drawn as a block parts its words from its neighbours'.
  const isBlock = !into.closest('p,td,th,h1,h2,h3,h4,h5,h6,a') && !/^t(head|body|foot)$|^col/.test(tag);
  return isBlock && /^(block|flex|grid|table-caption)/.test(getComputedStyle(element).display) ? 'div' : undefined;
}

function append(parent: Element, tag: string): Element {
  return parent.appendChild(parent.ownerDocument.createElement(tag));
}

function appendLink(parent: Element, href: string | undefined): Element {
  if (!href) return parent;
  const link = append(parent, 'a');
  link.setAttribute('href', href);
  return link;
}

/** Turndown skips elements without text, hence the filler. */
function appendVerbatim(parent: Element, markdown: string, isBlock = false): void {
  const holder = append(parent, isBlock ? 'pre' : 'var');
  holder.setAttribute('title', markdown);
  holder.append('x');
}

function copyLink(link: Element, into: Element, findings: Findings): void {
  const href = readLink(link, findings);
  // An address that was written bare is shown as a link to itself.
  if (href && link.getAttribute('href') === wordsOf(link)) appendVerbatim(into, href);
  else copyChildren(link, appendLink(into, href), findings);
}

function copyImage({ src, alt }: HTMLImageElement, into: Element, findings: Findings): void {
  if (isStoredFile(src) || src.startsWith('blob:')) findings.addArtifact('image', refOf(src), alt);
  if (findings.hasArtifact(refOf(src)) || /favicon/.test(src)) return;
  if (src.startsWith('data:')) return void findings.lacks('a picture (img) has no address');
  const copy = append(into, 'img');
  copy.setAttribute('src', src);
  copy.setAttribute('alt', alt);
}

function copyMarkup(element: Element, into: Element, findings: Findings): void {
  const tag = tagFor(element, into);
  const isRepeated = /^(strong|em|del)$/.test(tag ?? '') && into.closest(tag ?? '');
  let copy = tag && !isRepeated ? append(into, tag) : into;
  if (tag === 'ol') copy.setAttribute('start', element.getAttribute('start') ?? '1');
  if (tag === 'th' || tag === 'td')
    copy.setAttribute('align', element.getAttribute('align') ?? (element as HTMLElement).style.textAlign);
  for (const [style, sign] of STYLES) if (element.matches(sign) && !copy.closest(style)) copy = append(copy, style);
  copyChildren(element, copy, findings);
}

function copyElement(element: Element, into: Element, findings: Findings): void {
  // Most of a long answer is spans around single words.
  const isBare = element.localName === 'span' && !element.hasAttributes();
  if (!isBare && element.matches(DROPPED)) return;
  const verbatim = isBare ? undefined : verbatimOf(element, findings);

  if (isBare) copyChildren(element, into, findings);
  else if (verbatim) appendVerbatim(into, verbatim.markdown, verbatim.isBlock);
  else if (element.matches(FILE_CITATION)) into.append(wordsOf(element));
  else if (element.matches(CITATION)) {
    const { label, href } = readCitation(element, findings);
    appendLink(into, href).append(label);
  } else if (element.matches(FILE_CARD)) append(into, 'p').append(readFileCard(element, findings));
  else if (element.matches('input[type="checkbox"],[role="checkbox"]')) {
    appendVerbatim(into, element.matches(':checked,[aria-checked="true"]') ? '[x]' : '[ ]');
    into.append(' ');
  } else if (element.matches(LINK)) copyLink(element, into, findings);
  else if (element.localName === 'button') {
    if (element.closest(PROSE)) copyLink(element, into, findings);
    else if (isAnswersControl(element)) copyChildren(element, append(into, 'div'), findings);
    else for (const image of all(element, 'img')) copyElement(image, into, findings);
  } else if (element.matches(`:is(${WRITING_BLOCK}) header`)) append(into, 'p').append(headerLine(element));
  else if (element instanceof HTMLImageElement) copyImage(element, into, findings);
  else copyMarkup(element, into, findings);
}

function copyChildren(source: Element, into: Element, findings: Findings): void {
  // The children of a tile are set apart by its layout, with no space between them.
  const hasCells =
    source.childElementCount > 1 &&
    !source.matches(PROSE) &&
    (source.matches('div[data-d-component]') || /flex|grid/.test(getComputedStyle(source).display));
  for (let node = source.firstChild; node; node = node.nextSibling) {
    if (node instanceof Text) into.append(node.data);
    else if (node instanceof Element) {
      copyElement(node, into, findings);
      if (hasCells && node.nextSibling instanceof Element) into.append(' ');
    }
  }
}

/** Copies an answer as plain HTML, without the page's controls and wrappers, into a document that loads nothing. */
export function simplify(blocks: Element[], findings: Findings): Element {
  const { body } = document.implementation.createHTMLDocument('');
  for (const block of blocks) copyElement(block, append(body, 'div'), findings);
  return body;
}
