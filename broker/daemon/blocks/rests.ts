import { describeError } from '../../../shared/errors.js';
import { needsSignIn, ruleFor } from '../../../shared/troubles.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import type { PaceRecord, Rest } from '../journal/records.js';
import type { Wait } from '../turns/wait.js';

const SIGN_IN_FIX = 'Send a message by hand in that tab, and do what ChatGPT asks. Then run `tabtether resume`.';
/** A rest that ChatGPT gives no length doubles this often. */
const MAX_DOUBLINGS = 4;

/** The two clocks may drift apart by this much without having been set. */
export const CLOCK_SLACK_MS = 1000;
const capName = (model = ''): string => model.toLowerCase();

export const restsIn = ({ rateLimit, signIn, caps = [] }: PaceRecord): Rest[] =>
  [rateLimit, signIn, ...caps.map(([, rest]) => rest)].filter((rest) => rest !== undefined);

export const capOn = ({ caps }: PaceRecord, model: string | undefined): Rest | undefined =>
  caps?.find(([name]) => name === capName(model))?.[1];

export const isResting = (rest: Rest | undefined): rest is Rest => rest !== undefined && rest.until > Date.now();

export function waitForRest(rest: Rest | undefined): Wait | undefined {
  return isResting(rest)
    ? { waitingFor: ruleFor(rest.error.code).waitingFor, retryAt: rest.until, error: rest.error }
    : undefined;
}

export function moveBack(rest: Rest, ms: number): void {
  Object.assign(rest, {
    until: rest.until - ms,
    since: rest.since && rest.since - ms,
    shownAt: rest.shownAt && rest.shownAt - ms,
  });
}

/** The rest that this trouble would take the place of. */
export function restFor(pace: PaceRecord, code: string, model: string | undefined): Rest | undefined {
  return code === 'usage_cap' ? capOn(pace, model) : pace[code === 'rate_limit' ? 'rateLimit' : 'signIn'];
}

export function withRest(
  pace: PaceRecord,
  code: string,
  model: string | undefined,
  rest: Rest | undefined,
): PaceRecord {
  if (code !== 'usage_cap') return { ...pace, [code === 'rate_limit' ? 'rateLimit' : 'signIn']: rest };
  const caps = pace.caps?.filter(([name]) => name !== capName(model)) ?? [];
  return { ...pace, caps: rest ? [...caps, [capName(model), rest]] : caps };
}

export function withEachRest(pace: PaceRecord, change: (rest: Rest) => Rest): PaceRecord {
  const { rateLimit, signIn, caps } = pace;
  return {
    ...pace,
    rateLimit: rateLimit && change(rateLimit),
    signIn: signIn && change(signIn),
    caps: caps?.map(([name, rest]) => [name, change(rest)]),
  };
}

/** A lost session shows in a fresh load, so it earns a rest only when a send is refused after a clear one. */
export function restAfter(
  { code, message, retryAfterMs }: Trouble,
  since: number,
  count: number,
  usualMs: number,
): Rest {
  const doublings = count - 1 - ruleFor(code).freeRefusals;
  const until = since + (retryAfterMs ?? (doublings < 0 ? 0 : usualMs * 2 ** Math.min(doublings, MAX_DOUBLINGS)));
  return {
    since,
    until,
    count,
    error: { ...describeError(code, message), ...(needsSignIn(code) && { fix: SIGN_IN_FIX }) },
  };
}
