import type { ErrorCode } from '../../../shared/errors.js';
import type { WaitingFor } from '../../../shared/wire/turn.js';

export interface Handling {
  waitingFor: WaitingFor;
  /** The pause between tries doubles up to this many times `retryMs`. */
  longestPause: number;
  /** Tries in a row before an unsent turn is `not_sent`. */
  tries: number;
}

const wait = (waitingFor: WaitingFor, longestPause: number, tries = Infinity): Handling => ({
  waitingFor,
  longestPause,
  tries,
});

const HANDLING: Partial<Record<ErrorCode, Handling>> = {
  signed_out: wait('login', 15),
  challenge: wait('challenge', 30),
  composer_not_empty: wait('draft', 30),
  provider_busy: wait('conversation', 30),
  provider_recovery_stop_pending: wait('conversation', 30),
  already_delivered: wait('conversation', 30, 6),
  dialog_open: wait('conversation', 30),
  answer_choice: wait('conversation', 30),
  layout_unknown: wait('layout', 150),
  composer_missing: wait('layout', 150),
  send_button_missing: wait('layout', 150),
  // Throttling looks the same, and lasts minutes.
  cannot_load: wait('conversation', 150, 9),
  COMPUTER_CHATGPT_CONVERSATION_CONTENT_UNAVAILABLE: wait('conversation', 150, 6),
  tab_pool_full: wait('pacing', 5),
  paced: wait('pacing', 0),
  paused: wait('pacing', 0),
  provider_disconnected: wait('browser', 1),
  broker_unavailable: wait('browser', 1),
  journal_write_failed: wait('browser', 5),
  tab_lost: wait('browser', 15, 10),
  tab_in_view: wait('browser', 15, 10),
  command_timeout: wait('browser', 15, 6),
  permit_expired: wait('browser', 15, 6),
  permit_refused: wait('browser', 15, 6),
  target_identity_changed: wait('browser', 15, 6),
  composer_write_unconfirmed: wait('browser', 1, 3),
};

/** When two turns meet one of these, it is the whole browser's, and one turn at a time tries again for all. */
export const MAY_BE_BROWSER_WIDE = ['dialog_open', 'layout_unknown', 'composer_missing', 'send_button_missing'];

/** A trouble that is not listed would only come again, so it ends an unsent turn at once. */
export function troubleOf(code: string): Handling {
  return HANDLING[code as ErrorCode] ?? wait('browser', 15, 1);
}
