import { RequestError } from '@agentclientprotocol/sdk';
import { type ErrorInfo, hasCode, isWrongCall, toErrorInfo } from '../../../shared/errors.js';
import type { Turn } from '../../index.js';
import { withServerAdvice } from '../secrets-policy.js';

const AUTH_REQUIRED = -32000;
const INVALID_PARAMS = -32602;

/**
 * Clients send a prompt again after JSON-RPC's internal error, so no failure here uses it.
 * The last digit is the command line's exit code for the same outcome.
 */
const ERROR_OF_STATE: Partial<Record<Turn['state'], number>> = { not_sent: 1003, unknown: 1004, failed: 1006 };
const OTHER_ERROR = 1001;

function codeOf({ code }: ErrorInfo, turn?: Turn): number {
  // A client repeats the prompt once the person has signed in, which is safe only if it was never sent.
  if (code === 'signed_out' && turn?.mutation !== 'attempted') return AUTH_REQUIRED;
  if (turn) return ERROR_OF_STATE[turn.state] ?? OTHER_ERROR;
  return isWrongCall(code) ? INVALID_PARAMS : OTHER_ERROR;
}

export function toRequestError(error: ErrorInfo, turn?: Turn): RequestError {
  const fix = turn ? error.fix.replaceAll('KEY', turn.key) : error.fix;
  const { key, state, mutation, conversationUrl } = turn ?? {};
  const data = { ...error, fix, key, state, mutation, conversationUrl };
  return new RequestError(codeOf(error, turn), `${error.message} ${fix}`, data);
}

export async function inAcpTerms<Value>(work: () => Promise<Value>): Promise<Value> {
  try {
    return await work();
  } catch (error) {
    throw error instanceof RequestError ? error : toRequestError(toErrorInfo(withServerAdvice(error, 'acp')));
  }
}

/** For work that no request waits on. Editors keep an agent's standard error as its log. */
export function logFailure(error: unknown): void {
  if (!hasCode(error, 'client_closed')) console.error(`tabtether acp: ${toErrorInfo(error).message}`);
}
