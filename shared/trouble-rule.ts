import type { WaitingFor } from './wire/turn.js';

/** The columns of the table in troubles.ts. Pauses are counted in units of `timing.retryMs`. */
export interface TroubleRule {
  /** The next step, as the user reads it. */
  fix: string;
  /** Shown to callers: the same call may work later. */
  retryable: boolean;
  /**
   * What the trouble blocks: one `file` of an answer, the `turn` that met it, that turn's `target`, every turn in the
   * `browser`, every turn in the `account`, or the account's turns for one `model`.
   */
  scope: 'file' | 'turn' | 'target' | 'browser' | 'account' | 'model';
  /** What a blocked turn says that it waits for. */
  waitingFor: WaitingFor;
  /** How many tries in a row may meet it before an unsent turn ends `not_sent`. The last is made in a fresh page. */
  tries: number;
  /** How many failed tries are followed by the next at once. After those the pause doubles, up to `longestPause`. */
  freeTries: number;
  longestPause: number;
  /** How many sends ChatGPT may refuse for it before the account waits out `timing.rateLimitMs`. */
  freeRefusals: number;
  /** How long a page that shows it is left alone before it is loaded again. With 0, every try loads it. */
  reloadAfter: number;
  /** Once two turns have met it, it blocks their `browser`. Once three have, it counts as a rate limit on their `account`. */
  spreads?: 'browser' | 'account';
  /** What the target port says that a person must do. */
  humanAction?: 'login' | 'grant_permission';
  /** While it blocks, no page is loaded, not even for reading. */
  stopsLoads?: true;
  /** The conversation did not open, so there is nothing to read either. */
  isUnopened?: true;
  /** `status` and the screens list it for the person. */
  needsPerson?: true;
  /** It passes by itself, so the target port reports it as `provider_busy`. */
  passes?: true;
  /** Another browser of the account may not have it, and is tried. */
  failsOver?: true;
  /** A chore waits until it is over, and does not count the try. */
  isOutage?: true;
}

export type TroubleRow = Pick<TroubleRule, 'fix'> & Partial<TroubleRule>;

/** Fills in the columns that a row leaves out. With none given, the first try ends the turn. */
export function completed(row: TroubleRow): TroubleRule {
  const { waitingFor = 'browser' } = row;
  // A lost tab or a missed permit is most often a single mishap.
  const freeTries = waitingFor === 'browser' ? 1 : 0;
  const usual = {
    retryable: true,
    scope: 'turn',
    tries: 1,
    longestPause: 15,
    freeRefusals: 0,
    reloadAfter: 2,
  } as const;
  return { ...usual, waitingFor, freeTries, ...row };
}
