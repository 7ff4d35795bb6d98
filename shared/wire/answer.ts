import * as z from 'zod/mini';
import { flag, text } from './fields.js';

/** Something that ChatGPT made. Its bytes stay with ChatGPT: `ref` is its pointer, link or address there. */
export const Artifact = z.object({ kind: z.enum(['image', 'file']), ref: z.string(), name: text });
export type Artifact = z.output<typeof Artifact>;

export const Answer = z.object({
  markdown: z.string(),
  messageId: text,
  /** The model that wrote it, as the server names it. */
  model: text,
  modelMismatch: flag,
  source: z.enum(['stream', 'page']),
  /** Why `markdown` may lack something. */
  lossy: text,
  artifacts: z.optional(z.array(Artifact)),
  /** The original of a component answer, when `markdown` is only its fallback. */
  componentSource: text,
});
export type Answer = z.output<typeof Answer>;

/** Something that went wrong on the site. `code` is an error code; `message` is a sentence for a person. */
export const Trouble = z.object({ code: z.string(), message: z.string(), retryAfterMs: z.optional(z.number()) });
export type Trouble = z.output<typeof Trouble>;
