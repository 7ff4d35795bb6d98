import type Sqlite from 'libsql';
import type { Signals } from '../signals.js';
import { type Custody, WITHOUT_HOME } from './custody.js';
import { Database } from './database.js';
import { EntryStore } from './entry-store.js';
import type { Erasures } from './erasures.js';
import { EventStore } from './event-store.js';
import type {
  AccountBlocks,
  Chore,
  EffortRecord,
  PaceRecord,
  ParkedDraft,
  ProviderRecord,
  QuotaRecord,
  TargetRecord,
} from './records.js';
import { TextStore } from './text-store.js';
import { TurnStore } from './turn-store.js';

export interface Journal {
  db: Database;
  custody: Custody;
  turns: TurnStore;
  texts: TextStore;
  erasures: Erasures;
  events: EventStore;
  providers: EntryStore<ProviderRecord>;
  targets: EntryStore<TargetRecord>;
  /** By account. */
  paces: EntryStore<PaceRecord>;
  /** By account. */
  blocks: EntryStore<AccountBlocks>;
  /** By account. */
  quotas: EntryStore<QuotaRecord>;
  /** Text that tabtether has typed, by its print, with the names of the files that went with it. */
  drafts: EntryStore<string[]>;
  /** By account. */
  efforts: EntryStore<EffortRecord>;
  chores: EntryStore<Chore>;
  /** By provider, until it is put back. */
  parkedDrafts: EntryStore<ParkedDraft>;
  /** By user message: when its turn was stopped at a request for approval. */
  leftRequests: EntryStore<number>;
  /** Acknowledged cursors. */
  consumers: EntryStore<number>;
  switches: EntryStore<boolean>;
}

export function createJournal(sqlite: Sqlite.Database, signals: Signals, custody = WITHOUT_HOME): Journal {
  const db = new Database(sqlite);
  const events = new EventStore(db, signals);
  const erasures: Erasures = new EntryStore(db, 'erasures');
  return {
    erasures,
    db,
    custody,
    events,
    turns: new TurnStore(db, events, signals, custody, erasures),
    texts: new TextStore(db, erasures),
    providers: new EntryStore(db, 'providers'),
    targets: new EntryStore(db, 'targets'),
    paces: new EntryStore(db, 'paces'),
    blocks: new EntryStore(db, 'blocks'),
    quotas: new EntryStore(db, 'quotas'),
    drafts: new EntryStore(db, 'drafts'),
    efforts: new EntryStore(db, 'efforts'),
    chores: new EntryStore(db, 'chores'),
    parkedDrafts: new EntryStore(db, 'parkedDrafts'),
    leftRequests: new EntryStore(db, 'leftRequests'),
    consumers: new EntryStore(db, 'consumers'),
    switches: new EntryStore(db, 'switches'),
  };
}
