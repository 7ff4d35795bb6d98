import { normalizePrompt } from '../../shared/prompt.js';
import type { AskParams } from '../../shared/wire/ask.js';

export interface AskOptions extends Omit<AskParams, 'newKey' | 'clientId'> {}

/** Turns the library's options into the socket's request, and hands it to `use`. */
export async function withRequest<Value>(
  options: AskOptions,
  use: (params: AskParams) => Promise<Value>,
): Promise<Value> {
  return use({ ...options, prompt: normalizePrompt(options.prompt) });
}
