import type { ErrorCode } from '../error-codes.js';
import type { Trouble } from '../wire/answer.js';
import { type Fields, fields, parseJson, text } from './json.js';

export const trouble = (code: ErrorCode, message: string): Trouble => ({ code, message });

export interface Refusal {
  /** 0 if no response came. */
  status: number;
  body: string;
  /** The response's `cf-mitigated` and `retry-after` headers. */
  mitigated?: string | null;
  retryAfter?: string | null;
}

function codeOf(siteCode: string, status?: number): ErrorCode | undefined {
  if (siteCode === 'conversation_too_large') return 'conversation_full';
  if (/cap_exceeded|usage_limit/.test(siteCode)) return 'usage_cap';
  if (status === 413 || /message_length_exceeds|input_too_large/.test(siteCode)) return 'message_too_long';
  if (status === 429 || /rate_limit|too_many_requests/.test(siteCode)) return 'rate_limit';
  return status === 401 ? 'signed_out' : undefined;
}

function described(code: ErrorCode, detail: unknown, otherwise: string, waitSeconds: unknown): Trouble {
  const said = text(detail) || text(fields(detail).message);
  const found = trouble(code, said ? `ChatGPT said: ${said.slice(0, 300)}` : otherwise);
  const retryAfterMs = Math.ceil(Number(text(waitSeconds) || (typeof waitSeconds === 'number' && waitSeconds)) * 1000);
  return retryAfterMs > 0 && retryAfterMs < Infinity ? { ...found, retryAfterMs } : found;
}

/** A body that is not JSON is never quoted: a challenge page holds tokens. */
export function httpTrouble({ status, body, mitigated, retryAfter }: Refusal, otherwise: ErrorCode): Trouble {
  if (mitigated === 'challenge' || (status === 403 && /_cf_chl|challenge-form|Just a moment/.test(body)))
    return trouble('challenge', 'ChatGPT asks for a check that a person must complete.');
  const json = fields(parseJson(body));
  const detail = json.detail ?? json.error ?? json;
  const { code, clears_in } = fields(detail);
  return described(
    codeOf(text(code) || text(detail), status) ?? (clears_in ? 'usage_cap' : otherwise),
    detail,
    status ? `ChatGPT answered with HTTP ${status}.` : 'The request to ChatGPT got no response.',
    clears_in ?? retryAfter,
  );
}

/** The error in an event or in a delta's document, if any. */
export function streamTrouble({ error, error_code, clears_in }: Fields): Trouble | undefined {
  if (!error && !error_code) return undefined;
  const code = codeOf(text(error_code) || text(fields(error).code)) ?? 'turn_failed';
  return described(code, error || error_code, 'ChatGPT reported an error.', clears_in ?? fields(error).clears_in);
}
