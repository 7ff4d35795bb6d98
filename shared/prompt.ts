import { TabtetherError } from './errors.js';
import { MAX_PROMPT_BYTES } from './limits.js';

/** The prompt as it will be sent: no byte-order mark, LF line ends. Throws for one that cannot arrive as written. */
export function normalizePrompt(given: string): string {
  if (given.length > MAX_PROMPT_BYTES || new TextEncoder().encode(given).length > MAX_PROMPT_BYTES) {
    throw new TabtetherError('prompt_too_large', 'The prompt is over the limit of 4 MB.');
  }
  const prompt = given.replace(/^\uFEFF/, '').replace(/\r\n?/g, '\n');
  if (!prompt.trim()) throw new TabtetherError('prompt_required', 'The prompt is empty.');
  const unsendable = /[\0\p{Cs}]/u.exec(prompt);
  if (unsendable) {
    const line = prompt.slice(0, unsendable.index).split('\n').length;
    const what = unsendable[0] === '\0' ? 'a NUL character, as UTF-16 and binary files do' : 'half of a surrogate pair';
    throw new TabtetherError('prompt_invalid', `Line ${line} of the prompt holds ${what}.`);
  }
  return prompt;
}
