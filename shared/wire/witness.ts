import * as z from 'zod/mini';
import { Answer, PendingWork, ToolUse, Trouble } from './answer.js';
import { Chat, CompleteSince } from './chat.js';
import { flag, text } from './fields.js';
import { Quota } from './quota.js';

const keys = z.array(z.number());

/** Text to add to the old, or with `isWhole` to put in its place. */
const TextChange = z.object({ add: z.string(), isWhole: flag });
export type TextChange = z.output<typeof TextChange>;

/** The texts, the answer and the tool uses are left out while they are unchanged. */
const ExchangeUpdate = z.object({
  key: z.number(),
  userMessageId: z.string(),
  conversationId: text,
  prompt: text,
  uploads: z.optional(z.array(z.string())),
  delivered: z.boolean(),
  status: z.enum(['pending', 'refused', 'streaming', 'waiting', 'broken', 'done', 'stopped', 'failed']),
  partial: z.optional(TextChange),
  thoughts: z.optional(TextChange),
  answer: z.optional(Answer),
  replyId: text,
  trouble: z.optional(Trouble),
  pendingWork: z.optional(PendingWork),
  toolUses: z.optional(z.array(ToolUse)),
  isStopUnconfirmed: flag,
  steers: text,
  isSteered: flag,
  activity: z.number(),
});
export type ExchangeUpdate = z.output<typeof ExchangeUpdate>;

/** The exchanges' order, by key. An exchange that is in no list is forgotten. */
const Lists = z.object({
  sent: keys,
  conversations: z.array(z.object({ id: z.string(), keys, complete: z.boolean(), loadTrouble: z.optional(Trouble) })),
});
export type Lists = z.output<typeof Lists>;

/** What the witness tells the content script. Any script of the page can forge one. */
export const WitnessUpdate = z.object({
  /** It holds the whole state. */
  isReplay: flag,
  exchanges: z.array(ExchangeUpdate),
  /** Present when the order changes. */
  lists: z.optional(Lists),
  /** The page has asked what is left, and has had no answer yet. */
  isQuotaAwaited: flag,
  /** Each of these three is present, and whole, when it changes. */
  quota: z.optional(Quota),
  details: z.optional(z.array(z.object({ id: z.string(), title: text, isArchived: flag }))),
  chats: z.optional(z.object({ items: z.array(Chat), hasMore: z.boolean(), completeSince: CompleteSince })),
});
export type WitnessUpdate = z.output<typeof WitnessUpdate>;
