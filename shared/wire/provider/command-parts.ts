import * as z from 'zod/mini';
import { Trouble } from '../answer.js';
import { ComposerOptions } from '../composer-options.js';
import { flag, text } from '../fields.js';

export const ProviderBinding = z.object({
  providerId: z.string(),
  observedAt: z.string(),
  providerSessionId: z.string(),
  browserProduct: z.string(),
  windowId: z.string(),
  tabId: z.string(),
  /** Empty for an adopted tab. */
  ownerToken: z.string(),
  documentId: z.string(),
});
export type ProviderBinding = z.output<typeof ProviderBinding>;

export const StoredFile = z.object({ name: z.string(), mimeType: z.string(), size: z.number(), digest: z.string() });
export type StoredFile = z.output<typeof StoredFile>;

export const SendMode = z.enum(['send', 'resume', 'recover']);
export type SendMode = z.output<typeof SendMode>;

export const ComposerContent = z.object({ text: z.string(), fileNames: z.array(z.string()) });
export type ComposerContent = z.output<typeof ComposerContent>;

/** How to know one attempt's message. `baseline` is the turn before it: null for none, absent if unknown. */
export const Watch = z.object({
  attemptId: z.string(),
  text: z.string(),
  marker: text,
  conversationId: text,
  baseline: z.optional(z.nullable(z.string())),
  userMessageId: text,
  /** The stream never showed an end, even after reloads, so the page's word is the best there is. */
  trustPage: flag,
  /** A person says that the prompt is in this conversation, so it need not follow the baseline at once. */
  vouched: flag,
});
export type Watch = z.output<typeof Watch>;

/** tabtether has chosen `ours` where the person had `usual`. Both are the picker's labels. */
export const Swap = z.object({ part: z.enum(['model', 'effort']), usual: z.string(), ours: z.string() });
export type Swap = z.output<typeof Swap>;

/** How a page's picker differs from the person's choice. `sentAs` is the attempt that ChatGPT has taken with it. */
export const ChoiceNote = z.object({
  swaps: z.array(Swap),
  sentAs: text,
  /** The slider has only passed these steps. */
  isPassing: flag,
});
export type ChoiceNote = z.output<typeof ChoiceNote>;

/** What the page must show at the click, so that the prompt lands where it is meant to. */
export const PageFence = z.discriminatedUnion('shows', [
  z.object({ shows: z.literal('empty_chat') }),
  /** With `lastPromptId`, the conversation must still end with that prompt. */
  z.object({ shows: z.literal('conversation'), lastPromptId: z.optional(z.nullable(z.string())) }),
  /** A temporary chat has no address, so it is known by a message that it holds. */
  z.object({ shows: z.literal('temporary_chat'), holding: Watch }),
  z.object({ shows: z.literal('running_turn'), turn: Watch }),
]);
export type PageFence = z.output<typeof PageFence>;

export const Fence = z.object({
  /** The account that the page must not contradict. Null while no page has shown one. */
  fingerprint: z.nullable(z.string()),
  page: PageFence,
});
export type Fence = z.output<typeof Fence>;

/** What the composer must hold when Send is pressed. */
export const Draft = z.object({
  text: z.string(),
  mode: SendMode,
  files: z.array(StoredFile),
  ...ComposerOptions.shape,
  ifLastMessage: text,
  fence: Fence,
  /** Choices of ours that the page may have inherited from the account. */
  swaps: z.optional(z.array(Swap)),
  /** A draft that may be overwritten: our own leftover, or a person's that is safe in the journal. */
  replaces: z.optional(ComposerContent),
});
export type Draft = z.output<typeof Draft>;

export const PageSettings = z.object({
  streamWitness: z.boolean(),
  draw: z.enum(['debugger', 'script']),
  selectors: z.record(z.string(), z.string()),
  /** User messages whose turn was stopped at a request for approval. That request is in no later prompt's way. */
  leftRequests: z.array(z.string()),
});
export type PageSettings = z.output<typeof PageSettings>;

/** Why a composer could not be made ready. `found` is the draft that was in the way. */
export const ComposerTrouble = z.extend(Trouble, { found: z.optional(ComposerContent), draftLeft: flag });
export type ComposerTrouble = z.output<typeof ComposerTrouble>;
