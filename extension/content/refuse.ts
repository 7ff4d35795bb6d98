import type { ErrorCode } from '../../shared/errors.js';
import type { Refusal } from '../../shared/wire/results.js';

/** A reason not to go on. The advice for each code stays with the broker, which keeps it out of every page. */
export class Refused extends Error {
  constructor(readonly refusal: Refusal) {
    super(refusal.message);
  }
}

export function refuse(code: ErrorCode, message: string, more: Partial<Refusal> = {}): never {
  throw new Refused({ code, message, ...more });
}

export function refusalFrom(error: unknown): Refusal {
  return error instanceof Refused ? error.refusal : { code: 'internal_error', message: String(error) };
}
