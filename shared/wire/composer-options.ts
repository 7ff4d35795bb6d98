import * as z from 'zod/mini';
import { type OptionRows, shapeOf } from './option-row.js';

/**
 * The rows of ask-options.ts that are set in the composer, each by a file in extension/content/options/. They stand
 * apart so that the extension does not bundle the rest of the table.
 */
export const COMPOSER_OPTIONS = {
  model: {
    value: 'name',
    readBy: 'page',
    digest: 5,
    cli: { flag: '-m, --model <name>', group: 'What to send', help: 'a model, as `tabtether models` names it' },
    mcp: "A model as ChatGPT's picker names it. A wrong name is refused with the choices.",
  },
  effort: {
    value: 'name',
    readBy: 'page',
    digest: 6,
    cli: { flag: '--effort <name>', group: 'What to send', help: 'a thinking effort, as `tabtether models` names it' },
    mcp: "A thinking effort as ChatGPT's picker names it.",
  },
  work: {
    value: 'switch',
    readBy: 'page',
    digest: 1,
    cli: { flag: '--work', group: 'Where', help: 'start a new chat in Work mode' },
  },
  tool: {
    value: ['search', 'research', 'image'],
    readBy: 'page',
    digest: 7,
    cli: { flag: '--tool <name>', group: 'What to send', help: "one of ChatGPT's tools" },
    mcp: 'Web search, Deep Research, which can take an hour, or an image.',
  },
  app: {
    value: 'name',
    readBy: 'page',
    digest: 8,
    cli: { flag: '--app <name>', group: 'What to send', help: 'a connected app, as the + menu names it' },
    mcp: "A connected app, as ChatGPT's + menu names it.",
  },
  temporary: {
    value: 'switch',
    readBy: 'page',
    digest: 9,
    cli: { flag: '--temporary', group: 'Where', help: 'start a chat that ChatGPT does not keep' },
    mcp: 'Use a temporary chat, which ChatGPT does not keep. Only after can continue it.',
  },
} as const satisfies OptionRows;

export const ComposerOptions = z.object(shapeOf(COMPOSER_OPTIONS));
export type ComposerOptions = z.output<typeof ComposerOptions>;

/** Requests, records and drafts hold the options among their other fields. This gives those that are set. */
export function optionsIn(holder: ComposerOptions): ComposerOptions {
  const names = Object.keys(COMPOSER_OPTIONS) as (keyof ComposerOptions)[];
  return Object.fromEntries(names.flatMap((name) => (holder[name] ? [[name, holder[name]]] : [])));
}
