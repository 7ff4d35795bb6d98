import { isSameDraft } from '../../../../shared/same-text.js';
import { textOf } from '../dom/text.js';

export function readEditor(editor: Element): string {
  const text = textOf(editor);
  return text.trim() ? text : '';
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
export function holdsLiterally(editor: Element, text: string, literalCss: string | undefined): boolean {
  if (!isSameDraft(readEditor(editor), text.trim() ? text : '')) return false;
  return !literalCss || !/[\\*_#`\n]/.test(text.trim()) || editor.querySelector(literalCss) !== null;
}
