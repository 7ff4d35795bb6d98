import type { TurnEvent } from '../../../shared/wire/turn.js';
import { type Signals, TOPICS } from '../signals.js';
import type { Database } from './database.js';
import { attemptIdOf, type TurnRecord } from './records.js';

export interface Step {
  type: string;
  detail?: Record<string, TurnEvent['detail'][string] | undefined>;
}

export type NewEvent = Omit<TurnEvent, 'cursor' | 'detail'> & Pick<Step, 'detail'>;

interface Row {
  cursor: number;
  event: string;
}

const toEvent = ({ cursor, event }: Row): TurnEvent => ({ cursor, ...JSON.parse(event) });

/** The feed. Readers page through it by cursor, so a slow one costs the broker nothing. */
export class EventStore {
  private readonly listeners: ((event: NewEvent) => void)[] = [];

  constructor(
    private readonly db: Database,
    private readonly signals: Signals,
  ) {}

  append({ type, detail = {} }: Step, turn?: TurnRecord): void {
    const about = turn && { key: turn.key, attemptId: attemptIdOf(turn), state: turn.state };
    const event = { at: new Date().toISOString(), type, ...about, detail };
    this.db.run('INSERT INTO events (seq, event) VALUES (?, ?)', turn?.seq, JSON.stringify(event));
    this.db.afterCommit(() => {
      for (const listener of this.listeners) listener(event);
      this.signals.fire(TOPICS.events);
    });
  }

  onAppend(listener: (event: NewEvent) => void): void {
    this.listeners.push(listener);
  }

  after(cursor: number, limit: number): TurnEvent[] {
    const sql = 'SELECT cursor, event FROM events WHERE cursor > ? ORDER BY cursor LIMIT ?';
    return this.db.all<Row>(sql, cursor, limit).map(toEvent);
  }

  of(turn: TurnRecord): TurnEvent[] {
    return this.db.all<Row>('SELECT cursor, event FROM events WHERE seq = ? ORDER BY cursor', turn.seq).map(toEvent);
  }

  newestCursor(): number {
    return this.db.get<{ cursor: number | null }>('SELECT max(cursor) AS cursor FROM events')?.cursor ?? 0;
  }
}
