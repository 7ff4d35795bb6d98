import type { Database } from './database.js';

/** Small durable values of one kind, by name. */
export class EntryStore<Value> {
  constructor(
    private readonly db: Database,
    private readonly kind: string,
  ) {}

  get(name: string): Value | undefined {
    const row = this.db.get<{ value: string }>(
      'SELECT value FROM entries WHERE shelf = ? AND name = ?',
      this.kind,
      name,
    );
    return row && JSON.parse(row.value);
  }

  entries(): [string, Value][] {
    return this.db
      .all<{ name: string; value: string }>('SELECT name, value FROM entries WHERE shelf = ?', this.kind)
      .map(({ name, value }) => [name, JSON.parse(value)]);
  }

  set(name: string, value: Value): void {
    this.db.run('REPLACE INTO entries VALUES (?, ?, ?, ?)', this.kind, name, Date.now(), JSON.stringify(value));
  }

  delete(name: string): void {
    this.db.run('DELETE FROM entries WHERE shelf = ? AND name = ?', this.kind, name);
  }

  deleteOlderThan(time: number): void {
    this.db.run('DELETE FROM entries WHERE shelf = ? AND written_at < ?', this.kind, time);
  }
}
