import type { Config } from '../../shared/config.js';
import type { ErrorInfo } from '../../shared/errors.js';
import type { FileStore } from './journal/file-store.js';
import type { Journal } from './journal/journal.js';
import type { Signals } from './signals.js';

export interface Settings {
  /** The last good config.json. */
  readonly config: Config;
  /** Reads the file again if it has changed, and gives what is wrong with it. */
  check(): ErrorInfo | undefined;
}

/** It takes names, ids and codes: never a prompt, an answer or a token. */
export interface Log {
  note(what: string, detail?: Record<string, string | number | undefined>): void;
  fault(during: string, error: unknown): void;
}

/** What every part of the broker stands on. */
export interface Base {
  journal: Journal;
  files: FileStore;
  settings: Settings;
  signals: Signals;
  log: Log;
}
