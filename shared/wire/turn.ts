import * as z from 'zod/mini';
import { Answer, ToolUse } from './answer.js';
import { flag, text } from './fields.js';
import { Tokens } from './usage.js';

/** ISO 8601, in UTC. */
const time = z.optional(z.string());

export const TURN_STATES = [
  'queued',
  'sending',
  'generating',
  'done',
  'not_sent',
  'unknown',
  'stopped',
  'failed',
] as const;
export const TurnState = z.enum(TURN_STATES);
export type TurnState = z.output<typeof TurnState>;

export function isUnderWay(state: TurnState): boolean {
  return state === 'queued' || state === 'sending' || state === 'generating';
}

/** Nothing more happens to it unasked, but for late proof of an answer. */
export function isSettled({ state }: { state: TurnState }): boolean {
  return !isUnderWay(state) && state !== 'unknown';
}

export const WaitingFor = z.enum([
  'browser',
  'login',
  'challenge',
  'limit',
  'pacing',
  'conversation',
  'draft',
  'layout',
  'resume',
  'approval',
]);
export type WaitingFor = z.output<typeof WaitingFor>;

export const ErrorInfo = z.object({ code: z.string(), message: z.string(), fix: z.string(), retryable: z.boolean() });

/** A change to a turn's conversation that was asked for with it. Its failure never fails the answer. */
export const ChatChange = z.object({ state: z.enum(['pending', 'done', 'failed']), error: z.optional(ErrorInfo) });
export type ChatChange = z.output<typeof ChatChange>;

export const Turn = z.object({
  key: z.string(),
  state: TurnState,
  mutation: z.enum(['not_attempted', 'attempted']),
  attemptId: z.string(),
  createdAt: z.string(),
  /** The call joined a request that was already journaled. */
  replayed: flag,
  draftLeft: flag,
  /** A person's draft was moved to the journal; `show` gives it. */
  draftStashed: flag,
  /** Its prompt and answer are erased: by `forget`, for age, or as a temporary chat's. */
  pruned: flag,
  waitingFor: z.optional(WaitingFor),
  retryAt: time,
  sentAt: time,
  confirmedAt: time,
  endedAt: time,
  lastActivityAt: time,
  account: text,
  conversationId: text,
  conversationUrl: text,
  userMessageId: text,
  /** For a manual turn that is not yet sent: the text to paste. */
  textToPaste: text,
  /** `resend` would send it again, if a fresh load bears that out. */
  resendable: flag,
  /** Keys: the turn that this one sends again, the one that sends this again, and the one that this steers. */
  resendOf: text,
  resentAs: text,
  /** The state of the newest resend. */
  resendState: z.optional(TurnState),
  steers: text,
  /** Names the batch that it is a row of. */
  batch: text,
  /** Another message was added while it ran, so its answer is to both. */
  steered: flag,
  /** Its chat is temporary, and has no address. */
  temporary: flag,
  /** Stop was asked for, and ChatGPT has not confirmed it. */
  stopUnconfirmed: flag,
  renamed: z.optional(ChatChange),
  archived: z.optional(ChatChange),
  /** While it is generating: the long work that it is at, and its tools or steps so far. */
  workingOn: z.optional(z.enum(['research', 'image'])),
  toolUses: z.optional(z.array(ToolUse)),
  /** By tabtether's own count, of the text that went and of the answer. */
  usage: z.optional(Tokens),
  partial: text,
  /** Why it has no answer or, beside `waitingFor`, what is in its way. */
  error: z.optional(ErrorInfo),
  answer: z.optional(Answer),
});
export type Turn = z.output<typeof Turn>;

export const TurnEvent = z.object({
  cursor: z.number(),
  at: z.string(),
  /** A turn state when the turn enters it, or a step. docs/socket.md lists the steps. */
  type: z.string(),
  key: text,
  attemptId: text,
  /** The turn's state after the event. */
  state: z.optional(TurnState),
  /** Ids, codes and counts; never a prompt or an answer. */
  detail: z.record(z.string(), z.union([z.string(), z.number(), z.boolean(), z.null()])),
});
export type TurnEvent = z.output<typeof TurnEvent>;
