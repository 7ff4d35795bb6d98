import type { TurnRecord } from '../journal/records.js';

/** After that, an `unknown` turn is looked for only on `recheck`. */
export const MAX_SEARCHES = 4;

/** Where a turn is in its life. It is the turn's state, with `sending` and `unknown` told apart further. */
export type Phase =
  | 'queued'
  /** `sending`: a page fills its composer, and has no permit yet. */
  | 'filling'
  /** `sending`: the permit is out, and the server has not yet shown that it has the prompt. */
  | 'permitted'
  | 'generating'
  /** `unknown`, only for want of a page in which to look. */
  | 'unsearched'
  /** `unknown`: looked for in vain, and to be looked for again. */
  | 'searching'
  /** `unknown`: looked for as often as it will be. */
  | 'not_found'
  | 'done'
  | 'not_sent'
  | 'stopped'
  | 'failed';

export function phaseOf(turn: TurnRecord): Phase {
  if (turn.state === 'sending') return isPressed(turn) ? 'permitted' : 'filling';
  if (turn.state !== 'unknown') return turn.state;
  if (!turn.searches) return 'unsearched';
  return turn.searches < MAX_SEARCHES ? 'searching' : 'not_found';
}

export function isIn(turn: TurnRecord, ...phases: Phase[]): boolean {
  return phases.includes(phaseOf(turn));
}

/** Its verdict is still to come, so callers wait for it, and so do later turns of its conversation. */
export function isLive(turn: TurnRecord): boolean {
  return isIn(turn, 'queued', 'filling', 'permitted', 'generating', 'unsearched');
}

/** Send may have been pressed, by tabtether or a person. From then on the turn is only read. */
export function isPressed(turn: TurnRecord): boolean {
  return turn.permit !== undefined || turn.confirmedAt !== undefined;
}

export function isStopAsked(turn: TurnRecord): boolean {
  return turn.wish === 'stop';
}
