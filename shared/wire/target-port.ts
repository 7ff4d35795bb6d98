import * as z from 'zod/mini';
import { ruleFor } from '../troubles.js';
import { flag, text } from './fields.js';
import { Identity } from './identity.js';
import { Observation } from './page-reports.js';

export const Inventory = z.object({
  conversations: z.array(
    z.object({
      conversationId: z.string(),
      canonicalUrl: z.string(),
      title: text,
      projectTitle: text,
      projectUrl: text,
      isCurrent: flag,
    }),
  ),
  complete: z.boolean(),
  providerInventoryReady: flag,
  unavailableProviders: z.array(z.string()),
});
export type Inventory = z.output<typeof Inventory>;

export const TargetFailure = z.object({
  code: z.string(),
  message: z.string(),
  fix: z.string(),
  retryable: z.boolean(),
  phase: z.literal('pre_mutation'),
  failoverSafe: flag,
  humanAction: z.optional(z.enum(['login', 'grant_permission'])),
});
export type TargetFailure = z.output<typeof TargetFailure>;

const observation = z.optional(Observation);

export const TargetOutcome = z.union([
  z.object({ state: z.literal('ready'), target: z.object({ targetId: z.string(), identity: Identity }), observation }),
  z.object({ state: z.literal('unavailable'), failure: TargetFailure, observation }),
]);
export type TargetOutcome = z.output<typeof TargetOutcome>;

export const PrepareResult = z.union([
  z.object({ ready: z.literal(true) }),
  z.object({ ready: z.literal(false), reasonCode: z.string(), cause: text }),
]);
export type PrepareResult = z.output<typeof PrepareResult>;

export const DispatchResult = z.union([
  z.object({ mutation: z.literal('not_attempted'), reasonCode: z.string(), cause: text, key: z.string() }),
  z.object({ mutation: z.literal('attempted'), confirmed: flag, key: z.string() }),
]);
export type DispatchResult = z.output<typeof DispatchResult>;

/** A supervisor tries again after `provider_busy`. Any other code blocks its task until a person acts. */
export function reasonFor(code: string, passes = false): { reasonCode: string; cause?: string } {
  return passes || ruleFor(code).passes ? { reasonCode: 'provider_busy', cause: code } : { reasonCode: code };
}
