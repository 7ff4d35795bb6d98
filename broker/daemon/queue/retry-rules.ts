import type { ErrorCode } from '../../../shared/errors.js';
import type { WaitingFor } from '../../../shared/wire/turn.js';

export interface RetryRule {
  waitingFor: WaitingFor;
  /** The pause between tries doubles up to this many times `retryMs`. */
  longestPause: number;
  /** Tries in a row before an unsent turn is `not_sent`. */
  tries: number;
}

const rule = (waitingFor: WaitingFor, longestPause: number, tries = Infinity): RetryRule => ({
  waitingFor,
  longestPause,
  tries,
});

const RETRY_RULES: Partial<Record<ErrorCode, RetryRule>> = {
  signed_out: rule('login', 15),
  account_changed: rule('login', 15),
  approval_needed: rule('approval', 30),
  list_unavailable: rule('conversation', 150, 9),
  challenge: rule('challenge', 30),
  composer_not_empty: rule('draft', 30),
  provider_busy: rule('conversation', 30),
  provider_recovery_stop_pending: rule('conversation', 30),
  already_delivered: rule('conversation', 30, 6),
  dialog_open: rule('conversation', 30),
  answer_choice: rule('conversation', 30),
  layout_unknown: rule('layout', 150),
  composer_missing: rule('layout', 150),
  send_button_missing: rule('layout', 150),
  // Throttling looks the same, and lasts minutes.
  cannot_load: rule('conversation', 150, 9),
  COMPUTER_CHATGPT_CONVERSATION_CONTENT_UNAVAILABLE: rule('conversation', 150, 6),
  tab_pool_full: rule('pacing', 5),
  paced: rule('pacing', 15),
  paused: rule('pacing', 0),
  provider_disconnected: rule('browser', 1),
  broker_unavailable: rule('browser', 1),
  journal_write_failed: rule('browser', 5),
  tab_not_open: rule('browser', 15, 10),
  tab_lost: rule('browser', 15, 10),
  tab_in_view: rule('browser', 15, 10),
  command_timeout: rule('browser', 15, 6),
  permit_expired: rule('browser', 15, 6),
  permit_refused: rule('browser', 15, 6),
  target_identity_changed: rule('browser', 15, 6),
  composer_write_unconfirmed: rule('browser', 1, 3),
};

/** When two turns meet one of these, it is the whole browser's, and one turn at a time tries again for all. */
export const MAY_BE_BROWSER_WIDE = ['dialog_open', 'layout_unknown', 'composer_missing', 'send_button_missing'];

/** A trouble that is not listed would only come again, so it ends an unsent turn at once. */
export function retryRuleFor(code: string): RetryRule {
  return RETRY_RULES[code as ErrorCode] ?? rule('browser', 15, 1);
}
