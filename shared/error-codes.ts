// Every error code with its next step. Those that the broker waits out or tries again are in troubles.ts.
import { TROUBLES } from './troubles.js';

interface Advice {
  fix: string;
  retryable: boolean;
}

const final = (fix: string): Advice => ({ fix, retryable: false });
const passing = (fix: string): Advice => ({ fix, retryable: true });

const PASTE_URL = 'Copy the address of the conversation from the browser: https://chatgpt.com/c/<id>.';

/** Calls that are wrong as given. The command line exits 2 for these. */
export const WRONG_CALLS = {
  CHATGPT_CONVERSATION_URL_INVALID: final(PASTE_URL),
  CHATGPT_CONVERSATION_ID_MISSING: final(PASTE_URL),
  CHATGPT_CONVERSATION_ID_INVALID: final('Use a saved conversation, once its address shows its lasting id.'),
  project_url_invalid: final("Copy the project's address from the browser: https://chatgpt.com/g/g-p-<id>/project."),
  invalid_request: final('Correct the call; `tabtether help` and docs/socket.md list what is accepted.'),
  method_unknown: final('See docs/socket.md for the methods.'),
  line_too_long: final('Keep a socket line under 32 MB; pass large files by `file_write`.'),
  prompt_required: final('Give a prompt with some text in it.'),
  prompt_invalid: final('Save the prompt as UTF-8 text without control characters, or attach it as a file.'),
  prompt_too_large: final('Shorten the prompt to 4 MB, or attach the bulk as a file.'),
  file_missing: final('Check the path or pattern, and whether git ignores it.'),
  file_unreadable: final("Check the file's permissions."),
  file_empty: final('Leave the empty file out.'),
  file_too_large: final('Keep each file under 100 MB.'),
  secret_found: final('Take the secret out. Only its owner should send it all the same, with --allow-secrets.'),
  folder_not_allowed: final(
    'Do not copy the file to get around this. The user can allow a folder by adding `--allow DIR` after `tabtether mcp` in your settings.',
  ),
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
  ...TROUBLES,

  config_invalid: final('Correct config.json, or delete it to get the defaults.'),
  home_invalid: final('Set TABTETHER_HOME to a short path of a folder that is yours.'),
  journal_damaged: final(
    'Restore journal.db from a backup. If there is none, move it away and run `tabtether setup --new-journal`.',
  ),
  journal_lost: final('Put the newest journal.db back. If it is gone for good, run `tabtether setup --new-journal`.'),
  text_erased: final('`tabtether read KEY` gives the conversation, if ChatGPT still has it.'),
  journal_newer: final('Upgrade tabtether to the version that wrote this journal.'),
  broker_running: final('Use the running broker, or end it with `tabtether broker stop`.'),
  service_failed: final('Run the named command yourself to see why it fails.'),
  extract_failed: final('`tabtether wait KEY` gives the whole answer.'),
  version_mismatch: final('Run `tabtether setup`.'),
  client_closed: final('Call connect() again.'),
  browser_missing: final('Install Chrome, Chromium, Edge, Brave, Vivaldi or Firefox, or name one with --browser.'),
  platform_unsupported: final('Use Linux, macOS, Windows or WSL, with a browser that is not a snap or Flatpak.'),
  output_unwritable: final('Choose another --output path; `tabtether wait KEY` gives the answer again.'),
  internal_error: passing('See broker.log in the home folder, and report it.'),

  change_failed: passing("Try again, or make the change in ChatGPT's own menu."),
  file_expired: final('Ask ChatGPT to make the file again, under a new key.'),

  composer_resume_empty: final('Dispatch in the mode `send`.'),
  composer_resume_mismatch: final('Look at the draft in ChatGPT: it is not this prompt.'),
  prompt_became_attachment: passing('Use `ask`, which sends a long prompt as an attachment.'),
  send_button_disabled: passing('Shorten the prompt, or look in the tab for the reason.'),
  conversation_moved: final('Read the conversation, then ask under a new key.'),
  work_mode: passing("Switch ChatGPT's home page from Work to Chat."),
  temporary_unavailable: final('Ask without --temporary, or check that this account offers temporary chats.'),
  temporary_chat_lost: final('A temporary chat cannot be reopened. Start another with `tabtether ask --temporary`.'),
  steer_unsupported: final('Wait for the answer, and follow it up with `tabtether ask --after`.'),
  turn_ended: final('Follow the answer up with `tabtether ask --after`.'),
  cancelled: final('`tabtether resend KEY` queues it again.'),
  withdrawn: final('Run the same command again, or `tabtether resend KEY`, to queue it again.'),

  delivery_unknown: final(
    'Do not ask again. Run `tabtether resend KEY`, or look yourself and run `tabtether resolve KEY`.',
  ),
  resent: final('Wait for the key in `resentAs`.'),
  abandoned: final('Any resend takes a new key.'),
  message_too_long: final('Shorten the prompt, and ask under a new key.'),
  turn_failed: final('`tabtether resend KEY` reads it again. To ask again, use a new key.'),
  interrupted: final('`tabtether resend KEY` reads it again. To ask again, use a new key.'),
  stopped: final('To go on, ask in the same conversation under a new key.'),
};

export type ErrorCode = keyof typeof ERROR_CODES;
