// One walk over a reply, for all that it shows and that the converter does not give.
import { all, isShown } from '../dom/find.js';
import { CONTROLS, wordsOf } from '../dom/text.js';
import { followsPrompts, inReply, messagesIn } from '../reply.js';
import type { View } from '../view.js';
import { cannotRead, UNSEEN, unreadAnywhere, unreadBesideAnswer, unreadInAnswer } from './kinds.js';
import { CITATION, FILE_CARD, FILE_CITATION, LINK } from './links.js';
import { VERBATIM } from './verbatim.js';

/** Parts of an answer that their own readers take whole, with whatever controls and icons are in them. */
const READ_WHOLE = `${VERBATIM},${CITATION},${FILE_CITATION},${FILE_CARD},${LINK},[role="checkbox"]`;

const listOf = (...selectors: (string | undefined)[]): string => selectors.filter(Boolean).join();
export const precedes = (one: Node, other: Node): boolean =>
  (one.compareDocumentPosition(other) & Node.DOCUMENT_POSITION_FOLLOWING) !== 0;
const holdsAny = (element: Element, parts: Element[]): boolean => parts.some((part) => element.contains(part));

/** The parts of a turn that have a known meaning, besides the answer's blocks. */
function knownParts(view: View, turn: Element, blocks: Element[], media: Element[]) {
  const { css, site } = view;
  const prompts = all(turn, css.user);
  const content = [...blocks, ...media, ...inReply(view, turn, css.message)];
  const holdsNoMessage = (element: Element): boolean =>
    !element.contains(turn) && !holdsAny(element, [...content, ...prompts]);
  /** A heading or a button stands for the group that it is in. */
  const groupOf = (sign: Element): Element =>
    [sign.closest('[role="group"]'), sign.parentElement].find((group) => group && holdsNoMessage(group)) ?? sign;
  const rows = inReply(view, turn, css.finished)
    .filter(holdsNoMessage)
    .map((sign) => (sign.localName === 'button' ? groupOf(sign) : sign));
  const others = [
    ...media,
    ...inReply(view, turn, css.activity).map(groupOf),
    ...inReply(view, turn, listOf(css.progress, css.answer, css.error, css.gallery, site.appFrame)),
  ].filter((part) => !holdsAny(part, blocks));
  const notices = inReply(view, turn, listOf(site.approval, '[role="status"]'));
  return {
    skipped: new Set([...prompts, ...rows, ...notices.filter((notice) => !holdsAny(notice, blocks))]),
    others: new Set(others),
    known: [...content, ...prompts, ...rows, ...others, ...notices],
    /** Dates come before the prompt, and requests for feedback after the action row. */
    isInMargin: (node: Node): boolean =>
      (!!prompts[0] && precedes(node, prompts[0])) ||
      (rows.length > 0 && [...rows, ...content].every((part) => precedes(part, node))),
  };
}

/** The reasons why `blocks` and `media` are not all that this reply shows. */
export function unreadParts(view: View, turn: Element, blocks: Element[], media: Element[]): string[] {
  const { skipped, others, known, isInMargin } = knownParts(view, turn, blocks, media);
  const reasons = new Set<string>();
  const note = (element: Element, reason: string | undefined): void => {
    if (reason && isShown(element)) reasons.add(reason);
  };
  const isPassed = (element: Element): boolean =>
    skipped.has(element) || element.matches(`${UNSEEN},[data-markdown-copy="exclude"]`);

  /** Outside the answer's own text, such as in the progress before it, any text and controls are expected. */
  const visitInside = (parent: Element, isAnswerText: boolean): void => {
    for (let element = parent.firstElementChild; element; element = element.nextElementSibling) {
      // Most of a long answer is spans around single words.
      const isBare = element.localName === 'span' && !element.hasAttributes();
      if (!isBare && isPassed(element)) continue;
      const isText = isAnswerText && (isBare || !element.matches(READ_WHOLE));
      if (!isBare) note(element, unreadAnywhere(element) ?? (isText ? unreadInAnswer(element) : undefined));
      if (element.localName !== 'svg') visitInside(element, isText);
    }
  };

  const visitTurn = (element: Element): void => {
    if (isPassed(element)) return;
    if (blocks.includes(element)) note(element, unreadAnywhere(element));
    if (blocks.includes(element) || others.has(element))
      visitInside(element, blocks.includes(element) && !element.matches(READ_WHOLE));
    else if (element !== turn && !holdsAny(element, known))
      note(element, unreadBesideAnswer(element, isInMargin(element)));
    else {
      for (const node of element.childNodes) {
        if (node instanceof Element) visitTurn(node);
        else if (node instanceof Text && node.data.trim() && !isInMargin(node))
          note(element, cannotRead(element, 'loose text'));
      }
    }
  };
  visitTurn(turn);
  return [...reasons];
}

/** The parts of the answer's messages that show words, in markup that is not known as an answer's. They are read too. */
export function unknownWrappers(view: View, turn: Element, blocks: Element[], media: Element[]): Element[] {
  const { css, layout } = view;
  const messages = messagesIn(view, turn).filter((message) => followsPrompts(view, turn, message));
  const withAnswer = messages.filter((message) => holdsAny(message, blocks) && !blocks.includes(message));
  const last = inReply(view, turn, css.finished).length > 0 && blocks.length === 0 ? messages.slice(-1) : [];
  const { skipped, others } = knownParts(view, turn, blocks, media);
  const known = [...blocks, ...skipped, ...others];
  const within = (part: Element): Element[] => {
    if (known.includes(part) || part.matches(`${UNSEEN},${CONTROLS},svg`) || !isShown(part)) return [];
    if (holdsAny(part, known)) return [...part.children].flatMap(within);
    return wordsOf(part, `${UNSEEN},${CONTROLS}`) ? [part] : [];
  };
  return [...(layout.mixesCommentary ? withAnswer.slice(-1) : withAnswer), ...last].flatMap(within);
}

export const hasUnknownContent = (view: View, turn: Element): boolean =>
  unknownWrappers(view, turn, [], []).length > 0 || unreadParts(view, turn, [], []).length > 0;
