import { describeError, type ErrorInfo } from '../../../shared/errors.js';
import type { WaitingFor } from '../../../shared/wire/turn.js';

/** What keeps a turn from going on. */
export interface Wait {
  waitingFor: WaitingFor;
  retryAt?: number;
  error?: ErrorInfo;
}

/** The reason code for a send that is refused rather than queued. */
export function errorOf({ waitingFor, error }: Wait): ErrorInfo {
  if (error) return error;
  return waitingFor === 'resume'
    ? describeError('paused', 'Sending is paused.')
    : describeError('paced', 'The account has sent too recently, or has too many answers running.');
}

export const OTHER_ACCOUNT: Wait = {
  waitingFor: 'login',
  error: describeError('account_changed', 'The browser is signed in to another ChatGPT account than the turn is for.'),
};
