import * as z from 'zod/mini';
import { Answer, Artifact, PendingWork, ToolUse, Trouble } from './answer.js';
import { flag, text } from './fields.js';
import { Quota } from './quota.js';

const texts = z.optional(z.array(z.string()));

export const Observation = z.object({
  url: z.string(),
  title: z.string(),
  latestUserText: z.string(),
  latestAssistantResponse: z.string(),
  providerActivityText: z.string(),
  providerFailureText: z.string(),
  isGenerating: z.boolean(),
  userMessages: texts,
  assistantMessages: texts,
  composerText: text,
  pageText: text,
  latestTurnRole: z.optional(z.enum(['user', 'assistant'])),
  composerSelectorVersion: z.optional(z.literal('visible-single-v2')),
});
export type Observation = z.output<typeof Observation>;

export const Transcript = z.object({
  conversationId: z.string(),
  isGenerating: z.boolean(),
  complete: z.boolean(),
  messages: z.array(
    z.object({
      id: text,
      role: z.enum(['user', 'assistant']),
      markdown: z.string(),
      /** The names of a prompt's files, and a reply's images and files. */
      uploads: texts,
      artifacts: z.optional(z.array(Artifact)),
      lossy: text,
      /** A reply that is not whole. `lossy` then says so too. */
      ending: z.optional(z.enum(['stopped', 'broken', 'running'])),
    }),
  ),
});
export type Transcript = z.output<typeof Transcript>;

/** One line of `doctor`. `skipped` means that this page offered no way to tell. */
export const Check = z.object({
  name: z.string(),
  status: z.enum(['ok', 'broken', 'skipped']),
  detail: z.string(),
  fix: text,
});
export type Check = z.output<typeof Check>;

/** What a content script says of its document whenever that changes. */
export const DocumentState = z.object({
  documentId: z.string(),
  url: z.string(),
  title: z.string(),
  /** Known from the stream while the address is still provisional. */
  conversationId: text,
  projectTitle: text,
  layout: text,
  /** Of the signed-in account, if the page shows one. */
  fingerprint: text,
  /** The browser is still parsing it, so what it lacks may yet come. */
  isParsing: flag,
  loadedAt: z.number(),
  isBlank: z.boolean(),
  hasEditor: z.boolean(),
  hasDraft: z.boolean(),
  hasMessages: z.boolean(),
  isGenerating: z.boolean(),
  blocker: z.optional(Trouble),
  blockedAt: z.optional(z.number()),
  quota: z.optional(Quota),
  lastTurnId: text,
  lastTurnSeenAt: z.number(),
  /** When it last saw an answer end. */
  answeredAt: z.optional(z.number()),
});
export type DocumentState = z.output<typeof DocumentState>;

/** Text from `offset` on replaces what the receiver has there. */
export const TextPatch = z.object({ offset: z.number(), text: z.string() });
export type TextPatch = z.output<typeof TextPatch>;

/** What one document knows of one watched prompt. A later sighting replaces an earlier one. */
export const Sighting = z.object({
  attemptId: z.string(),
  documentId: z.string(),
  sequence: z.number(),
  /** `unseen`: no trace here, which proves nothing. `pending`: on its way, unconfirmed. `stalled`: neither running nor ended. */
  status: z.enum(['unseen', 'pending', 'generating', 'stalled', 'done', 'stopped', 'failed']),
  /** The server's word that it has the prompt. */
  delivered: z.boolean(),
  /** There is a positive sign that ChatGPT is still at work, even if nothing arrives. */
  isLive: flag,
  /** What ties the message to this attempt. */
  link: z.optional(z.enum(['id', 'marker', 'press', 'text'])),
  source: z.optional(z.enum(['stream', 'page'])),
  conversationId: text,
  userMessageId: text,
  /** With `failed`: the server turned this very message down, so it holds nothing of it. */
  isRefused: flag,
  /** With `stopped`: Stop was pressed in this page, and the server has not confirmed it. */
  isStopUnconfirmed: flag,
  /** Another user message was added to the running turn. */
  isSteered: flag,
  /** With `generating`. */
  pendingWork: z.optional(PendingWork),
  toolUses: z.optional(z.array(ToolUse)),
  partial: z.optional(TextPatch),
  thoughts: z.optional(TextPatch),
  answer: z.optional(Answer),
  trouble: z.optional(Trouble),
});
export type Sighting = z.output<typeof Sighting>;

/** How a search for a message ends. `absent` needs a view that would have shown it, and alone allows a second press. */
export const Presence = z.union([
  z.object({ outcome: z.enum(['found', 'absent']) }),
  z.object({ outcome: z.literal('cannot_tell'), why: z.string() }),
]);
export type Presence = z.output<typeof Presence>;

const PickerRows = z.array(z.object({ name: z.string(), chosen: z.boolean(), disabled: z.boolean() }));
export const PickerChoices = z.object({
  models: PickerRows,
  efforts: PickerRows,
  /** Submenus of the picker that did not open, and may hold more models. */
  submenus: texts,
  /** From the + menu: what `tool` can be, and the other rows, which `app` takes. */
  tools: texts,
  apps: texts,
});
export type PickerChoices = z.output<typeof PickerChoices>;
