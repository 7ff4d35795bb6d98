import type Sqlite from 'libsql';
import type { Signals } from '../signals.js';
import { Database } from './database.js';
import { Shelf } from './entry-store.js';
import { EventStore } from './event-store.js';
import type { PaceRecord, ProviderRecord, TargetRecord } from './records.js';
import { TextStore } from './text-store.js';
import { TurnStore } from './turn-store.js';

export interface Journal {
  db: Database;
  turns: TurnStore;
  texts: TextStore;
  events: EventStore;
  providers: Shelf<ProviderRecord>;
  targets: Shelf<TargetRecord>;
  /** By account. */
  paces: Shelf<PaceRecord>;
  /** Text that tabtether has typed, by its print, with the names of the files that went with it. */
  drafts: Shelf<string[]>;
  /** Acknowledged cursors. */
  consumers: Shelf<number>;
  switches: Shelf<boolean>;
}

export function createJournal(sqlite: Sqlite.Database, signals: Signals): Journal {
  const db = new Database(sqlite);
  const events = new EventStore(db, signals);
  return {
    db,
    events,
    turns: new TurnStore(db, events, signals),
    texts: new TextStore(db),
    providers: new Shelf(db, 'providers'),
    targets: new Shelf(db, 'targets'),
    paces: new Shelf(db, 'paces'),
    drafts: new Shelf(db, 'drafts'),
    consumers: new Shelf(db, 'consumers'),
    switches: new Shelf(db, 'switches'),
  };
}
