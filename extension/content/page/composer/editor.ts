import { isSameDraft } from '../../../../shared/same-text.js';
import { textOf } from '../dom/text.js';
import type { View } from '../view.js';

/** No prompt has this character, so it can stand for a pill. */
const PILL = '\0';
/** The page puts a space after a pill, and may put a mark for the caret beside it. */
const PILL_WITH_SPACING = /[\ufeff\u200b]?\0[\ufeff\u200b]?[ \u00a0]?/g;

function withoutPills(content: Node, pillCss: string): string {
  const holder = document.createElement('div');
  holder.append(content);
  for (const pill of holder.querySelectorAll(pillCss)) pill.replaceWith(PILL);
  return textOf(holder).replace(PILL_WITH_SPACING, '');
}

/** A tool's pill is no part of the text. */
export function readEditor(editor: Element, pillCss: string): string {
  const text = editor.querySelector(pillCss) ? withoutPills(editor.cloneNode(true), pillCss) : textOf(editor);
  return text.trim() ? text : '';
}

/** The text before a pill, and the text after it. */
export function textBeside(editor: Element, pill: Element, pillCss: string): string[] {
  return (['setEndBefore', 'setStartAfter'] as const).map((cut) => {
    const range = document.createRange();
    range.selectNodeContents(editor);
    range[cut](pill);
    return withoutPills(range.cloneContents(), pillCss);
  });
}

/** A pill is put where the caret is. At the end it would be joined to the prompt's last word, address or fence. */
export function putCaretAtStart(editor: HTMLElement): void {
  editor.focus({ preventScroll: true });
  // The editor undoes the first move to its start that follows a focus, taking it for the browser's own.
  for (let move = 0; move < 2; move++) {
    getSelection()?.collapse(editor.firstElementChild ?? editor, 0);
    document.dispatchEvent(new Event('selectionchange'));
  }
}

/** With a literal mark the text is one paragraph, as the editor itself stores a paste. Otherwise it is one a line. */
function paragraphsFor(text: string, literalAttribute: string | undefined): DocumentFragment {
  const paragraphs = document.createDocumentFragment();
  const add = (parent: Node, tag: string): Element => parent.appendChild(document.createElement(tag));
  if (!literalAttribute || !text) {
    for (const line of text.split('\n')) add(paragraphs, 'p').append(line || document.createElement('br'));
    return paragraphs;
  }
  const span = add(add(paragraphs, 'p'), 'span');
  span.setAttribute(literalAttribute, '');
  text.split('\n').forEach((line, index) => {
    if (index > 0) add(span, 'br');
    if (line) span.append(line);
  });
  // ProseMirror takes a last `<br>` for its own filler.
  if (text.endsWith('\n')) add(span, 'br');
  return paragraphs;
}

export type Insertion = (editor: HTMLElement, text: string, literalAttribute: string | undefined) => void;

/** The editor observes its own DOM. This needs no focus, is never made an attachment, and takes linear time. */
export const replaceContent: Insertion = (editor, text, literalAttribute) =>
  editor.replaceChildren(paragraphsFor(text, literalAttribute));

/** Inserts at the caret, so the editor must be empty. */
export const paste: Insertion = (editor, text, literalAttribute) => {
  const holder = document.createElement('div');
  holder.append(paragraphsFor(text, literalAttribute));
  holder.firstElementChild?.setAttribute('data-pm-slice', '1 1 []');
  const clipboardData = new DataTransfer();
  clipboardData.setData('text/html', holder.innerHTML);
  clipboardData.setData('text/plain', text);
  // Firefox ignores `clipboardData` from a content script, and Chromium ignores `dataType` and `data`.
  const init = { clipboardData, dataType: 'text/html', data: holder.innerHTML, bubbles: true, cancelable: true };
  editor.dispatchEvent(new ClipboardEvent('paste', init));
};

/** Without the mark, Shell sends Markdown signs and line breaks with a backslash before them. */
export function holdsLiterally(editor: Element, text: string, { css, site }: View): boolean {
  if (!isSameDraft(readEditor(editor, site.pill), text.trim() ? text : '')) return false;
  return !css.literal || !/[\\*_#`\n]/.test(text.trim()) || editor.querySelector(css.literal) !== null;
}
