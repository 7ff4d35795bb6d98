import { appendFileSync, renameSync, statSync } from 'node:fs';
import { TabtetherError } from '../../shared/errors.js';
import type { Log } from './base.js';

const MAX_LOG_BYTES = 2 * 1024 * 1024;

/** A message can quote a prompt or the page, so an error is logged by its code, or its kind and place. */
function describe(error: unknown): string {
  if (error instanceof TabtetherError) return error.code.startsWith('journal_') ? error.message : error.code;
  if (!(error instanceof Error)) return typeof error;
  return [error.name, ...(error.stack?.match(/(?<=^ {4}at ).*:\d+:\d+\)?$/gm) ?? []).slice(0, 6)].join(' < ');
}

export function openLog(path: string): Log {
  const note: Log['note'] = (what, detail) => {
    try {
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.1`);
      appendFileSync(path, `${JSON.stringify({ at: new Date().toISOString(), what, ...detail })}\n`, { mode: 0o600 });
    } catch {
      // With a full disk there is nowhere to say so, and the broker must go on.
    }
  };
  return { note, fault: (during, error) => note('fault', { during, error: describe(error) }) };
}
