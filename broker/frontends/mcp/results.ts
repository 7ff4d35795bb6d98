import type { CallToolResult } from '@modelcontextprotocol/server';
import { toErrorInfo } from '../../../shared/errors.js';
import { RESULT_TOKENS, tokensOf } from './pages.js';

type Fields = Record<string, unknown>;

const NEXT_AFTER_ERROR: Record<string, string> = {
  key_conflict: 'For the answer to the earlier request, call wait with this key. For a new message, use a new key.',
  key_unknown: 'Call list to find the right key.',
  outcome_unknown: 'Repeat the call with the same key.',
  not_resendable: 'Nothing was sent again. Call wait with this key, and do what its result says.',
};

const asContent = (value: unknown) => [{ type: 'text' as const, text: JSON.stringify(value) }];

/** As the protocol advises: structured, and the same JSON as text. */
export function plainResult(fields: Fields): CallToolResult {
  return { structuredContent: fields, content: asContent(fields) };
}

/**
 * Some clients count both forms of a result against their cap, and others show the model only one. So a long text goes
 * in one form, and the other has the `outline` and says how to get the text there. `again` names that call.
 */
export function longResult(fields: Fields, outline: Fields, again: string, asText = false): CallToolResult {
  if (2 * tokensOf(fields) <= RESULT_TOKENS) return plainResult(fields);
  const pointer = (form: string) => ({
    ...outline,
    next: `The text is in this result's ${form} content. If you cannot see that, call ${again} and asText ${!asText}.`,
  });
  return asText
    ? { structuredContent: pointer('text'), content: asContent(fields) }
    : { structuredContent: fields, content: asContent(pointer('structured')) };
}

export async function respond(work: () => Promise<CallToolResult>): Promise<CallToolResult> {
  try {
    return await work();
  } catch (thrown) {
    const error = toErrorInfo(thrown);
    return { isError: true, content: asContent({ error, next: NEXT_AFTER_ERROR[error.code] ?? error.fix }) };
  }
}
