import { ERROR_CODES, type ErrorCode, WRONG_CALLS } from './error-codes.js';
import type { TroubleRule } from './trouble-rule.js';
import { ruleFor } from './troubles.js';

export type { ErrorCode };

/** An error as it is stored and sent. The code is a string, since a newer broker may know more codes. */
export interface ErrorInfo {
  code: string;
  message: string;
  fix: string;
  retryable: boolean;
}

export function describeError(code: string, message: string): ErrorInfo {
  const { fix, retryable } = Object.hasOwn(ERROR_CODES, code)
    ? ERROR_CODES[code as ErrorCode]
    : ERROR_CODES.internal_error;
  return { code, message, fix, retryable };
}

export class TabtetherError extends Error implements ErrorInfo {
  override readonly name = 'TabtetherError';
  readonly code: string;
  readonly fix: string;
  readonly retryable: boolean;

  constructor(code: ErrorCode, message: string, advice: Partial<Pick<ErrorInfo, 'fix' | 'retryable'>> = {}) {
    super(message);
    const usual = describeError(code, message);
    this.code = code;
    this.fix = advice.fix ?? usual.fix;
    this.retryable = advice.retryable ?? usual.retryable;
  }

  static from(info: { code: string; message: string; fix?: string; retryable?: boolean }): TabtetherError {
    return new TabtetherError(info.code as ErrorCode, info.message, info);
  }
}

export function toErrorInfo(error: unknown): ErrorInfo {
  if (!(error instanceof TabtetherError)) {
    return describeError('internal_error', error instanceof Error ? error.message : String(error));
  }
  return { code: error.code, message: error.message, fix: error.fix, retryable: error.retryable };
}

export function hasCode(error: unknown, ...codes: ErrorCode[]): error is TabtetherError {
  return error instanceof TabtetherError && codes.includes(error.code as ErrorCode);
}

/** The row in the table of troubles for anything that was thrown. */
export function ruleOf(error: unknown): TroubleRule {
  return ruleFor(toErrorInfo(error).code);
}

export function isWrongCall(code: string): boolean {
  return Object.hasOwn(WRONG_CALLS, code);
}
