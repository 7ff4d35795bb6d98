import { shortfallsOf } from '../../../shared/shortfall.js';
import type { Turn, TurnState } from '../../../shared/wire/turn.js';

export const EXIT = { ok: 0, other: 1, wrongCall: 2, notSent: 3, unknown: 4, underWay: 5, noAnswer: 6, lossy: 7 };

const BY_STATE: Record<TurnState, number> = {
  done: EXIT.ok,
  not_sent: EXIT.notSent,
  unknown: EXIT.unknown,
  queued: EXIT.underWay,
  sending: EXIT.underWay,
  generating: EXIT.underWay,
  stopped: EXIT.noAnswer,
  failed: EXIT.noAnswer,
};

export function exitCodeOf({ state, answer, pruned }: Pick<Turn, 'state' | 'answer' | 'pruned'>): number {
  if (state !== 'done') return BY_STATE[state];
  if (pruned) return EXIT.other;
  return answer && shortfallsOf(answer).length > 0 ? EXIT.lossy : EXIT.ok;
}
