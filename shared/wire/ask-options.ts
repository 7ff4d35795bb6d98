// The options of `ask`. The socket's schema, the library's types, the flags, a batch's columns, the MCP tool's fields,
// what a turn stores and its digest are all made from this table.
import { COMPOSER_OPTIONS } from './composer-options.js';
import type { OptionRow, OptionRows } from './option-row.js';

export const ASK_OPTIONS = {
  /** Without one, the call joins an identical unfinished request, or gets a new key. */
  key: {
    value: 'name',
    readBy: 'intake',
    digest: false,
    cli: {
      flag: '-k, --key <key>',
      group: 'What to send',
      help: 'names the request; a repeat never sends again',
      batch: false,
    },
    mcp:
      'A name for this one message, unique for all time: say, the task, the date and a step. ' +
      'Use the same key to repeat the call, and a new key only to send another message.',
  },
  /** Paths, folders and globs; `!` in front excludes. Text files become one bundle, and others are uploaded. */
  files: {
    value: 'patterns',
    readBy: 'client',
    digest: 'derived',
    cli: {
      flag: '-f, --file <glob>',
      group: 'What to send',
      help: 'a file, folder or glob; !glob excludes; - is standard input; repeatable',
      batch: false,
    },
    mcp: 'Paths or globs of files to attach.',
  },
  zip: {
    value: 'switch',
    readBy: 'client',
    digest: 'derived',
    cli: { flag: '--zip', group: 'What to send', help: 'send the files as one archive', batch: false, column: false },
    mcp: 'Send the files as one zip archive, which ChatGPT opens with code.',
  },
  /** The client adds their text. Only their names are in the digest, so a repeat joins although they have grown. */
  context: {
    value: 'patterns',
    readBy: 'intake',
    digest: 13,
    cli: {
      flag: '--context <url>',
      group: 'What to send',
      help: "add the text of another conversation, or of a key's; repeatable",
      batch: false,
      column: false,
    },
    mcp: 'Other conversations, by URL or key, whose text goes with the prompt.',
  },
  conversation: {
    value: 'text',
    readBy: 'intake',
    digest: 'derived',
    cli: {
      flag: '-c, --conversation <url>',
      group: 'Where',
      help: "continue this conversation (a URL, an id, a turn's key, or current)",
      batch: false,
    },
    mcp: 'The URL or id of a conversation to continue, or "current" for the one that the user is looking at. The default is a new chat.',
  },
  after: {
    value: 'name',
    readBy: 'turn',
    digest: 3,
    cli: {
      flag: '--after <key>',
      group: 'Where',
      help: "continue that turn's conversation, once it is done",
      batch: false,
    },
    mcp: 'The key of an earlier ask: continue its conversation once it is answered.',
  },
  continue: {
    value: 'switch',
    readBy: 'intake',
    digest: 'derived',
    cli: {
      flag: '--continue',
      group: 'Where',
      help: 'continue the last turn that was asked from this folder',
      batch: false,
      column: false,
    },
    mcp: 'Continue the conversation of the last turn that was asked from this folder.',
  },
  interrupt: {
    value: 'switch',
    readBy: 'turn',
    digest: 14,
    cli: {
      flag: '--interrupt',
      group: 'When',
      help: "stop the conversation's running turn, then send",
      batch: false,
      column: false,
    },
    mcp: "Stop the conversation's running turn, and send once ChatGPT has confirmed that.",
  },
  project: {
    value: 'text',
    readBy: 'intake',
    digest: 'derived',
    cli: { flag: '--project <url>', group: 'Where', help: 'start a new chat in this project' },
    mcp: 'The URL of a ChatGPT project in which to start the new chat.',
  },
  ...COMPOSER_OPTIONS,
  account: {
    value: 'name',
    readBy: 'intake',
    digest: 10,
    cli: { flag: '--account <name>', group: 'Where', help: 'the account, if several are connected' },
    mcp: 'The account label, needed only when several browsers are connected.',
  },
  /** Send a prompt, file or upload that holds a secret. */
  allowSecrets: {
    value: 'switch',
    readBy: 'client',
    digest: false,
    cli: { flag: '--allow-secrets', group: 'What to send', help: 'send a key, token or password all the same' },
    mcp: 'Send a key, token or password, if the user says so. It counts only if they started this server with --allow-secrets.',
  },
  /** False omits the line by which a lost turn is found. */
  marker: {
    value: 'switch',
    readBy: 'intake',
    digest: 'derived',
    cli: { flag: '--no-marker', group: 'What to send', help: 'omit the line by which a lost turn is found' },
  },
  ifLastMessage: {
    value: 'name',
    readBy: 'turn',
    digest: 4,
    cli: {
      flag: '--if-last-message <id>',
      group: 'When',
      help: 'send only if the conversation ends with this one',
      batch: false,
    },
  },
  manual: {
    value: 'switch',
    readBy: 'turn',
    digest: 2,
    cli: { flag: '--manual', group: 'When', help: 'you paste and send; tabtether collects the answer', batch: false },
  },
  draft: {
    value: ['wait', 'stash', 'fail'],
    readBy: 'turn',
    digest: false,
    cli: { flag: '--draft <action>', group: 'When', help: 'if a draft is in the way' },
  },
  priority: {
    value: 'integer',
    readBy: 'turn',
    digest: false,
    cli: { flag: '--priority <number>', group: 'When', help: 'a higher one goes first' },
  },
  /** Give up as `not_sent` unless Send is pressed within this many milliseconds. */
  sendByMs: {
    value: 'duration',
    readBy: 'intake',
    digest: false,
    cli: { flag: '--send-by <duration>', group: 'When', help: 'give up, unsent, after this long' },
  },
  /** Send again, a bounded number of times, if ChatGPT refuses the prompt. Waits then give the newest resend. */
  resendRefused: {
    value: 'switch',
    readBy: 'turn',
    digest: false,
    cli: { flag: '--resend-refused', group: 'When', help: 'send again, a few times, if ChatGPT refuses it' },
    mcp: 'If ChatGPT refuses the prompt, as at a limit, send it again when the cause has gone.',
  },
  /** False only lists the answer's images and files, and does not store them. */
  fetchFiles: { value: 'switch', readBy: 'turn', digest: false },
  title: {
    value: 'name',
    readBy: 'turn',
    digest: 11,
    cli: { flag: '--title <text>', group: 'Afterwards', help: 'name the conversation', batch: false },
    mcp: 'A name for the conversation, given once it is answered.',
  },
  archive: {
    value: 'switch',
    readBy: 'turn',
    digest: 12,
    cli: {
      flag: '--archive',
      group: 'Afterwards',
      help: 'archive the conversation',
      batch: 'archive each conversation',
    },
    mcp: 'Archive the conversation once it is answered.',
  },
  save: {
    value: 'text',
    readBy: 'client',
    digest: false,
    cli: {
      flag: '--save <dir>',
      group: 'Waiting',
      help: "also copy the answer's images and files to this folder",
      batch: "write each answer's images and files to <dir>/<id>",
    },
    mcp: "A folder for the answer's images and files. Without one, they stay in tabtether's home.",
  },
  extract: {
    value: 'keyword',
    readBy: 'client',
    digest: false,
    cli: {
      flag: '--extract <part>',
      group: 'Waiting',
      help: 'print only its json, code, code:LANGUAGE, code:last or code:all',
      batch: 'write only its json, code, code:LANGUAGE, code:last or code:all',
    },
  },
} as const satisfies OptionRows;

type Table = typeof ASK_OPTIONS;
export type OptionName = keyof Table;

export const OPTION_ROWS = Object.entries(ASK_OPTIONS) as [OptionName, OptionRow][];

export type RowsReadBy<Reader extends OptionRow['readBy']> = {
  [Name in OptionName as Table[Name]['readBy'] extends Reader ? Name : never]: Table[Name];
};

export function rowsReadBy<Reader extends OptionRow['readBy']>(...readers: Reader[]): RowsReadBy<Reader> {
  const rows = OPTION_ROWS.filter(([, { readBy }]) => readers.includes(readBy as Reader));
  return Object.fromEntries(rows) as RowsReadBy<Reader>;
}
