// What a turn waits for while nothing streams: the person's answer to a question, research, or an image.
import type { PendingWork } from '../../../shared/wire/answer.js';
import { all, isEnabled, isInside, isShown, shown } from './dom/find.js';
import { wordsOf } from './dom/text.js';
import type { ExchangeParts } from './layouts/layout.js';
import { inReply } from './reply.js';
import { outsideTurns, type View } from './view.js';
import { troubleIn } from './wording.js';

const RESEARCH = /deep[\s_-]?research/i;
const PREFERENCE = /^I prefer this (option|response)/i;
const FIRST_OPTION = /^\p{L}+ ?1$/u;

/** The card is in the turn, or takes the composer's place. An answered one keeps no enabled button. */
function asksForApproval(view: View, turn: Element | undefined): boolean {
  const { css, site } = view;
  const isOpen = (card: Element): boolean => shown(card, 'button:not([aria-expanded])').some(isEnabled);
  const cards = shown(document, site.approval).filter((card) => turn?.contains(card) || !isInside(card, css.turn));
  const dialogs = outsideTurns(view, site.dialog);
  return cards.some(isOpen) || dialogs.some((dialog) => troubleIn(dialog, 'dialog_open').code === 'approval_needed');
}

/** Of Shell's choice only the buttons are known: "Option 1", "Option 2", "I prefer this option" and "Skip". */
function offersChoice(view: View, turn: Element | undefined): boolean {
  const { css, site } = view;
  if (all(turn, site.answerChoice).length > 0) return true;
  const labels = inReply(view, turn, 'button')
    .filter((button) => !isInside(button, css.answer) && !isInside(button, css.activity) && isEnabled(button))
    .map((button) => wordsOf(button))
    .filter(Boolean);
  const hasRival = (label: string): boolean => FIRST_OPTION.test(label) && labels.includes(label.replace(/1$/, '2'));
  return labels.some((label) => PREFERENCE.test(label) || (labels.length > 3 && hasRival(label)));
}

/** Other apps have the same frame and its title is translated, so the prompt's own mention of the app counts too. */
export function hasResearchFrame(view: View, { promptTurn, replyTurn }: ExchangeParts): boolean {
  const frames = inReply(view, replyTurn, 'iframe');
  const signs = frames.length > 0 ? [...frames, ...all(promptTurn, view.site.pill)] : [];
  return signs.some((sign) =>
    [...sign.attributes].some(({ name, value }) => name !== 'srcdoc' && RESEARCH.test(value)),
  );
}

/** Only the last turn can be waiting for the person. */
export function questionIn(view: View, { replyTurn }: ExchangeParts): 'approval' | 'choice' | undefined {
  if (asksForApproval(view, replyTurn)) return 'approval';
  return offersChoice(view, replyTurn) ? 'choice' : undefined;
}

/** An image's place is drawn before the image, which can come after the turn's end. */
export function awaitsImage(view: View, turn: Element | undefined): boolean {
  const { gallery, answer } = view.css;
  const places = gallery ? inReply(view, turn, `${gallery},[data-web-image-tile],div[aria-busy="true"]`) : [];
  return places.some((place) => !place.querySelector('img[src]') && !isInside(place, answer) && isShown(place));
}

export function pendingWorkOf(view: View, parts: ExchangeParts, isLast: boolean): PendingWork | undefined {
  const question = isLast ? questionIn(view, parts) : undefined;
  if (question || hasResearchFrame(view, parts)) return question ?? 'research';
  return awaitsImage(view, parts.replyTurn) ? 'image' : undefined;
}
