// Every trouble that a turn or a chore can meet, and what the broker does about it. trouble-rule.ts explains the columns.
import { completed, type TroubleRow, type TroubleRule } from './trouble-rule.js';

const ENDLESS = Infinity;
const RUN_DOCTOR = 'Run `tabtether doctor`; a selector override in config.json can mend a changed page.';
const TRY_AGAIN = 'Try again in a moment.';

const CHANGED_PAGE = {
  waitingFor: 'layout',
  tries: ENDLESS,
  longestPause: 150,
  spreads: 'browser',
  needsPerson: true,
} as const;

const ROWS = {
  // The account, and ChatGPT's limits.
  signed_out: {
    fix: 'Sign in to ChatGPT in the browser; waiting turns then go on.',
    scope: 'browser',
    waitingFor: 'login',
    tries: ENDLESS,
    freeRefusals: 1,
    humanAction: 'login',
    stopsLoads: true,
    needsPerson: true,
    failsOver: true,
    isOutage: true,
  },
  challenge: {
    fix: "Complete the check in ChatGPT's tab; waiting turns then go on.",
    scope: 'browser',
    waitingFor: 'challenge',
    tries: ENDLESS,
    longestPause: 30,
    // Some challenges pass if the page is left alone.
    reloadAfter: 5,
    humanAction: 'login',
    stopsLoads: true,
    needsPerson: true,
    isOutage: true,
  },
  rate_limit: {
    fix: 'Sending resumes by itself, or now with `tabtether resume`. Raise pacing.minGapMs if it recurs.',
    scope: 'account',
    waitingFor: 'limit',
    stopsLoads: true,
    passes: true,
    isOutage: true,
  },
  usage_cap: {
    fix: 'Wait for the limit to reset, or choose another model. `tabtether resume` tries again now.',
    scope: 'model',
    waitingFor: 'limit',
    passes: true,
    isOutage: true,
  },
  budget_spent: {
    fix: 'It goes when the budget has room. Name another model or effort, or change `budgets` in config.json.',
    waitingFor: 'limit',
    tries: ENDLESS,
    passes: true,
  },
  account_changed: {
    fix: 'Sign in to the earlier account again, or run `tabtether cancel KEY` and ask anew.',
    waitingFor: 'login',
    tries: ENDLESS,
    needsPerson: true,
    isOutage: true,
  },
  list_unavailable: {
    fix: 'Try again in a few minutes: ChatGPT throttles its list of chats.',
    waitingFor: 'conversation',
    tries: 9,
    longestPause: 150,
    needsPerson: true,
  },

  // One conversation. Throttling looks like a deleted chat and lasts minutes, so a failed load gets many slow tries.
  cannot_load: {
    fix: 'Check that the conversation or project opens in this account. ChatGPT also says this when throttling.',
    scope: 'target',
    waitingFor: 'conversation',
    tries: 9,
    longestPause: 150,
    spreads: 'account',
    isUnopened: true,
    needsPerson: true,
    passes: true,
  },
  COMPUTER_CHATGPT_CONVERSATION_CONTENT_UNAVAILABLE: {
    fix: 'Check that the conversation opens in this account.',
    scope: 'target',
    waitingFor: 'conversation',
    tries: 6,
    longestPause: 150,
    isUnopened: true,
    needsPerson: true,
    passes: true,
  },
  conversation_full: {
    fix: '`tabtether compact KEY` carries the conversation over into a new chat.',
    retryable: false,
    scope: 'target',
  },
  conversation_archived: {
    fix: 'Unarchive the chat in ChatGPT, then run `tabtether resend KEY`.',
    retryable: false,
    scope: 'target',
    tries: 2,
    reloadAfter: 0,
  },
  answer_choice: {
    fix: "Choose one of the two answers in ChatGPT's tab.",
    scope: 'target',
    waitingFor: 'conversation',
    tries: ENDLESS,
    longestPause: 30,
    needsPerson: true,
  },
  approval_needed: {
    fix: "Answer the request in ChatGPT's tab; the turn then goes on.",
    scope: 'target',
    waitingFor: 'approval',
    tries: ENDLESS,
    longestPause: 30,
    needsPerson: true,
  },
  provider_busy: {
    fix: 'Wait for the answer that is being written.',
    waitingFor: 'conversation',
    tries: ENDLESS,
    longestPause: 30,
  },
  provider_recovery_stop_pending: {
    fix: 'Wait for the live turn to end, or stop it.',
    waitingFor: 'conversation',
    tries: ENDLESS,
    longestPause: 30,
  },
  stop_unconfirmed: {
    fix: 'ChatGPT may still be writing. `tabtether resend KEY` sends it as soon as the conversation is idle.',
    retryable: false,
    waitingFor: 'conversation',
  },
  already_delivered: {
    fix: 'Run `tabtether wait KEY`.',
    retryable: false,
    waitingFor: 'conversation',
    tries: 6,
    longestPause: 30,
  },
  turn_stalled: { fix: 'Look at the tab. `tabtether resolve KEY --abandon` gives the turn up.', needsPerson: true },
  predecessor_failed: {
    fix: 'Settle the turn named by --after, then run `tabtether resend KEY`.',
    retryable: false,
    needsPerson: true,
  },

  // The page and its composer.
  dialog_open: {
    fix: "Answer or close the dialog in ChatGPT's tab.",
    waitingFor: 'conversation',
    tries: ENDLESS,
    longestPause: 30,
    spreads: 'browser',
    needsPerson: true,
  },
  layout_unknown: { fix: `${RUN_DOCTOR} Meanwhile \`ask --manual\` works.`, ...CHANGED_PAGE },
  composer_missing: { fix: RUN_DOCTOR, ...CHANGED_PAGE },
  send_button_missing: { fix: RUN_DOCTOR, ...CHANGED_PAGE },
  composer_not_empty: {
    fix: 'Send or clear the draft in ChatGPT, or use --draft stash.',
    waitingFor: 'draft',
    tries: ENDLESS,
    longestPause: 30,
    needsPerson: true,
  },
  composer_write_unconfirmed: {
    fix: 'Run `tabtether resend KEY`. If it recurs, attach the text as a file.',
    tries: 3,
    longestPause: 1,
  },
  // A page whose session has expired may show that only after a load, which the second try brings.
  upload_failed: { fix: 'Check that ChatGPT accepts this kind of file, then run `tabtether resend KEY`.', tries: 2 },
  model_unavailable: { fix: 'Name one of the listed models, or none.', retryable: false },
  effort_unavailable: { fix: 'Name one of the listed efforts, or none.', retryable: false },
  tool_unavailable: { fix: 'Name one of the listed tools or apps, or none.', retryable: false },
  file_unavailable: { fix: 'Show the tab, then run `tabtether files KEY --save DIR` again.', scope: 'file' },
  witness_missing: { fix: 'Reload the tab, then run `tabtether files KEY --save DIR` again.', scope: 'file' },

  // The browser and its tabs.
  provider_disconnected: {
    fix: 'Start the browser that has the extension. `tabtether status` shows what is missing.',
    tries: ENDLESS,
    longestPause: 1,
    passes: true,
    failsOver: true,
    isOutage: true,
  },
  command_timeout: { fix: TRY_AGAIN, tries: 6, passes: true, failsOver: true },
  tab_lost: { fix: TRY_AGAIN, tries: 10, passes: true, failsOver: true },
  site_access_withheld: {
    fix: "On the browser's extensions page, give tabtether access to chatgpt.com. Waiting turns then go on.",
    scope: 'browser',
    tries: ENDLESS,
    stopsLoads: true,
    needsPerson: true,
    humanAction: 'grant_permission',
    failsOver: true,
    isOutage: true,
  },
  tab_not_drawn: {
    fix: 'Show the tab. If it is one that tabtether opened, run `tabtether doctor`.',
    tries: 6,
    passes: true,
  },
  tab_frozen: {
    fix: "Click the chat's tab in the browser, which wakes it.",
    tries: ENDLESS,
    needsPerson: true,
    passes: true,
    isOutage: true,
  },
  tab_not_open: { fix: 'Open the conversation, or pass createIfMissing.', tries: 10, passes: true, failsOver: true },
  tab_in_view: { fix: 'Switch away from the tab, or close it, then try again.', tries: 10, passes: true },
  tab_pool_full: {
    fix: 'Release some targets, or raise tabs.max in config.json.',
    waitingFor: 'pacing',
    tries: ENDLESS,
    longestPause: 5,
    passes: true,
    failsOver: true,
    isOutage: true,
  },
  target_identity_changed: { fix: TRY_AGAIN, tries: 6 },
  permit_refused: { fix: TRY_AGAIN, tries: 6, passes: true },
  permit_expired: { fix: TRY_AGAIN, tries: 6, passes: true },

  // The broker.
  paced: { fix: TRY_AGAIN, waitingFor: 'pacing', tries: ENDLESS, freeTries: 3, passes: true },
  load_budget: {
    fix: 'It goes on by itself. ChatGPT locks out an account that loads too much; pacing.loadGapMs sets the pace.',
    waitingFor: 'pacing',
    tries: ENDLESS,
    passes: true,
    isOutage: true,
  },
  paused: { fix: 'Run `tabtether resume`.', waitingFor: 'pacing', tries: ENDLESS, longestPause: 0, passes: true },
  journal_write_failed: {
    fix: 'Free some disk space, or make the home writable; the broker goes on by itself.',
    tries: ENDLESS,
    longestPause: 5,
    passes: true,
    isOutage: true,
  },
  broker_unavailable: {
    fix: 'Run `tabtether broker` to see why it does not start.',
    tries: ENDLESS,
    longestPause: 1,
    passes: true,
  },
  broker_unresponsive: {
    fix: 'Continue that process (`kill -CONT PID`) or end it (`kill -9 PID`); no turn is lost.',
    passes: true,
  },
  outcome_unknown: { fix: 'Repeat the call with the same key, or run `tabtether wait KEY`.', passes: true },
  key_unseen: {
    fix: 'Check the key. To send under it, repeat the request, then run `tabtether resend KEY`.',
    retryable: false,
    passes: true,
  },
  send_by_passed: { fix: '`tabtether resend KEY` sends it all the same.', retryable: false, passes: true },
} satisfies Record<string, TroubleRow>;

export const TROUBLES = Object.fromEntries(Object.entries(ROWS).map(([code, row]) => [code, completed(row)])) as Record<
  keyof typeof ROWS,
  TroubleRule
>;

const UNLISTED = completed({ fix: '' });

/** An error that has no row would only come again, so it ends an unsent turn at once. */
export function ruleFor(code = ''): TroubleRule {
  return Object.hasOwn(TROUBLES, code) ? TROUBLES[code as keyof typeof ROWS] : UNLISTED;
}

/** Every other turn of the browser, the account or the model would meet it too. */
export function blocksOthers(code: string): boolean {
  const { scope } = ruleFor(code);
  return scope === 'browser' || scope === 'account' || scope === 'model';
}

/** The browser can neither send nor read until the person signs in or completes a check. */
export function needsSignIn(code?: string): boolean {
  const { scope, stopsLoads } = ruleFor(code);
  return scope === 'browser' && stopsLoads === true;
}

/** One of ChatGPT's limits, which lasts for a set time. */
export function isLimit(code?: string): boolean {
  const { scope } = ruleFor(code);
  return scope === 'account' || scope === 'model';
}
