import type { ErrorInfo } from '../../../shared/errors.js';
import type { Turn, TurnState } from '../../../shared/wire/turn.js';
import type { SecretFile } from '../files/screen.js';
import type { AskOptions } from '../request.js';

/** The options of `ask` count for each row that does not set its own. */
export interface BatchOptions
  extends Omit<AskOptions, 'key' | 'prompt' | 'files' | 'stdin' | 'promptSource' | 'joinOnly'> {
  /** CSV or JSON lines. Paths in its cells are relative to its folder. */
  file?: string;
  /** In place of a file. */
  rows?: Record<string, unknown>[];
  /** The folder for `<id>.md`, the results and the run's record. A new or empty one is a new run. */
  out: string;
  /** Makes each prompt: `{column}` stands for that cell. */
  template?: string;
  /** Of a file without a byte-order mark. The default is UTF-8. */
  encoding?: string;
  /** Columns with an option's name that are the sheet's own data, and those that do set the option. */
  dataColumns?: string[];
  optionColumns?: string[];
  /** The rows to ask again: `failed`, `lossy`, `all`, or ids. */
  redo?: string | string[];
  /** Each row's first key is this and its id. The default is particular to the run. */
  prefix?: string;
  /** Only check and count the rows. */
  dryRun?: boolean;
  /** When it passes, the rows are given as they stand. Zero queues them and does not wait. */
  timeoutMs?: number;
  /** Ends the batch like the timeout. Queued turns go on. */
  signal?: AbortSignal;
  /** Ends the batch too, and withdraws the unsent turns that this run has queued. Another run queues them again. */
  withdrawSignal?: AbortSignal;
  onChecked?: (plan: BatchPlan) => void;
  /** Something that the person should know, and that stops nothing. */
  onNote?: (note: string) => void;
  onProgress?: (progress: BatchProgress) => void;
}

export type Standing = 'new' | 'changed' | 'redo' | 'unfinished' | 'done';

export interface BatchPlan {
  prefix: string;
  total: number;
  estimatedTokens: number;
  /** Those that are neither an option nor a place of the template. */
  ignoredColumns: string[];
  secrets: SecretFile[];
  /** How the rows stand before anything is sent. `unfinished` ones were asked for, and have no answer yet. */
  standing: Record<Standing, number>;
}

export interface BatchRow {
  id: string;
  key: string;
  /**
   * A turn's state, but `lossy` for an answer that is not what was asked for, and `extract_failed` for one without the
   * part. Without a turn: `changed` if its own key was used for another request, `rejected`, or `not_queued`.
   */
  state: TurnState | 'lossy' | 'extract_failed' | 'changed' | 'rejected' | 'not_queued';
  /** The answer's file. */
  path?: string;
  conversationUrl?: string;
  model?: string;
  lossy?: string;
  /** Each way in which its answer is not what was asked for, `lossy` among them. */
  shortfalls?: string[];
  /** The paths of the images and files that ChatGPT made. */
  madeFiles?: string[];
  resendable?: boolean;
  /** Its own key already had a turn, from another run. */
  reused?: boolean;
  /** Why it has no answer, or no file. */
  error?: ErrorInfo;
}

export interface BatchProgress {
  total: number;
  ended: number;
  /** Of those that have ended, and of the others. */
  done: number;
  running: number;
  waiting: number;
  /** From the pace of this run. */
  remainingMs?: number;
  /** The row that has just ended. */
  row?: BatchRow;
  /** The first turn that waits, or else that runs, which tells what the batch waits for. */
  next?: Turn;
}

export interface BatchResult extends BatchPlan {
  /** The path of results.csv, or of the file beside it if a person has changed that. A dry run does not write it. */
  results: string;
  /** Why the results could not be written at the end. The same run writes them, and sends nothing. */
  resultsError?: ErrorInfo;
  counts: Partial<Record<BatchRow['state'], number>>;
  rows: BatchRow[];
}
