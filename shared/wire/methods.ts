import * as z from 'zod/mini';
import { Artifact } from './answer.js';
import { AskParams, Sha256, Upload } from './ask.js';
import { Chat, ChatState } from './chat.js';
import { ComposerOptions } from './composer-options.js';
import { flag, Name, optionalName, text } from './fields.js';
import { Identity } from './identity.js';
import { Check, Observation, PickerChoices, TextPatch, Transcript } from './page-reports.js';
import { SendMode, StoredFile } from './provider/command-parts.js';
import { ProviderInfo, Status } from './status.js';
import { DispatchResult, Inventory, PrepareResult, TargetOutcome } from './target-port.js';
import { ErrorInfo, Turn, TurnEvent, TurnState } from './turn.js';
import { Usage } from './usage.js';

const count = z.int().check(z.gte(0));
const waitMs = z.optional(count.check(z.lte(2 ** 31 - 1)));
const limit = z.optional(z.int().check(z.gte(1), z.lte(1000)));
const nothing = z.object({});
const byKey = z.strictObject({ key: Name });
const caller = { clientId: optionalName, account: optionalName };
const onTarget = { ...caller, targetId: z.string() };
const sending = {
  ...onTarget,
  prompt: z.string(),
  mode: z.optional(SendMode),
  model: optionalName,
  effort: optionalName,
};

const method = <Params extends z.ZodMiniType, Result extends z.ZodMiniType>(params: Params, result: Result) => ({
  params,
  result,
});

export const TurnReport = z.object({
  turn: Turn,
  /** Absent for a key that was only ever asked about, and once the texts are erased. */
  request: z.optional(
    z.object({
      prompt: z.string(),
      marker: text,
      conversation: text,
      project: text,
      after: text,
      givenPrint: text,
      ...ComposerOptions.shape,
      files: z.array(StoredFile),
    }),
  ),
  timeline: z.array(TurnEvent),
  /** Why the turn has its verdict, in sentences. */
  evidence: z.array(z.string()),
  stashedDrafts: z.array(z.string()),
});
export type TurnReport = z.output<typeof TurnReport>;

