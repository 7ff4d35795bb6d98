// What the journal stores as JSON. A field may be added; a change of meaning needs a migration.

import type { ErrorInfo } from '../../../shared/errors.js';
import type { RowsReadBy } from '../../../shared/wire/ask-options.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { OptionValues } from '../../../shared/wire/option-row.js';
import type { SendMode, StoredFile, Swap } from '../../../shared/wire/provider/command-parts.js';
import type { Quota } from '../../../shared/wire/quota.js';
import type { ChatChange, TurnState } from '../../../shared/wire/turn.js';

/** Whose a turn or target is. With a `providerId`, it follows that provider when it is given another label. */
export interface Owner {
  account: string;
  providerId?: string;
}

export interface Resend {
  /** The key that is sent again, and how many sends came before this one. */
  of: string;
  count: number;
  /** The first send's place in the queue. */
  seq: number;
  /** The conversation must still end where it did for the first send. */
  baseline: string | null;
}

export interface TurnRequest extends OptionValues<RowsReadBy<'turn' | 'page'>> {
  /** A `port` turn is sent within moments or not at all. An `ask` turn waits as long as it takes. */
  origin: 'ask' | 'port';
  clientId: string;
  mode: SendMode;
  draft: 'wait' | 'stash' | 'fail';
  priority: number;
  files: StoredFile[];
  marker?: string;
  /** The key of the running turn that this message is added to. */
  steers?: string;
  resend?: Resend;
  /** The keys of the running turns that were stopped to make way for this one. */
  interrupts?: string[];
  /** A digest of the machine and folder from which it was asked. */
  folder?: string;
  batch?: string;
  /** Of the prompt and files as they were given, if the client has fitted them. */
  givenPrint?: string;
}

export interface DocumentRef {
  providerId: string;
  documentId: string;
}

export interface PermitRecord extends DocumentRef {
  nonce: string;
  /** These two name the page itself, which keeps them when a reload of the extension gives it a new `documentId`. */
  loadedAt?: number;
  tabId?: number;
  /** The turn before ours: null for none, absent if the page could not tell. */
  baseline?: string | null;
}

export interface TurnRecord {
  readonly seq: number;
  readonly revision: number;
  readonly key: string;
  readonly createdAt: number;
  /** Of the request. Empty for a key that was only ever asked about. */
  digest: string;
  request: TurnRequest;
  state: TurnState;
  attempt: number;
  /** This attempt has been offered to a document, so another offer opens the next. */
  isAttemptUsed?: boolean;
  /** Absent until the turn named by `after` has a conversation. */
  identity?: Identity;
  owner?: Owner;
  /** Of the ChatGPT account for which it was accepted. */
  fingerprint?: string;
  sendBy?: number;
  /** The prompt as an attachment, when it is too long to type. */
  promptFile?: StoredFile;
  /** Of the typed text. */
  textPrint?: string;
  /** The one document that may ask for the permit. Removing this revokes the attempt. */
  offer?: DocumentRef & { isStale?: boolean };
  permit?: PermitRecord;
  pressed?: boolean;
  conversationId?: string;
  conversationUrl?: string;
  userMessageId?: string;
  sentAt?: number;
  confirmedAt?: number;
  endedAt?: number;
  lastActivityAt?: number;
  /** How often an `unknown` turn has been looked for in vain. */
  searches?: number;
  /** What a caller asked for once the permit was out. A turn whose permit comes back is not sent again. */
  wish?: 'cancel' | 'stop';
  error?: ErrorInfo;
  /** The server turned this very message down. */
  refused?: boolean;
  resentAs?: string;
  /** For a resend: when a fresh load last showed that the earlier send left nothing. */
  resendProvenAt?: number;
  steered?: boolean;
  stopUnconfirmed?: boolean;
  renamed?: ChatChange;
  archived?: ChatChange;
  draftLeft?: boolean;
  draftStashed?: boolean;
  pruned?: boolean;
  inputTokens?: number;
  outputTokens?: number;
  /** What answered, as the server names it. */
  served?: { model?: string; effort?: string };
}

export interface ProviderRecord {
  id: string;
  label?: string;
  generation: number;
  browserProduct: string;
  build: string;
  capabilities: string[];
  /** Of the account that its newest page showed, and when the first such page was loaded. */
  fingerprint?: string;
  fingerprintAt?: number;
  /** Absent while it is connected, and so after a broker that died meanwhile. */
  leftAt?: number;
}

export interface TargetRecord {
  identity: Identity;
  owner: Owner;
  /** The conversation that a bootstrap key led to. */
  alias?: Identity;
  isPromoted?: boolean;
}

/** A time in which something is not tried again, because it met trouble. */
export interface Block {
  /**
   * What is blocked: one `turn`, or every turn in a `browser`, in an `account`, or of an account's `model`. A `session`
   * block stops an account's sends after ChatGPT refused one for a lost sign-in or a challenge.
   */
  scope: 'turn' | 'browser' | 'account' | 'model' | 'session';
  /** The turn's key, the provider's id, or else the account. */
  subject: string;
  /** In lower case. `''` is the model that the page chooses. */
  model?: string;
  error: ErrorInfo;
  since: number;
  until: number;
  /** How many tries in a row have met this trouble. 0 for a limit that a page has only shown. */
  count: number;
  /** How often the pause has grown. All failures of the browser count as one trouble, and a shown limit counts too. */
  streak?: number;
  /** The server said that the conversation does not exist. */
  isMissing?: boolean;
  /** When a page last showed the cause. A clear page that loads later shows that the cause has gone. */
  shownAt?: number;
  /** Where the trouble was met. */
  providerId?: string;
  tabId?: number;
  documentId?: string;
}

/** A block stays here after its end, until a prompt has got through. */
export interface AccountBlocks {
  blocks: Block[];
  /** When a block was last ended early. A limit that a page showed before that is not noted again. */
  liftedAt?: number;
}

export interface QuotaRecord extends Quota {
  fingerprint?: string;
  /** By `resume`. */
  isLifted?: boolean;
}

type PaceBlock = Pick<Block, 'until' | 'error'> & Partial<Block>;

/** Older journals hold an account's blocks here too. They count while the account has no `AccountBlocks`. */
export interface PaceRecord {
  lastPressAt?: number;
  /** When the budget of page loads is whole again. */
  loadsFullAt?: number;
  rateLimit?: PaceBlock;
  signIn?: PaceBlock;
  caps?: [model: string, block: PaceBlock][];
  liftedAt?: number;
}

/** A person's draft of a new chat, taken out of a turn's way. Its text is the last that the turn has stashed. */
export interface ParkedDraft {
  key: string;
  /** The page on which it was found. */
  projectUrl: string;
}

export interface SwapRecord extends Swap {
  /** When a page last said that its picker shows `ours`. */
  notedAt: number;
  /** When ChatGPT took a message with another choice. A page that is loaded later does not inherit `ours`. */
  undoneAt?: number;
}

/** What tabtether has chosen in one account. Older journals hold a single effort in place of `swaps`. */
export interface EffortRecord extends Partial<Pick<SwapRecord, 'usual' | 'ours' | 'undoneAt'>> {
  swaps?: SwapRecord[];
}

/** Work on a conversation that sends nothing, and is safe to repeat. With a `key`, it was asked for with that turn. */
export type Chore = { id: string; key?: string } & (
  | { kind: 'files' | 'partial'; key: string }
  | { kind: 'rename' | 'archive'; owner: Owner; identity: Identity; title?: string }
);

export function attemptIdOf({ seq, attempt }: TurnRecord): string {
  return `${seq}.${attempt}`;
}
