import { isLimit } from '../../../shared/troubles.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import { controls } from './controls.js';
import { allFrom, isInside, outermost } from './dom/find.js';
import { wordsOf } from './dom/text.js';
import type { ExchangeParts } from './layouts/layout.js';
import { answerBlocks, hasContent, inReply } from './reply.js';
import type { Selectors } from './selectors.js';
import { outsideTurns, type View } from './view.js';
import { troubleIn } from './wording.js';

const isCause = ({ code }: Trouble): boolean =>
  isLimit(code) || code === 'conversation_full' || code === 'message_too_long';

const hasButton = (notice: Element): boolean => notice.querySelector('button') !== null;

/** Notices outside the turns, such as toasts and the banner above the composer. */
export function pageNotices(view: View | undefined, site: Selectors['site']): Trouble[] {
  return outsideTurns(view, site.alert)
    .filter((alert) => !isInside(alert, site.approval) && wordsOf(alert))
    .map((alert) => troubleIn(alert, 'turn_failed'));
}

function errorIn({ css, site }: View, turn: Element | undefined): Element | undefined {
  // Classic puts an error where the answer would be, so one that comes with a button counts there too.
  const isQuoted = (notice: Element): boolean =>
    isInside(notice, `pre,.katex,.sr-only,${site.approval}`) || (isInside(notice, css.answer) && !hasButton(notice));
  return outermost(allFrom(turn, css.error)).findLast((notice) => !isQuoted(notice) && hasContent(notice));
}

/** The page has lost its stream and says so in a status line, while Stop stays. */
function interruptionIn(view: View, turn: Element | undefined): Trouble | undefined {
  const { answer, progress, activity } = view.css;
  return inReply(view, turn, '[role="status"]')
    .filter((line) => ![answer, progress, activity].some((part) => isInside(line, part)))
    .map((line) => troubleIn(line, 'turn_failed'))
    .find(({ code }) => code === 'interrupted');
}

/** The last turn's error is often a general one, or missing, while a banner gives the cause. */
export function troubleOf(view: View, { promptTurn, replyTurn }: ExchangeParts, isLast: boolean): Trouble | undefined {
  const error = errorIn(view, replyTurn ?? promptTurn);
  const own = error && troubleIn(error, 'turn_failed');
  if (!isLast || (own && own.code !== 'turn_failed')) return own;

  const isRunning = controls(view, 'stop').length > 0 || inReply(view, replyTurn, view.css.running).length > 0;
  // A notice that offers no Retry during a turn, such as "thinking a bit more", is no error.
  if (isRunning && !(error && hasButton(error))) return interruptionIn(view, replyTurn);
  const cause = pageNotices(view, view.site).find(isCause);
  if (own) return cause ?? own;
  return cause?.code === 'conversation_full' && !answerBlocks(view, replyTurn).some(hasContent) ? cause : undefined;
}
