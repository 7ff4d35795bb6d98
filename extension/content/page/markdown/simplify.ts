import { all } from '../dom/find.js';
import { wordsOf } from '../dom/text.js';
import type { Findings } from './findings.js';
import { verbatimOf } from './verbatim.js';

const KEPT = /^(p|div|h[1-6]|ul|ol|li|blockquote|table|tr|th|td|strong|b|em|i|del|s|br|hr)$/;
const DROPPED = 'style,script,svg,iframe,[hidden],.sr-only,[aria-hidden="true"],[data-markdown-copy="exclude"]';
const CITATION = '[data-testid="chatgpt-citation"],[data-testid="webpage-citation-pill"]';
const WIDGET = 'canvas,video,audio,[data-d-component="box"],[data-d-component="grid"]';
const PROSE = 'p,li,td,th,h1,h2,h3,h4,h5,h6,[data-d-component="text"]';
const FILE_NAME = /[^\s/]+\.[a-z\d]{1,5}$/i;
const COMPONENT_TAGS: Record<string, string> = { text: 'p', title: 'h2', list: 'ul', 'list-item': 'li' };

function tagFor(element: Element): string | undefined {
  const tag = element.localName;
  if (element.hasAttribute('data-d-default-strong')) return 'strong';
  if (tag === 'div') return COMPONENT_TAGS[element.getAttribute('data-d-component') ?? ''] ?? tag;
  if (/^(section|figure|details|summary|d[ltd])$/.test(tag)) return 'div';
  return KEPT.test(tag) ? tag : undefined;
}

function append(parent: Element, tag: string): Element {
  return parent.appendChild(parent.ownerDocument.createElement(tag));
}

/** Turndown skips elements without text, hence the filler. */
function appendVerbatim(parent: Element, markdown: string, isBlock = false): void {
  const holder = append(parent, isBlock ? 'pre' : 'var');
  holder.setAttribute('title', markdown);
  holder.append('x');
}

function copyLink(link: Element, into: Element, findings: Findings): void {
  const href = link.getAttribute('href');
  const label = wordsOf(link);
  if (href?.startsWith('sandbox:')) findings.addArtifact('file', href, href.split('/').at(-1));
  else if (!href && (link.localName === 'a' || FILE_NAME.test(label))) {
    findings.addArtifact('file', label, FILE_NAME.exec(label)?.[0]);
    findings.lacks('a link has no address in the page');
  }
  if (link.closest(CITATION) && /\+\d+$/.test(label)) findings.lacks('a citation shows only its first source');
  // An address that was written bare is shown as a link to itself.
  if (href === label) appendVerbatim(into, href);
  else if (!href) copyChildren(link, into, findings);
  else {
    const copy = append(into, 'a');
    copy.setAttribute('href', href);
    if (link.closest(CITATION)) copy.append(label);
    else copyChildren(link, copy, findings);
  }
}

function copyElement(element: Element, into: Element, findings: Findings): void {
  if (element.matches(DROPPED)) return;
  const verbatim = verbatimOf(element, findings);
  if (element.matches(WIDGET)) findings.lacks('a widget is given only as its text');

  if (verbatim) appendVerbatim(into, verbatim.markdown, verbatim.isBlock);
  else if (element.matches('a,[data-d-component="pressable"]')) copyLink(element, into, findings);
  else if (element.localName === 'button') {
    // In a sentence a button is a name or a file. Elsewhere it is the page's own control.
    if (element.closest(PROSE)) copyLink(element, into, findings);
    else for (const image of all(element, 'img')) copyElement(image, into, findings);
  } else if (element instanceof HTMLImageElement) {
    if (findings.hasArtifact(element.src) || /favicon/.test(element.src)) return;
    const copy = append(into, 'img');
    copy.setAttribute('src', element.src);
    copy.setAttribute('alt', element.alt);
  } else if (element instanceof HTMLInputElement) {
    if (element.type === 'checkbox') appendVerbatim(into, element.checked ? '[x]' : '[ ]');
  } else {
    const tag = tagFor(element);
    const copy = tag ? append(into, tag) : into;
    if (tag === 'ol') copy.setAttribute('start', element.getAttribute('start') ?? '1');
    if (tag === 'th' || tag === 'td')
      copy.setAttribute('align', element.getAttribute('align') ?? (element as HTMLElement).style.textAlign);
    copyChildren(element, copy, findings);
  }
}

function copyChildren(source: Element, into: Element, findings: Findings): void {
  for (let node = source.firstChild; node; node = node.nextSibling) {
    if (node instanceof Text) into.append(node.data);
    else if (node instanceof Element) copyElement(node, into, findings);
  }
}

/** Copies an answer as plain HTML, without the page's controls and wrappers, into a document that loads nothing. */
export function simplify(blocks: Element[], findings: Findings): Element {
  const { body } = document.implementation.createHTMLDocument('');
  for (const block of blocks) copyElement(block, append(body, 'div'), findings);
  return body;
}
