// Holds the Markdown against the page: visible text that did not reach it is a loss, whatever the converter took it for.

import { finderIn } from '../../../text-finder.js';
import { isShown } from '../dom/find.js';
import { CONTROLS } from '../dom/text.js';
import { cannotRead, UNSEEN } from './kinds.js';
import { CITATION, FILE_CARD } from './links.js';
import { MARKER } from './simplify.js';
import { CODE_BLOCK, MATH } from './verbatim.js';

/** Buttons and labels, and what is given in another form: a formula as TeX, a citation as a link. */
const NOT_WORDS = `${UNSEEN},${CONTROLS},${MARKER},${MATH},${CITATION},${FILE_CARD},svg,textarea,select,.cm-gutters`;

/** A code block's header names its language. */
function isCodeLabel(element: Element): boolean {
  const body = element.closest(CODE_BLOCK)?.querySelector('.cm-content,code');
  return !!body && !body.contains(element);
}

/** The reason, if `blocks` show words that `markdown` lacks. */
export function missingText(blocks: Element[], markdown: string): string | undefined {
  const has = finderIn(markdown);
  const visit = (parent: Element): Element | undefined => {
    for (let node = parent.firstChild; node; node = node.nextSibling) {
      const isRead =
        node instanceof Element && ((node.localName === 'span' && !node.hasAttributes()) || !node.matches(NOT_WORDS));
      const inside = isRead ? visit(node as Element) : undefined;
      if (inside) return inside;
      if (node instanceof Text && !has(node.data) && !isCodeLabel(parent) && isShown(parent)) return parent;
    }
    return undefined;
  };
  const lost = blocks.map(visit).find(Boolean);
  return lost && cannotRead(lost, 'text');
}
