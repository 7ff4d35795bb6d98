import type { ErrorCode } from '../../../shared/error-codes.js';
import { codeForWording } from '../../../shared/notice-wording.js';
import { isLimit } from '../../../shared/troubles.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import { type Fields, fields, parseJson, text } from '../../json.js';
import { contentOf, type Message, roleOf } from './message.js';

export const trouble = (code: ErrorCode, message: string): Trouble => ({ code, message });

export interface Refusal {
  /** 0 if no response came. */
  status: number;
  body: string;
}

const LOAD_CODES = ['rate_limit', 'challenge', 'signed_out'];

function codeOf(siteCode: string, status?: number): ErrorCode {
  if (siteCode === 'conversation_too_large') return 'conversation_full';
  if (/cap_exceeded|usage_limit/.test(siteCode)) return 'usage_cap';
  if (status === 413 || /message_length_exceeds|input_too_large/.test(siteCode)) return 'message_too_long';
  if (status === 429 || /rate_limit|too_many_requests/.test(siteCode)) return 'rate_limit';
  return status === 401 ? 'signed_out' : 'turn_failed';
}

/** `detail` is the site's own account: a string, or an object with a message and a time to wait in seconds. */
function described(code: ErrorCode, detail: unknown, otherwise: string): Trouble {
  const { message, clears_in } = fields(detail);
  const said = text(detail) || text(message);
  const found = trouble(code, said ? `ChatGPT said: ${said.slice(0, 300)}` : otherwise);
  const retryAfterMs = typeof clears_in === 'number' ? Math.ceil(clears_in * 1000) : 0;
  return retryAfterMs > 0 && retryAfterMs < Infinity ? { ...found, retryAfterMs } : found;
}

/** A body that is not JSON is never quoted: a challenge page holds tokens. */
export function sendTrouble({ status, body }: Refusal): Trouble {
  if (status === 403 && /_cf_chl|challenge-form|Just a moment/.test(body))
    return trouble('challenge', 'ChatGPT asks for a check that a person must complete.');
  const json = fields(parseJson(body));
  const detail = json.detail ?? json.error ?? json;
  const code = codeOf(text(fields(detail).code) || text(detail), status);
  return described(code, detail, `ChatGPT answered with HTTP ${status}.`);
}

export function loadTrouble(refusal: Refusal): Trouble {
  const found = sendTrouble(refusal);
  if (LOAD_CODES.includes(found.code)) return found;
  return {
    ...found,
    code: refusal.status === 429 ? 'rate_limit' : 'cannot_load',
    ...(refusal.status === 404 && { isMissing: true }),
  };
}

/** For an error that has no code. */
export function causeIn(words: string): ErrorCode {
  const code = codeForWording(words.slice(0, 300));
  return code && (isLimit(code) || code === 'conversation_full' || code === 'message_too_long') ? code : 'turn_failed';
}

const TOOLS = { image: /image|dalle|picture/i, search: /^(web|browser)/i, research: /research/i };

/** A tool's last word was that it is at its limit. The model then says so in words of its own, as if all were well. */
export function toolLimitIn(reply: Message[]): Trouble | undefined {
  const lastByTool = new Map(
    reply.filter((one) => roleOf(one) === 'tool').map((one) => [text(fields(one.author).name), one]),
  );
  const isAtLimit = ({ content_type, name }: Fields): boolean =>
    content_type === 'system_error' && /rate_?limit|usage_?limit|quota|cap_?exceeded/i.test(text(name));
  const [name] = [...lastByTool].find(([, message]) => isAtLimit(contentOf(message))) ?? [];
  if (name === undefined) return undefined;
  const tool =
    Object.entries(TOOLS).find(([, names]) => names.test(name))?.[0] ?? name.replace(/[^\w.-]/g, '').slice(0, 60);
  return { ...trouble('usage_cap', `ChatGPT's tool "${tool}" has reached its limit.`), tool: tool || 'unnamed' };
}

/** The error in an event or in a delta's document, if any. */
export function streamTrouble({ error, error_code, clears_in }: Fields): Trouble | undefined {
  if (!error && !error_code) return undefined;
  const detail = { clears_in, message: error || error_code, ...fields(error) };
  const code = codeOf(text(error_code) || text(fields(error).code));
  return described(code === 'turn_failed' ? causeIn(text(detail.message)) : code, detail, 'ChatGPT reported an error.');
}
