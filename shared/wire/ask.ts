import * as z from 'zod/mini';
import { rowsReadBy } from './ask-options.js';
import { flag, Name, optionalName } from './fields.js';
import { shapeOf } from './option-row.js';

export const Sha256 = z.string().check(z.regex(/^[\da-f]{64}$/));

/** A file to upload: an absolute path that the broker reads, the bytes themselves, or what `file_write` has stored. */
export const Upload = z.union([
  z.strictObject({ name: Name, mimeType: Name, path: z.string() }),
  z.strictObject({ name: Name, mimeType: Name, base64: z.string() }),
  z.strictObject({ name: Name, mimeType: Name, sha256: Sha256 }),
]);
export type Upload = z.output<typeof Upload>;

export const AskParams = z.strictObject({
  prompt: z.string(),
  uploads: z.optional(z.array(Upload)),
  ...shapeOf(rowsReadBy('intake', 'turn', 'page')),
  /** Lets a caller without a `key` repeat its call safely. */
  newKey: optionalName,
  /** Only join the request that has this key; never queue one. */
  joinOnly: flag,
  clientId: optionalName,
});
export type AskParams = z.output<typeof AskParams>;
