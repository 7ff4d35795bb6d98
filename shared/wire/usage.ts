import * as z from 'zod/mini';
import { text } from './fields.js';
import { Quota } from './quota.js';

export const Tokens = z.object({ inputTokens: z.number(), outputTokens: z.number() });

const kind = { model: text, effort: text, tool: text };

export const Usage = z.object({
  /** For each account of which ChatGPT has said anything. `heardAt` is when it last did. */
  left: z.array(z.extend(z.omit(Quota, { at: true }), { account: z.string(), heardAt: z.string() })),
  /** The presses of Send from `since` on, in all accounts. */
  since: z.string(),
  sent: z.array(z.extend(Tokens, { ...kind, turns: z.number() })),
  /** Those of config.json. `freeAt` is when one that is spent next has room. */
  budgets: z.array(z.object({ ...kind, turns: z.number(), per: z.string(), used: z.number(), freeAt: text })),
});
export type Usage = z.output<typeof Usage>;

const FEATURE_NAMES = new Map([
  ['reason', 'thinking'],
  ['deep_research', 'research'],
  ['image_gen', 'images'],
  ['file_upload', 'uploads'],
  ['paste_text_to_file', 'pastes as files'],
]);

/** For a person. */
export const featureName = (name: string): string => FEATURE_NAMES.get(name) ?? name;

/** What a row of usage or a budget is for. Empty if it names nothing. */
export const kindOf = ({ model, effort, tool }: { model?: string; effort?: string; tool?: string }): string =>
  [model, effort, tool].filter(Boolean).join(', ');
