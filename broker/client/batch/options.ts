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
  /** The folder for `<id>.md` and `results.csv`. */
  out: string;
  /** Makes each prompt: `{column}` stands for that cell. */
  template?: string;
  /** Of a file without a byte-order mark. The default is UTF-8. */
  encoding?: string;
  /** Each key is this and the row's id. The default is particular to `out`. */
  prefix?: string;
  /** Only check the rows. */
  dryRun?: boolean;
  /** When it passes, the rows are given as they stand. Zero queues them and does not wait. */
  timeoutMs?: number;
  /** Ends the batch like the timeout. Queued turns go on. */
  signal?: AbortSignal;
  /** Ends the batch too, and withdraws the unsent turns that this run has queued. Another run queues them again. */
  withdrawSignal?: AbortSignal;
  onChecked?: (plan: BatchPlan) => void;
  onProgress?: (progress: BatchProgress) => void;
}

export interface BatchPlan {
  prefix: string;
  total: number;
  estimatedTokens: number;
  /** Those that are neither an option nor a place of the template. */
  ignoredColumns: string[];
  secrets: SecretFile[];
}

export interface BatchRow {
  id: string;
  key: string;
  /** A turn's state; `changed` if the key was used for another request; `rejected` by the broker; or `not_queued`. */
  state: TurnState | 'changed' | 'rejected' | 'not_queued';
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
  /** Beside `done`: why its file could not be made. */
  error?: ErrorInfo;
}

export interface BatchProgress {
  total: number;
  ended: number;
  /** From the pace of this run. */
  remainingMs?: number;
  /** The row that has just ended. */
  row?: BatchRow;
  /** The first turn that is still under way, which tells what the batch waits for. */
  next?: Turn;
}

export interface BatchResult extends BatchPlan {
  /** The path of results.csv, which a dry run does not write. */
  results: string;
  counts: Partial<Record<BatchRow['state'], number>>;
  rows: BatchRow[];
}
