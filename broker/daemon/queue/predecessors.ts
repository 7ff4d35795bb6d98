// A queued turn that hangs on another: the one that it follows, or the one that it steers.

import type { ErrorInfo } from '../../../shared/errors.js';
import { describeError } from '../../../shared/errors.js';
import type { TurnRecord } from '../journal/records.js';
import type { ProgressStore } from '../live/progress.js';
import { isIn, isLive } from '../turns/phases.js';
import type { Wait } from '../turns/wait.js';

const RESEND_WAIT_MS = 12 * 60 * 60_000;

export const BEHIND_ANOTHER: Wait = { waitingFor: 'conversation' };

/** If the turn ahead needs a person, the one behind it says so too, with that turn's key. */
export function waitBehind(key: string | undefined, progressStore: ProgressStore): Wait {
  const error = key === undefined ? undefined : progressStore.find(key)?.shownWait?.error;
  if (!error) return BEHIND_ANOTHER;
  const fix = error.fix.replace(/\bKEY\b/g, () => String(key));
  return { ...BEHIND_ANOTHER, error: { ...error, message: `The turn ${key} is ahead. ${error.message}`, fix } };
}

/** Absent once nobody has resent it for so long that nobody is likely to. */
export function waitForResend({ key, state, endedAt = 0 }: TurnRecord): Wait | undefined {
  const retryAt = endedAt + RESEND_WAIT_MS;
  if (retryAt <= Date.now()) return undefined;
  const fix = `\`tabtether resend ${key}\` sends it again, and this turn follows. \`tabtether cancel KEY\` withdraws this one.`;
  return {
    ...BEHIND_ANOTHER,
    retryAt,
    error: { ...describeError('predecessor_failed', `The turn ${key} is ${state}.`), fix, retryable: true },
  };
}

export function predecessorFailed({ key, state, conversationUrl, confirmedAt }: TurnRecord): ErrorInfo {
  const error = describeError('predecessor_failed', `The turn ${key} is ${state}.`);
  if (!conversationUrl || confirmedAt === undefined) return error;
  return {
    ...error,
    fix: `To go on there, ask under a new key with \`tabtether ask --conversation ${conversationUrl}\`.`,
  };
}

export function cannotSteer(running: TurnRecord): ErrorInfo | undefined {
  if (isIn(running, 'filling', 'permitted', 'generating')) return undefined;
  if (isIn(running, 'queued'))
    return describeError('steer_unsupported', `The turn ${running.key} has not been sent yet.`);
  return describeError('turn_ended', `The turn ${running.key} is ${running.state}.`);
}

/** Nothing once each turn that was told to stop has ended for certain. A message into a running answer could fork it. */
export function verdictOnStops(
  stopped: TurnRecord[],
  patienceMs: number,
): { wait: Wait } | { error: ErrorInfo } | undefined {
  if (stopped.some(isLive)) return { wait: BEHIND_ANOTHER };
  const doubtful = stopped.find(({ state, stopUnconfirmed }) => stopUnconfirmed || state === 'unknown');
  if (!doubtful) return undefined;
  const error = describeError(
    'stop_unconfirmed',
    `ChatGPT has not confirmed that the turn ${doubtful.key} has stopped.`,
  );
  const retryAt = (doubtful.endedAt ?? 0) + patienceMs;
  return retryAt > Date.now() ? { wait: { ...BEHIND_ANOTHER, retryAt } } : { error };
}
