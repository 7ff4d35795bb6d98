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

export function exitCodeOf({ state, answer }: Pick<Turn, 'state' | 'answer'>): number {
  return state === 'done' && answer?.lossy ? EXIT.lossy : BY_STATE[state];
}
