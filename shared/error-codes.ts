interface Advice {
  fix: string;
  retryable: boolean;
}

const final = (fix: string): Advice => ({ fix, retryable: false });
const passing = (fix: string): Advice => ({ fix, retryable: true });

const PASTE_URL = 'Copy the address of the conversation from the browser: https://chatgpt.com/c/<id>.';
const RUN_DOCTOR = 'Run `tabtether doctor`; a selector override in config.json can mend a changed page.';
const TRY_AGAIN = 'Try again in a moment.';

/** Calls that are wrong as given. The command line exits 2 for these. */
export const WRONG_CALLS = {
  CHATGPT_CONVERSATION_URL_INVALID: final(PASTE_URL),
  CHATGPT_CONVERSATION_ID_MISSING: final(PASTE_URL),
  CHATGPT_CONVERSATION_ID_INVALID: final('Use a saved conversation, once its address shows its lasting id.'),
  project_url_invalid: final("Copy the project's address from the browser: https://chatgpt.com/g/g-p-<id>/project."),
  invalid_request: final('Correct the call; `tabtether help` and docs/socket.md list what is accepted.'),
  method_unknown: final('See docs/socket.md for the methods.'),
  line_too_long: final('Keep a socket line under 32 MB; pass large files by path.'),
  prompt_required: final('Give a prompt with some text in it.'),
  prompt_invalid: final('Save the prompt as UTF-8 text without control characters, or attach it as a file.'),
  prompt_too_large: final('Shorten the prompt to 4 MB, or attach the bulk as a file.'),
  file_missing: final('Check the path or pattern, and whether .gitignore excludes it.'),
  file_unreadable: final("Check the file's permissions."),
  file_empty: final('Leave the empty file out.'),
  file_too_large: final('Keep each file under 100 MB.'),
  secret_found: final('Take the secret out. Only its owner should send it all the same, with --allow-secrets.'),
  too_many_uploads: final('Attach at most 20 files to one turn.'),
  key_conflict: final(
    '`tabtether wait KEY` gives the answer to the earlier request. Use a new key only to send another message.',
  ),
  key_unknown: final('`tabtether list` shows the known keys.'),
  state_conflict: final('`tabtether show KEY` gives the state that the turn is in now.'),
  account_ambiguous: final('Name one with --account, or give both one label with `tabtether providers --label`.'),
  account_unknown: final('`tabtether providers` lists the accounts.'),
  provider_unknown: final('`tabtether providers` lists the providers.'),
  not_resendable: final('`tabtether show KEY` gives the evidence. To ask again all the same, use a new key.'),
  batch_invalid: final('Correct that row; nothing was queued.'),
  target_unknown: final('Get a target from ensureExact or openBootstrap first.'),
};