/** Every method that a client may call on the socket. */
export const METHODS = {
  hello: method(
    z.object({ protocol: z.number(), build: z.string(), remote: flag }),
    z.object({ protocol: z.number(), build: z.string() }),
  ),
  health: method(nothing, z.object({ status: z.literal('ready') })),
  status: method(nothing, Status),
  usage: method(z.strictObject({ since: text }), Usage),
  shutdown: method(nothing, z.object({ brokerPid: z.number() })),
  new_journal: method(nothing, z.object({ renewed: z.boolean(), doubtfulKeys: z.array(z.string()), setAside: text })),

  ask: method(AskParams, Turn),
  ask_many: method(
    z.strictObject({ requests: z.array(AskParams).check(z.maxLength(1000)) }),
    z.object({ results: z.array(z.object({ turn: z.optional(Turn), error: z.optional(ErrorInfo) })) }),
  ),
  resend: method(z.strictObject({ key: Name, newKey: optionalName, attemptId: z.optional(z.string()) }), Turn),
  steer: method(
    z.strictObject({ key: Name, newKey: optionalName, prompt: z.string(), uploads: z.optional(z.array(Upload)) }),
    Turn,
  ),
  files: method(z.strictObject({ key: Name, fetch: flag }), z.object({ artifacts: z.array(Artifact) })),
  file_read: method(z.strictObject({ key: Name, sha256: z.string(), offset: count }), z.object({ base64: z.string() })),
  file_write: method(
    z.strictObject({ sha256: Sha256, size: count, offset: count, base64: z.string() }),
    z.object({ received: z.number() }),
  ),
  wait: method(z.strictObject({ key: Name, timeoutMs: waitMs }), Turn),
  progress: method(
    z.strictObject({ key: Name, position: text, timeoutMs: waitMs }),
    z.object({ turn: Turn, ended: z.boolean(), position: z.string(), text: TextPatch, thoughts: TextPatch }),
  ),
  show: method(byKey, TurnReport),
  list: method(
    z.strictObject({
      states: z.optional(z.array(TurnState)),
      since: text,
      before: optionalName,
      conversation: text,
      search: text,
      prefix: text,
      limit,
    }),
    z.object({
      turns: z.array(z.extend(Turn, { promptPreview: z.string() })),
      more: z.boolean(),
      incomplete: z.optional(ErrorInfo),
    }),
  ),
  batch_progress: method(z.strictObject({ batch: Name }), z.object({ turns: z.partialRecord(TurnState, z.number()) })),
  cancel: method(byKey, Turn),
  cancel_many: method(
    z.strictObject({ prefix: optionalName, keys: z.optional(z.array(Name)), interrupted: flag }),
    z.object({ turns: z.array(Turn) }),
  ),
  forget: method(
    z.strictObject({ keys: z.optional(z.array(Name)), conversation: text }),
    z.object({ turns: z.array(Turn), setAside: text }),
  ),
  similar_keys: method(byKey, z.object({ keys: z.array(z.string()) })),
  stop: method(byKey, Turn),
  retry: method(z.strictObject({ key: Name, attemptId: z.string() }), Turn),
  recheck: method(byKey, Turn),
  resolve: method(z.strictObject({ key: Name, conversation: text, abandon: flag }), Turn),
  pause: method(nothing, z.object({ paused: z.boolean() })),
  resume: method(nothing, z.object({ paused: z.boolean() })),
  read: method(z.strictObject({ ...caller, conversation: z.string() }), Transcript),
  rename: method(z.strictObject({ ...caller, conversation: z.string(), title: Name }), ChatState),
  archive: method(z.strictObject({ ...caller, conversation: z.string() }), ChatState),
  chats: method(
    z.strictObject({ ...caller, search: text, offset: z.optional(count), limit }),
    z.object({ chats: z.array(Chat), more: z.boolean() }),
  ),
  models: method(z.strictObject(caller), PickerChoices),
  events: method(
    z.strictObject({ cursor: z.optional(count), consumer: optionalName, limit, timeoutMs: waitMs }),
    z.object({ events: z.array(TurnEvent), cursor: z.number() }),
  ),
  acknowledge: method(z.strictObject({ consumer: Name, cursor: count }), z.object({ cursor: z.number() })),
  providers: method(
    z.strictObject({ label: z.optional(z.strictObject({ id: Name, account: Name })), forget: optionalName }),
    z.object({ providers: z.array(ProviderInfo) }),
  ),
  diagnose: method(
    z.strictObject({ account: optionalName, conversation: text, capture: flag, key: optionalName }),
    z.object({ checks: z.array(Check), capture: text }),
  ),

  target_inventory: method(z.strictObject(caller), Inventory),
  target_ensure: method(z.strictObject({ ...caller, identity: Identity, createIfMissing: flag }), TargetOutcome),
  target_find_marker: method(
    z.strictObject({ ...caller, marker: z.string(), bootstrapKey: optionalName, after: text, limit }),
    z.object({ matches: z.array(TargetOutcome), next: text }),
  ),
  target_promote: method(z.strictObject({ ...onTarget, identity: Identity }), TargetOutcome),
  target_observe: method(z.strictObject({ ...onTarget, includeUserHistory: flag, includePageText: flag }), Observation),
  target_prepare: method(z.strictObject(sending), PrepareResult),
  target_dispatch: method(z.strictObject({ ...sending, key: optionalName }), DispatchResult),
  target_settle: method(byKey, DispatchResult),
  target_cleanup: method(z.strictObject({ ...caller, keep: z.array(z.string()) }), nothing),
  target_release: method(z.strictObject(onTarget), nothing),
};

export type Method = keyof typeof METHODS;
export type Params<Name extends Method> = z.output<(typeof METHODS)[Name]['params']>;
export type Result<Name extends Method> = z.output<(typeof METHODS)[Name]['result']>;
