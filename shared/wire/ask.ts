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

export const GivenContent = z.strictObject({
  prompt: z.string(),
  files: z.array(z.strictObject({ name: Name, digest: Sha256 })),
});
export type GivenContent = z.output<typeof GivenContent>;

export const AskParams = z.strictObject({
  prompt: z.string(),
  uploads: z.optional(z.array(Upload)),
  ...shapeOf(rowsReadBy('intake', 'turn', 'page')),
  /** Lets a caller without a `key` repeat its call safely. */
  newKey: optionalName,
  /** Only join the request that has this key; never queue one. */
  joinOnly: flag,
  clientId: optionalName,
  /** Stands for the caller's machine and folder, by which `continue` finds the turn before. */
  folder: optionalName,
  /** The same for all the rows of one batch: its name, a slash, and what sets it apart from others of that name. */
  batch: optionalName,
  /** The client has laid the text out for the effort's limit. The digest is of what it was `given`. */
  fitted: z.optional(z.strictObject({ given: GivenContent, tokens: z.number(), isTyped: z.boolean() })),
});
export type AskParams = z.output<typeof AskParams>;