export const ERROR_CODES = {
  ...WRONG_CALLS,

  config_invalid: final('Correct config.json, or delete it to get the defaults.'),
  home_invalid: final('Set TABTETHER_HOME to a short path of a folder that is yours.'),
  journal_damaged: final(
    'Restore journal.db from a backup. If there is none, move it away and run `tabtether setup --new-journal`.',
  ),
  journal_lost: final('Put the newest journal.db back. If it is gone for good, run `tabtether setup --new-journal`.'),
  text_erased: final('`tabtether read KEY` gives the conversation, if ChatGPT still has it.'),
  journal_newer: final('Upgrade tabtether to the version that wrote this journal.'),
  journal_write_failed: passing('Free some disk space, or make the home writable; the broker goes on by itself.'),
  broker_running: final('Use the running broker, or end it with `tabtether broker stop`.'),
  broker_unavailable: passing('Run `tabtether broker` to see why it does not start.'),
  broker_unresponsive: passing('Continue that process (`kill -CONT PID`) or end it (`kill -9 PID`); no turn is lost.'),
  service_failed: final('Run the named command yourself to see why it fails.'),
  extract_failed: final('`tabtether wait KEY` gives the whole answer.'),
  version_mismatch: final('Run `tabtether setup`.'),
  outcome_unknown: passing('Repeat the call with the same key, or run `tabtether wait KEY`.'),
  client_closed: final('Call connect() again.'),
  browser_missing: final('Install Chrome, Chromium, Edge, Brave, Vivaldi or Firefox, or name one with --browser.'),
  platform_unsupported: final('Use Linux, macOS, Windows or WSL, with a browser that is not a snap or Flatpak.'),
  output_unwritable: final('Choose another --output path; `tabtether wait KEY` gives the answer again.'),
  internal_error: passing('See broker.log in the home folder, and report it.'),

  provider_disconnected: passing('Start the browser that has the extension. `tabtether status` shows what is missing.'),
  command_timeout: passing(TRY_AGAIN),
  tab_lost: passing(TRY_AGAIN),
  tab_not_open: passing('Open the conversation, or pass createIfMissing.'),
  tab_in_view: passing('Switch away from the tab, or close it, then try again.'),
  tab_pool_full: passing('Release some targets, or raise tabs.max in config.json.'),
  COMPUTER_CHATGPT_CONVERSATION_CONTENT_UNAVAILABLE: passing('Check that the conversation opens in this account.'),

  signed_out: passing('Sign in to ChatGPT in the browser; waiting turns then go on.'),
  challenge: passing("Complete the check in ChatGPT's tab; waiting turns then go on."),
  usage_cap: passing('Wait for the limit to reset, or choose another model. `tabtether resume` tries again now.'),
  rate_limit: passing('Sending resumes by itself, or now with `tabtether resume`. Raise pacing.minGapMs if it recurs.'),
  conversation_full: final('Start a new conversation.'),
  cannot_load: passing('Check that the conversation opens in this account. ChatGPT also says this when throttling.'),
  dialog_open: passing("Answer or close the dialog in ChatGPT's tab."),
  answer_choice: passing("Choose one of the two answers in ChatGPT's tab."),
  approval_needed: passing("Answer the request in ChatGPT's tab; the turn then goes on."),
  account_changed: passing('Sign in to the earlier account again, or run `tabtether cancel KEY` and ask anew.'),
  list_unavailable: passing('Try again in a few minutes: ChatGPT throttles its list of chats.'),
  change_failed: passing("Try again, or make the change in ChatGPT's own menu."),
  file_unavailable: passing('Show the tab, then run `tabtether files KEY --save DIR` again.'),
  witness_missing: passing('Reload the tab, then run `tabtether files KEY --save DIR` again.'),
  file_expired: final('Ask ChatGPT to make the file again, under a new key.'),
  layout_unknown: passing(`${RUN_DOCTOR} Meanwhile \`ask --manual\` works.`),

  paced: passing(TRY_AGAIN),
  paused: passing('Run `tabtether resume`.'),
  provider_busy: passing('Wait for the answer that is being written.'),
  provider_recovery_stop_pending: passing('Wait for the live turn to end, or stop it.'),
  composer_not_empty: passing('Send or clear the draft in ChatGPT, or use --draft stash.'),
  composer_missing: passing(RUN_DOCTOR),
  composer_write_unconfirmed: passing('Retry. If it recurs, attach the text as a file.'),
  composer_resume_empty: final('Dispatch in the mode `send`.'),
  composer_resume_mismatch: final('Look at the draft in ChatGPT: it is not this prompt.'),
  prompt_became_attachment: passing('Use `ask`, which sends a long prompt as an attachment.'),
  send_button_missing: passing(RUN_DOCTOR),
  send_button_disabled: passing('Shorten the prompt, or look in the tab for the reason.'),
  target_identity_changed: passing(TRY_AGAIN),
  conversation_moved: final('Read the conversation, then ask under a new key.'),
  work_mode: passing("Switch ChatGPT's home page from Work to Chat."),
  model_unavailable: final('Name one of the listed models, or none.'),
  effort_unavailable: final('Name one of the listed efforts, or none.'),
  tool_unavailable: final('Name one of the listed tools or apps, or none.'),
  temporary_unavailable: final('Ask without --temporary, or check that this account offers temporary chats.'),
  temporary_chat_lost: final('A temporary chat cannot be reopened. Start another with `tabtether ask --temporary`.'),
  steer_unsupported: final('Wait for the answer, and follow it up with `tabtether ask --after`.'),
  turn_ended: final('Follow the answer up with `tabtether ask --after`.'),
  upload_failed: passing('Check that ChatGPT accepts this kind of file, then retry.'),
  permit_refused: passing(TRY_AGAIN),
  permit_expired: passing(TRY_AGAIN),
  already_delivered: final('Run `tabtether wait KEY`.'),
  cancelled: final('`tabtether retry KEY` queues it again.'),
  withdrawn: final('Run the same command again, or `tabtether retry KEY`, to queue it again.'),
  send_by_passed: final('`tabtether retry KEY` sends it all the same.'),
  predecessor_failed: final('Settle the turn named by --after, then run `tabtether retry KEY`.'),
  key_unseen: final('Check the key. To send under it, repeat the request, then run `tabtether retry KEY`.'),

  delivery_unknown: final(
    'Do not resend. Run `tabtether recheck KEY`, or look yourself and run `tabtether resolve KEY`.',
  ),
  resent: final('Wait for the key in `resentAs`.'),
  turn_stalled: passing('Look at the tab. `tabtether resolve KEY --abandon` gives the turn up.'),
  abandoned: final('Any resend takes a new key.'),
  message_too_long: final('Shorten the prompt, and ask under a new key.'),
  turn_failed: final('`tabtether recheck KEY` reads it again. To ask again, use a new key.'),
  interrupted: final('`tabtether recheck KEY` reads it again. To ask again, use a new key.'),
  stopped: final('To go on, ask in the same conversation under a new key.'),
};

export type ErrorCode = keyof typeof ERROR_CODES;
