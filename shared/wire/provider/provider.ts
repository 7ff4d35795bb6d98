import * as z from 'zod/mini';
import { BUILD } from '../../version.js';
import { Name } from '../fields.js';
import { Identity } from '../identity.js';
import { DocumentState, Sighting } from '../page-reports.js';
import { Quota } from '../quota.js';
import { ChoiceNote, PageSettings } from './command-parts.js';
import { Command, CommandResult } from './commands.js';
import { FileChunk, Permit, Receipt } from './replies.js';

const nothing = z.object({});

export const TabReport = z.object({
  tabId: z.number(),
  windowId: z.number(),
  url: z.string(),
  title: z.string(),
  /** Empty unless tabtether opened the tab. */
  ownerToken: z.string(),
  /** The only way to know a new chat's tab, or one that was sent astray. */
  openedFor: z.optional(Identity),
  /** The clients that use it. */
  clients: z.array(z.string()),
  /** The person may be looking at it. */
  active: z.boolean(),
  /** `dormant`: unloaded, discarded or crashed. */
  status: z.enum(['loading', 'loaded', 'dormant', 'frozen']),
  document: z.optional(DocumentState),
});
export type TabReport = z.output<typeof TabReport>;

/** The part of a registration that every build sends, so that the broker can name an extension that it refuses. */
export const Introduction = z.object({ build: z.string(), providerId: Name, browserProduct: z.string() });
export type Introduction = z.output<typeof Introduction>;

/** Every method that the extension calls, besides those of any client. */
export const PROVIDER_METHODS = {
  register: {
    params: z.extend(Introduction, {
      protocol: z.number(),
      /** New with each run of the browser, as tab ids are. */
      providerInstanceId: z.string(),
      /** The kinds of command that it carries out. `status` shows them. */
      capabilities: z.array(z.string()),
    }),
    /** The extension, too, refuses a broker of another build. */
    result: z.object({ build: z.literal(BUILD), generation: z.number(), settings: PageSettings }),
  },
  heartbeat: {
    params: z.object({
      providerId: z.string(),
      providerInstanceId: z.string(),
      observedAt: z.string(),
      sequence: z.number(),
      /** Every tab. A bare id stands for one that is as an acknowledged heartbeat showed it. */
      conversations: z.array(z.union([z.number(), TabReport])),
    }),
    result: nothing,
  },
  claim: {
    params: nothing,
    result: z.object({ commands: z.array(Command), settings: z.optional(PageSettings) }),
  },
  arm: {
    params: z.object({
      attemptId: z.string(),
      documentId: z.string(),
      nonce: z.string(),
      baseline: z.optional(z.nullable(z.string())),
      /** The page sends no heartbeat while it fills, and may have heard this meanwhile. */
      quota: z.optional(Quota),
    }),
    result: Permit,
  },
  note_choice: { params: ChoiceNote, result: nothing },
  complete: { params: z.object({ commandId: z.string(), result: CommandResult }), result: nothing },
  report: { params: Sighting, result: Receipt },
  file_chunk: {
    params: z.object({ digest: z.string().check(z.regex(/^[\da-f]{64}$/)), offset: z.int().check(z.gte(0)) }),
    result: FileChunk,
  },
  put_chunk: { params: z.object({ transferId: z.string(), offset: z.int(), base64: z.string() }), result: nothing },
};

export type ProviderMethod = keyof typeof PROVIDER_METHODS;
export type ProviderParams<Name extends ProviderMethod> = z.output<(typeof PROVIDER_METHODS)[Name]['params']>;
export type ProviderResult<Name extends ProviderMethod> = z.output<(typeof PROVIDER_METHODS)[Name]['result']>;

/** The methods that the worker passes on for a content script. */
export const RELAYED_METHODS = ['arm', 'note_choice', 'complete', 'report', 'file_chunk', 'put_chunk'] as const;
export type RelayedMethod = (typeof RELAYED_METHODS)[number];
