import type { ErrorCode } from '../../shared/errors.js';
import type { ComposerTrouble } from '../../shared/wire/provider/command-parts.js';

/** A reason not to go on. The advice for each code stays with the broker, which keeps it out of every page. */
export class Refused extends Error {
  constructor(readonly trouble: ComposerTrouble) {
    super(trouble.message);
  }
}

export function refuse(code: ErrorCode, message: string, more: Partial<ComposerTrouble> = {}): never {
  throw new Refused({ code, message, ...more });
}

export function troubleFrom(error: unknown): ComposerTrouble {
  return error instanceof Refused ? error.trouble : { code: 'internal_error', message: String(error) };
}
