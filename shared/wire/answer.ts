import * as z from 'zod/mini';
import { flag, text } from './fields.js';

/** Something that ChatGPT made. `ref` is its pointer or link there, and never a signed address. */
export const Artifact = z.object({
  kind: z.enum(['image', 'file']),
  ref: z.string(),
  name: text,
  /** These three come once its bytes are stored with the turn. */
  size: z.optional(z.number()),
  sha256: text,
  mimeType: text,
  /** Where it is: in the home, or in the folder that the caller has saved it to. */
  path: text,
  /** Why it has no `path`. */
  problem: text,
});
export type Artifact = z.output<typeof Artifact>;

export const Answer = z.object({
  markdown: z.string(),
  messageId: text,
  /** The model that wrote it, as the server names it. */
  model: text,
  /** The model that the page asked for; and the server's second name for the one that wrote it, where the two differ. */
  requestedModel: text,
  resolvedModel: text,
  /** The thinking effort, as the server or the picker names it. */
  effort: text,
  /** The tool that made it, where a witness can tell. */
  tool: z.optional(z.enum(['research'])),
  /** A tool was asked for and not used: this is a question back, or an ordinary answer. */
  toolIgnored: flag,
  modelMismatch: flag,
  /** With `modelMismatch`: nobody named a model, and the one that answered is not known to be a lesser one. */
  modelNoLesser: flag,
  source: z.enum(['stream', 'page']),
  /** Why `markdown` may lack something. */
  lossy: text,
  /** What it cites, each address once. */
  sources: z.optional(z.array(z.object({ url: z.string(), title: text }))),
  artifacts: z.optional(z.array(Artifact)),
  /** The original of a component answer, when a component could not be read. */
  componentSource: text,
});
export type Answer = z.output<typeof Answer>;

/** Something that went wrong on the site. `code` is an error code; `message` is a sentence for a person. */
export const Trouble = z.object({
  code: z.string(),
  message: z.string(),
  retryAfterMs: z.optional(z.number()),
  /** With `usage_cap`: only this tool is used up. */
  tool: text,
  /** With `cannot_load`: the server said that the conversation does not exist. */
  isMissing: z.optional(z.boolean()),
});
export type Trouble = z.output<typeof Trouble>;

/** Why a turn runs on with nothing streaming: ChatGPT's own long work, or a question to the person. */
export const PendingWork = z.enum(['research', 'image', 'approval', 'choice']);
export type PendingWork = z.output<typeof PendingWork>;

/** One use of a tool within a turn, or one step of a research plan. */
export const ToolUse = z.object({ id: z.string(), title: z.string(), isDone: z.boolean() });
export type ToolUse = z.output<typeof ToolUse>;
