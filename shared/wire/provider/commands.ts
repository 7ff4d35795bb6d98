import * as z from 'zod/mini';
import { Artifact } from '../answer.js';
import { Chat, ChatState, CompleteSince } from '../chat.js';
import { flag, text } from '../fields.js';
import { Identity } from '../identity.js';
import { Check, Observation, PickerChoices, Presence, Sighting, Transcript } from '../page-reports.js';
import { ComposerTrouble, Draft, type PageSettings, ProviderBinding, Watch } from './command-parts.js';

const inAnyPage = { identity: z.optional(Identity), providerBinding: ProviderBinding };
const onPage = { ...inAnyPage, identity: Identity };
const refusal = z.optional(ComposerTrouble);
/** That of the first heartbeat to show the change. */
const sequence = z.number();

/** `changes`: it acts on the page or a tab, so its result is kept until the broker has it. `isUrgent`: it never queues. */
const command = <Params extends z.core.$ZodShape, Kind extends string, Result extends z.core.$ZodShape>(
  params: Params,
  [kind, result]: [Kind, Result],
  { deadlineMs = 10_000, changes = false, isUrgent = false } = {},
) => ({
  params: z.object(params),
  result: z.object({ ...result, kind: z.literal(kind) }),
  deadlineMs,
  changes,
  isUrgent,
});

const ON_TAB = { deadlineMs: 15_000, changes: true };
const TYPES = { deadlineMs: 20_000, changes: true };

/** Every command that the broker gives. The worker carries out the first two, and a content script the rest. */
export const COMMANDS = {
  /** Opens a tab or, given a binding, claims that one and with `load` loads it afresh. */
  ensure: command(
    { identity: Identity, providerBinding: z.optional(ProviderBinding), load: flag, clientId: text },
    ['ensured', { tabId: z.number(), sequence }],
    ON_TAB,
  ),
  /** Drops a client's claim, and closes an owned tab unless `keepTab` is set. */
  close: command({ ...inAnyPage, keepTab: flag, clientId: text }, ['closed', { sequence }], ON_TAB),
  observe: command({ ...onPage, includeUserHistory: flag, includePageText: flag }, [
    'observation',
    { observation: Observation },
  ]),
  read: command(onPage, ['transcript', { transcript: Transcript }], { deadlineMs: 60_000 }),
  /** Newest first. The page loads more of its list until it has `count` chats, or reaches the time `backTo`. */
  list_chats: command({ ...onPage, count: z.optional(z.number()), backTo: z.optional(z.number()) }, [
    'chats',
    {
      chats: z.array(Chat),
      /** The list really loaded, so an empty one is true. */
      isListed: flag,
      hasMore: flag,
      /** It took more than the page's first request. */
      isPaged: flag,
      completeSince: CompleteSince,
    },
  ]),
  list_models: command(onPage, ['models', { choices: PickerChoices }], { deadlineMs: 30_000 }),
  describe_chat: command(onPage, ['chat', { chat: ChatState }]),
  rename: command({ ...onPage, title: z.string() }, ['renamed', {}], TYPES),
  archive: command(onPage, ['archived', {}], TYPES),
  /** The page sends the bytes with `put_chunk`, in order, before it completes this. */
  fetch_artifact: command(
    { ...onPage, watch: Watch, artifact: Artifact, transferId: z.string() },
    ['artifact', { size: z.number(), name: text, mimeType: text }],
    { deadlineMs: 300_000 },
  ),
  /** Each witness's reading of one answer, held against the other's. */
  compare_witnesses: command({ ...inAnyPage, watch: Watch }, ['comparison', { checks: z.array(Check) }], {
    deadlineMs: 20_000,
  }),
  /** Unless `stay` is set, a document that has no trace of the message forgets the watch. */
  watch: command({ ...inAnyPage, watch: Watch, stay: z.boolean() }, ['sighting', { sighting: Sighting }]),
  /** As `watch`, but it reads back to the watch's baseline, and says what finding nothing means. */
  search: command({ ...onPage, watch: Watch }, ['searched', { sighting: Sighting, presence: Presence }], {
    deadlineMs: 60_000,
  }),
  prepare: command({ ...onPage, draft: Draft }, ['prepared', { refusal }], TYPES),
  /** With a refusal and a nonce, the permit for that nonce is given up, whether or not it arrived. */
  dispatch: command(
    { ...onPage, draft: Draft, attemptId: z.string(), marker: text },
    [
      'dispatch',
      {
        attemptId: z.string(),
        nonce: text,
        mutation: z.enum(['attempted', 'not_attempted']),
        refusal,
      },
    ],
    TYPES,
  ),
  withdraw: command({ ...inAnyPage, text: z.string() }, ['withdrawn', {}], { changes: true }),
  /** Writes a person's draft into a composer that is empty. */
  put_draft: command({ ...inAnyPage, text: z.string() }, ['draft_put', { isWritten: z.boolean() }], TYPES),
  /** Starts a new chat through the page's own link to `identity`'s page, with no load. */
  new_chat: command(onPage, ['new_chat_opened', {}], { changes: true }),
  stop: command({ ...inAnyPage, watch: Watch }, ['stop_pressed', { pressed: z.boolean() }], {
    changes: true,
    isUrgent: true,
  }),
  diagnose: command({ ...inAnyPage, capture: z.boolean() }, ['diagnosis', { checks: z.array(Check), capture: text }], {
    deadlineMs: 60_000,
  }),
  /** `observation` is there exactly when the document has the marker. */
  find_marker: command(
    { ...inAnyPage, marker: z.string() },
    ['marker_matches', { observation: z.optional(Observation) }],
    { isUrgent: true },
  ),
};

const Failure = z.object({
  kind: z.literal('failed'),
  code: z.string(),
  message: z.string(),
  retryable: z.boolean(),
  failoverSafe: z.boolean(),
  humanAction: z.optional(z.enum(['login', 'grant_permission'])),
});

export type CommandKind = keyof typeof COMMANDS;
export type PageCommandKind = Exclude<CommandKind, 'ensure' | 'close'>;
export type Command<Kind extends CommandKind = CommandKind> = {
  [One in Kind]: { kind: One; commandId: string } & z.output<(typeof COMMANDS)[One]['params']>;
}[Kind];
export type ResultOf<Kind extends CommandKind> = z.output<(typeof COMMANDS)[Kind]['result']>;

const rows = Object.entries(COMMANDS);
export const Command = z.union(
  rows.map(([kind, { params }]) => z.object({ ...params.shape, kind: z.literal(kind), commandId: z.string() })),
) as z.ZodMiniType as z.ZodMiniType<Command>;
export const CommandResult = z.discriminatedUnion('kind', [Failure, ...rows.map(([, { result }]) => result)]);
export type CommandResult = z.output<typeof CommandResult>;

/** From the worker, which has parsed it. Settings also say that the broker can be reached again. `frame` draws the page once, or ends that. */
export type ToPage = Task | { settings: PageSettings } | { frame: boolean };
export type Task = { command: Command<PageCommandKind>; changes: boolean; isUrgent: boolean };
