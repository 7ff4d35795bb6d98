import * as z from 'zod/mini';
import { flag, text } from './fields.js';
import { ErrorInfo, TurnState } from './turn.js';

export const ProviderInfo = z.object({
  id: z.string(),
  account: z.string(),
  connected: z.boolean(),
  browserProduct: z.string(),
  build: z.string(),
  generation: z.number(),
  capabilities: z.array(z.string()),
  lastSeenAt: z.string(),
  tabs: z.number(),
  ownedTabs: z.number(),
  /** A tab shows a composer and no sign-in prompt. Absent while no tab can tell. */
  signedIn: flag,
  /** Of the ChatGPT account that its newest page showed. It tells accounts apart, and reveals neither. */
  fingerprint: text,
});
export type ProviderInfo = z.output<typeof ProviderInfo>;

/** Something that needs a person, with the tab that shows it if there is one. */
export const Attention = z.object({
  code: z.string(),
  message: z.string(),
  fix: z.string(),
  key: text,
  providerId: text,
  tabId: z.optional(z.number()),
  conversationUrl: text,
  /** When an account's block ends by itself. */
  until: text,
});
export type Attention = z.output<typeof Attention>;

/** An account's budget of page loads: `most` at once, then one each `gapMs`. With a gap of 0 there is no limit. */
export const LoadsInfo = z.object({
  account: z.string(),
  left: z.number(),
  most: z.number(),
  gapMs: z.number(),
  nextAt: text,
});
export type LoadsInfo = z.output<typeof LoadsInfo>;

export const Status = z.object({
  brokerPid: z.number(),
  build: z.string(),
  paused: z.boolean(),
  providers: z.array(ProviderInfo),
  loads: z.array(LoadsInfo),
  turns: z.record(TurnState, z.number()),
  attention: z.array(Attention),
  /** Turns can progress, so the browser holds off idle sleep. */
  keepAwake: flag,
  /** Those of config.json. */
  defaults: z.optional(z.object({ model: text, effort: text, project: text, account: text })),
  /** The newest event's cursor. */
  cursor: z.number(),
  /** config.json is broken, and the last good settings are in force. */
  configError: z.optional(ErrorInfo),
});
export type Status = z.output<typeof Status>;

/** The providers that are running, but whose extension the broker refuses as another build. */
export const refusedIds = ({ attention }: Status): string[] =>
  attention.flatMap(({ code, providerId }) => (code === 'version_mismatch' && providerId) || []);
