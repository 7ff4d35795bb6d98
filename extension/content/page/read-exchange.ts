import type { ShownPrompt } from '../../../shared/same-text.js';
import { readAnswer } from './answer.js';
import { formOf } from './controls.js';
import { all, allFrom, isInside, outermost } from './dom/find.js';
import { CONTROLS, INLINE_CODE, textOf, wordsOf } from './dom/text.js';
import type { ExchangeParts } from './layouts/layout.js';
import { hasUnknownContent } from './markdown/unread.js';
import { troubleOf } from './notices.js';
import type { PageExchange } from './page.js';
import { hasResearchFrame, pendingWorkOf, questionIn } from './pending-work.js';
import { answerBlocks, hasContent, inReply, mediaIn, messagesIn } from './reply.js';
import { stopFor, wasStopPressedFor } from './stop-button.js';
import type { View } from './view.js';
import { SAYS_FAILED, THINKING_FAILED } from './wording.js';

/** A bubble shows backticks as inline code; they are put back. */
const QUOTED = `:is(${INLINE_CODE}):not(pre *,[data-markdown-copy="code-block"] *)`;

function promptOf({ css, site }: View, turn: Element | undefined): ShownPrompt {
  const user = allFrom(turn, css.user)[0];
  const texts = outermost(allFrom(user, css.prompt)).map((part) =>
    textOf(part, { skip: `${CONTROLS},${site.pill}`, quote: QUOTED }),
  );
  return { text: texts.join('\n').trim(), isCut: all(user, css.collapsed).length > 0 };
}

/** A file's card has its name as a title or a label, and an image as its description. */
function uploadsOf({ css }: View, turn: Element | undefined): string[] {
  const cards = allFrom(turn, css.user).flatMap((user) =>
    all(user, '[class*="card"] [title],[class*="file-tile"][aria-label],img[alt]'),
  );
  const names = cards
    .filter((card) => !isInside(card, css.prompt))
    .map((card) => card.title || card.ariaLabel || card.getAttribute('alt'));
  return [...new Set(names.flatMap((name) => name || []))];
}

export function exchangeOf(view: View, parts: ExchangeParts, isLast: boolean): PageExchange {
  const { css } = view;
  const { replyTurn } = parts;
  const find = (selector: string | undefined): Element[] => inReply(view, replyTurn, selector);
  const hasAnswer = (): boolean => {
    const last = answerBlocks(view, replyTurn).at(-1);
    if ((last && hasContent(last)) || mediaIn(view, replyTurn).length > 0) return true;
    // A finished reply may hold nothing but a block of an unknown kind.
    return !last && !!replyTurn && hasEnded() && !trouble() && hasUnknownContent(view, replyTurn);
  };
  // A writing block has an action row of its own.
  const hasEnded = (): boolean => find(css.finished).some((sign) => !isInside(sign, css.answer));
  const hasFailed = (): boolean =>
    find(css.stopped).length > 0 &&
    SAYS_FAILED.test(
      find(css.activity)
        .slice(-1)
        .map((line) => wordsOf(line))
        .join(),
    );
  const trouble: PageExchange['trouble'] = () => (hasFailed() ? THINKING_FAILED : troubleOf(view, parts, isLast));

  const status: PageExchange['status'] = () => {
    if (find(css.stopped).length > 0) return hasFailed() ? 'failed' : 'stopped';
    const stop = isLast ? stopFor(view, replyTurn ?? parts.promptTurn) : undefined;
    if (stop === 'shown') return 'running';
    if (isLast && questionIn(view, parts)) return 'unclear';
    const code = trouble()?.code;
    const isMarkedRunning = find(css.running).length > 0;
    const isWhole = !isMarkedRunning && hasEnded() && hasAnswer();
    // These two notices can follow a whole answer. They concern the next prompt.
    if (code && !(isWhole && (code === 'conversation_full' || code === 'usage_cap'))) return 'failed';
    if (isWhole) return wasStopPressedFor(parts.userMessageId) ? 'stopped' : 'done';
    if (stop === 'covered' && !hasEnded()) return 'running';
    // Without Stop, a hidden tab's marks may be left over from its last drawing.
    if (isMarkedRunning) return document.hidden && formOf(view) ? 'paused' : 'running';
    return find(css.activity).some((line) => /^stopped thinking/i.test(wordsOf(line))) ? 'stopped' : 'unclear';
  };

  const replyId = (): string | undefined => {
    const last = messagesIn(view, replyTurn).at(-1);
    return last && view.layout.messageId(last);
  };

  return {
    userMessageId: parts.userMessageId,
    isSteered: parts.isSteered,
    wasStopPressed: wasStopPressedFor(parts.userMessageId) || undefined,
    prompt: () => promptOf(view, parts.promptTurn),
    uploads: () => uploadsOf(view, parts.promptTurn),
    // A failed send can leave an action row too.
    hasReply: () =>
      hasFailed() ||
      find(css.progress).some(hasContent) ||
      find(css.answer).some(hasContent) ||
      hasAnswer() ||
      (hasEnded() && !!replyId() && !trouble()),
    status,
    answer: () =>
      replyTurn && hasAnswer() ? readAnswer(view, replyTurn, replyId(), hasResearchFrame(view, parts)) : undefined,
    hasFrame: () => find('iframe').length > 0,
    pendingWork: () => pendingWorkOf(view, parts, isLast),
    replyId,
    trouble,
  };
}
