import { createHash } from 'node:crypto';
import type { GivenContent } from '../shared/wire/ask.js';

/** Tells whether a stored turn was given this prompt and these files, however they were then laid out. */
export function printOfGiven({ prompt, files }: GivenContent): string {
  return createHash('sha256')
    .update(JSON.stringify([prompt, files.map(({ name, digest }) => [name, digest])]))
    .digest('base64url');
}
