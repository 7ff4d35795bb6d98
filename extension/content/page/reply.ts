import { allFrom, isInside, outermost } from './dom/find.js';
import type { View } from './view.js';

/** The matches in a turn that are no part of the user's message. */
export function inReply({ css }: View, turn: Element | undefined, selector: string | undefined): Element[] {
  return allFrom(turn, selector).filter((element) => !isInside(element, css.user));
}

export function messagesIn(view: View, turn: Element | undefined): Element[] {
  return outermost(inReply(view, turn, view.css.message));
}

/** The rendered blocks of the final answer. Progress prose has the same markup, but a tone and no message around it. */
export function answerBlocks(view: View, turn: Element | undefined): Element[] {
  const { css, layout } = view;
  const blocks = inReply(view, turn, css.answer).filter(
    (block) => isInside(block, css.message) || !(isInside(block, css.progress) || isInside(block, css.activity)),
  );
  const last = layout.mixesCommentary ? messagesIn(view, turn).at(-1) : undefined;
  return outermost(last ? blocks.filter((block) => last.contains(block)) : blocks);
}

/** Generated images and embedded reports, which can be a reply's whole content. */
export function mediaIn(view: View, turn: Element | undefined): Element[] {
  return inReply(view, turn, view.css.image ? `${view.css.image},iframe` : 'iframe');
}

export function hasContent(block: Element): boolean {
  const texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) if (/[^\s\u200b]/.test(texts.currentNode.nodeValue ?? '')) return true;
  return block.querySelector('img,hr') !== null;
}
