import type { ExchangeParts, LayoutSelectors } from './layout.js';

/** Pairs the turns of a layout that gives the prompt and the reply an element each. */
export function pairAlternating(turns: Element[], css: LayoutSelectors): ExchangeParts[] {
  const exchanges: ExchangeParts[] = [];
  let open: ExchangeParts | undefined;
  for (const turn of turns) {
    const user = turn.matches(css.user) ? turn : turn.querySelector(css.user);
    if (!turn.matches(css.turn)) {
      // A placeholder may stand for another prompt, so no reply is paired across it.
      open = undefined;
    } else if (user || turn.getAttribute('data-turn') === 'user') {
      const id = user?.getAttribute('data-message-id') ?? turn.getAttribute('data-turn-id');
      open = {
        userMessageId: id && !id.includes('placeholder') ? id : undefined,
        promptTurn: turn,
        replyTurn: undefined,
      };
      exchanges.push(open);
    } else if (open && !open.replyTurn?.matches(css.finished) && !open.replyTurn?.querySelector(css.finished)) {
      open.replyTurn = turn;
    } else {
      exchanges.push({ userMessageId: undefined, promptTurn: undefined, replyTurn: turn });
    }
  }
  return exchanges;
}
