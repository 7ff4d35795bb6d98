import { all, allFrom, isInside, outermost } from './dom/find.js';
import { FILE_CARD } from './markdown/links.js';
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
  if (blocks.length === 0) return closingProse(view, turn);
  const last = layout.mixesCommentary ? messagesIn(view, turn).at(-1) : undefined;
  const afterSteer = blocks.filter((block) => followsPrompts(view, turn, block));
  const kept = afterSteer.length > 0 ? afterSteer : blocks;
  return outermost(last ? kept.filter((block) => last.contains(block)) : kept);
}

/** An agent's reply can have no message around it. Once the turn has ended well, its last prose is the answer. */
function closingProse(view: View, turn: Element | undefined): Element[] {
  const { css } = view;
  const has = (selector: string | undefined): boolean => inReply(view, turn, selector).length > 0;
  const last = css.closingProse && has(css.finished) ? inReply(view, turn, css.progress).at(-1) : undefined;
  if (!last?.matches(css.closingProse ?? '') || isInside(last, css.activity)) return [];
  return [css.running, css.stopped, css.error, css.message, css.image].some(has) ? [] : [last];
}

/** No user message comes after it in this turn, as one does that was added while the turn ran. */
export function followsPrompts({ css }: View, turn: Element | undefined, block: Element): boolean {
  const prompt = all(turn, css.prompt).findLast((part) => isInside(part, css.user));
  return !prompt || (prompt.compareDocumentPosition(block) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
}

/** Generated images, file cards and embedded reports, which can be a reply's whole content. */
export function mediaIn(view: View, turn: Element | undefined): Element[] {
  return inReply(view, turn, [view.css.image, FILE_CARD, 'iframe'].filter(Boolean).join());
}

export function hasContent(block: Element): boolean {
  const texts = document.createTreeWalker(block, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) if (/[^\s\u200b]/.test(texts.currentNode.nodeValue ?? '')) return true;
  return block.querySelector('img,hr,canvas,video,audio,object,embed,svg text') !== null;
}
