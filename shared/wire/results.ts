import * as z from 'zod/mini';
import { Trouble } from './answer.js';
import { ComposerContent } from './commands.js';
import { Check, Observation, Sighting, Transcript } from './page-reports.js';

const flag = z.optional(z.boolean());

/** Why a composer could not be made ready. `found` is the draft that was in the way. */
export const ComposerTrouble = z.extend(Trouble, { found: z.optional(ComposerContent), draftLeft: flag });
export type ComposerTrouble = z.output<typeof ComposerTrouble>;

/** With a refusal and a nonce, the permit for that nonce is given up, whether or not it arrived. */
export const DispatchReport = z.object({
  kind: z.literal('dispatch'),
  attemptId: z.string(),
  nonce: z.optional(z.string()),
  mutation: z.enum(['attempted', 'not_attempted']),
  refusal: z.optional(ComposerTrouble),
});
export type DispatchReport = z.output<typeof DispatchReport>;

export const CommandResult = z.discriminatedUnion('kind', [
  /** `sequence` is that of the first heartbeat to show the change. */
  z.object({ kind: z.literal('ensured'), tabId: z.number(), sequence: z.number() }),
  z.object({ kind: z.literal('closed'), sequence: z.number() }),
  z.object({ kind: z.literal('observation'), observation: Observation }),
  z.object({ kind: z.literal('transcript'), transcript: Transcript }),
  z.object({ kind: z.literal('chats'), conversationIds: z.array(z.string()) }),
  z.object({ kind: z.literal('sighting'), sighting: Sighting }),
  z.object({ kind: z.literal('prepared'), refusal: z.optional(ComposerTrouble) }),
  DispatchReport,
  z.object({ kind: z.literal('withdrawn') }),
  z.object({ kind: z.literal('stop_pressed'), pressed: z.boolean() }),
  z.object({ kind: z.literal('diagnosis'), checks: z.array(Check), capture: z.optional(z.string()) }),
  /** `observation` is there exactly when the document has the marker. */
  z.object({ kind: z.literal('marker_matches'), observation: z.optional(Observation) }),
  z.object({
    kind: z.literal('failed'),
    code: z.string(),
    message: z.string(),
    retryable: z.boolean(),
    failoverSafe: z.boolean(),
    humanAction: z.optional(z.enum(['login', 'grant_permission'])),
  }),
]);
export type CommandResult = z.output<typeof CommandResult>;

export interface ResultKinds {
  ensure: 'ensured';
  close: 'closed';
  observe: 'observation';
  read: 'transcript';
  list_chats: 'chats';
  watch: 'sighting';
  prepare: 'prepared';
  dispatch: 'dispatch';
  withdraw: 'withdrawn';
  stop: 'stop_pressed';
  diagnose: 'diagnosis';
  find_marker: 'marker_matches';
}
export type ResultOf<Kind extends keyof ResultKinds> = Extract<CommandResult, { kind: ResultKinds[Kind] }>;
