import * as z from 'zod/mini';
import { ComposerOptions } from './composer-options.js';
import { flag, Name, optionalName, text } from './fields.js';

/** A file to upload: an absolute path that the broker reads, or the bytes themselves. */
export const Upload = z.union([
  z.strictObject({ name: Name, mimeType: Name, path: z.string() }),
  z.strictObject({ name: Name, mimeType: Name, base64: z.string() }),
]);
export type Upload = z.output<typeof Upload>;

export const AskParams = z.strictObject({
  /** Without one, the call joins an identical unfinished request, or takes `newKey`, or mints a key. */
  key: optionalName,
  /** Lets a caller without a key repeat its call safely. */
  newKey: optionalName,
  prompt: z.string(),
  conversation: text,
  project: text,
  after: optionalName,
  ifLastMessage: optionalName,
  uploads: z.optional(z.array(Upload)),
  ...ComposerOptions.shape,
  account: optionalName,
  draft: z.optional(z.enum(['wait', 'stash', 'fail'])),
  marker: flag,
  manual: flag,
  priority: z.optional(z.int()),
  /** Give up as `not_sent` unless Send is pressed within this many milliseconds. */
  sendByMs: z.optional(z.int().check(z.gte(1))),
  /** Send again, a bounded number of times, if ChatGPT refuses the prompt. Waits then give the newest resend. */
  resendRefused: flag,
  /** Store the answer's images and files. On unless false. */
  fetchFiles: flag,
  /** Once it is answered: name its conversation, archive that. */
  title: optionalName,
  archive: flag,
  /** Only join the request that has this key; never queue one. */
  joinOnly: flag,
  clientId: optionalName,
});
export type AskParams = z.output<typeof AskParams>;
