import { randomUUID } from 'node:crypto';
import { EventEmitter } from 'node:events';
import type { Settings } from '../settings.js';
import { Gates } from './gates.js';
import { ReadLimits } from './read-limits.js';
import type { ApiCall, Attachment, Decision, Edit, Load, LoggedRequest, Press, UserMessage } from './records.js';
import { Sockets } from './sockets.js';
import { Store, type StoredFile } from './store.js';
import type { Generation } from './turns/generation.js';
import type { Responder, Turn } from './turns/turn.js';

/** Everything that the request handlers and the test API share. */
export class SiteState {
  readonly store = new Store();
  readonly readLimits = new ReadLimits();
  readonly gates = new Gates();
  readonly generations = new Map<string, Generation>();
  readonly sockets = new Sockets(this.generations);
  /** Emits `message` when a message is accepted and again when its turn ends. */
  readonly changes = new EventEmitter().setMaxListeners(0);
  readonly messages: UserMessage[] = [];
  readonly requests: LoggedRequest[] = [];
  readonly pageLoads: Load[] = [];
  readonly conversationLoads: Load[] = [];
  readonly presses: Press[] = [];
  readonly decisions: Decision[] = [];
  readonly signedAddresses: string[] = [];
  readonly signatures = new Map<string, StoredFile>();
  readonly edits: Edit[] = [];
  readonly calls: ApiCall[] = [];
  readonly callIds = new Set<string>();
  readonly uploads = new Map<string, Attachment>();
  readonly plannedTurns: Turn[] = [];
  readonly heldTurns = new Set<Turn>();
  readonly scripts: Responder[] = [];
  epoch = randomUUID();
  /** Conversation loads since `loadsBeforeFault` was last set. */
  loadsCounted = 0;
  listsCounted = 0;

  constructor(
    public settings: Settings,
    public responder: Responder,
  ) {}

  /** The latest turn of one of the account's conversations. */
  generationIn(conversationId: string | undefined, account: string): Generation | undefined {
    return this.generations.get(this.store.find(conversationId, account)?.id ?? '');
  }
}
