const BLOCK = /^(P|DIV|LI|PRE|TR|H\d|BLOCKQUOTE|SECTION|ASIDE)$/;
const UNSEEN = 'style,script,svg,[hidden],[aria-hidden="true"],.sr-only,.ProseMirror-trailingBreak';
export const CONTROLS = 'button,[data-markdown-copy="exclude"]';
export const INLINE_CODE = 'code,[data-markdown-copy="inline-code"]';

interface Reading {
  /** Elements to leave out, besides those that nobody sees. */
  skip?: string;
  /** Elements whose text goes between backticks. */
  quote?: string;
}

/** The text with a line for each block and `<br>`. Unlike `innerText`, it needs no layout and keeps every space. */
export function textOf(root: Element, { skip, quote }: Reading = {}): string {
  const skipped = skip ? `${UNSEEN},${skip}` : UNSEEN;
  const pieces: string[] = [];
  let isLineDue = false;
  const add = (text: string): void => {
    if (isLineDue && pieces.length > 0) pieces.push('\n');
    isLineDue = false;
    pieces.push(text);
  };
  const visit = (parent: Element): void => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      if (node instanceof Text) add(node.data);
      if (!(node instanceof Element) || node.matches(skipped)) continue;
      if (node.tagName === 'BR') add('\n');
      else if (quote && node.matches(quote)) add(`\`${node.textContent}\``);
      else if (BLOCK.test(node.tagName)) {
        isLineDue = true;
        // An empty paragraph is a blank line.
        if (node.matches('p,.cm-line')) add('');
        if (!node.matches('.cm-line') || node.textContent) visit(node);
        isLineDue = true;
      } else visit(node);
    }
  };
  visit(root);
  return pieces.join('');
}

/** The wording of a label or notice, on one line. */
export function wordsOf(element: Element, skip?: string): string {
  return textOf(element, { skip }).replace(/\s+/g, ' ').trim();
}
