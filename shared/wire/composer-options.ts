import * as z from 'zod/mini';
import { flag, optionalName } from './fields.js';

/** What can be set in the composer besides text and files. Each has a file in extension/content/options/. */
export const ComposerOptions = z.object({
  model: optionalName,
  effort: optionalName,
  /** Start a new chat in Work mode rather than Chat. */
  work: flag,
  tool: z.optional(z.enum(['search', 'research', 'image'])),
  /** A connected app, by its name in the + menu. */
  app: optionalName,
  /** A chat that ChatGPT does not keep. */
  temporary: flag,
});
export type ComposerOptions = z.output<typeof ComposerOptions>;

/** Requests, records and drafts hold the options among their other fields. This gives those that are set. */
export function optionsIn(holder: ComposerOptions): ComposerOptions {
  const names = Object.keys(ComposerOptions.shape) as (keyof ComposerOptions)[];
  return Object.fromEntries(names.flatMap((name) => (holder[name] ? [[name, holder[name]]] : [])));
}
