import * as z from 'zod/mini';
import { rowsReadBy } from './ask-options.js';
import { flag, Name, optionalName } from './fields.js';
import { shapeOf } from './option-row.js';

/** A file to upload: an absolute path that the broker reads, or the bytes themselves. */
export const Upload = z.union([
  z.strictObject({ name: Name, mimeType: Name, path: z.string() }),
  z.strictObject({ name: Name, mimeType: Name, base64: z.string() }),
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
