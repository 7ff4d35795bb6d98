import { appendFileSync, renameSync, statSync } from 'node:fs';
import { TabtetherError } from '../../shared/errors.js';
import type { Log } from './base.js';
import type { NewEvent } from './journal/event-store.js';

const MAX_LOG_BYTES = 2 * 1024 * 1024;

/** A message can quote a prompt or the page, so an error is logged by its code, or its kind and place. */
function describe(error: unknown): string {
  if (error instanceof TabtetherError) return error.code.startsWith('journal_') ? error.message : error.code;
  if (!(error instanceof Error)) return typeof error;
  return [error.name, ...(error.stack?.match(/(?<=^ {4}at ).*:\d+:\d+\)?$/gm) ?? []).slice(0, 6)].join(' < ');
}

function lineOf(what: string, detail?: object, at = new Date().toISOString()): string {
  return `${JSON.stringify({ at, what, ...detail })}\n`;
}

export interface LogFile extends Log {
  /** Events come by the thousand, so those of one moment are written together. */
  event(event: NewEvent): void;
}

export function openLog(path: string): LogFile {
  let unwritten = '';
  function flush(): void {
    const lines = unwritten;
    unwritten = '';
    if (!lines) return;
    try {
      const size = statSync(path, { throwIfNoEntry: false })?.size ?? 0;
      if (size > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
      // Clients learn from the log which process a frozen broker is.
      const head = size === 0 || size > MAX_LOG_BYTES ? lineOf('log_begun', { pid: process.pid }) : '';
      appendFileSync(path, head + lines, { mode: 0o600 });
    } catch {
      // With a full disk there is nowhere to say so, and the broker must go on.
    }
  }
  const note: Log['note'] = (what, detail) => {
    unwritten += lineOf(what, detail);
    flush();
  };
  return {
    note,
    fault: (during, error) => note('fault', { during, error: describe(error) }),
    event({ at, type, detail, ...turn }) {
      if (!unwritten) setImmediate(flush);
      unwritten += lineOf(type, { ...turn, ...detail }, at);
    },
  };
}
