import { TabtetherError } from '../../../shared/errors.js';
import { isSettled, TURN_STATES, type TurnState } from '../../../shared/wire/turn.js';
import { type Signals, TOPICS } from '../signals.js';
import { type Custody, refuseInDoubt } from './custody.js';
import type { Database } from './database.js';
import { type Erasures, withoutText } from './erasures.js';
import type { EventStore, Step } from './event-store.js';
import type { TurnRecord } from './records.js';
import { conditionOf, IS_TEMPORARY, type TurnFilter } from './turn-filter.js';

export type TurnFields = Omit<TurnRecord, 'seq' | 'revision' | 'createdAt' | 'state'>;
export type TurnChanges = Partial<TurnFields> & { state?: never };
type State = Pick<TurnRecord, 'state'>;

/** Turns by key. The unsettled ones are also in memory, where they change only after their commit. */
export class TurnStore {
  private readonly open = new Map<string, TurnRecord>();
  private readonly openKeys = new Map<number, string>();
  private readonly listeners: ((turn: TurnRecord) => void)[] = [];

  constructor(
    private readonly db: Database,
    private readonly events: EventStore,
    private readonly signals: Signals,
    private readonly custody: Custody,
    private readonly erasures: Erasures,
  ) {
    const unsettled = this.select("state IN ('queued', 'sending', 'generating', 'unknown') ORDER BY seq");
    for (const turn of unsettled) this.remember(turn);
  }

  unsettled(): TurnRecord[] {
    return [...this.open.values()];
  }

  findUnsettled(key: string): TurnRecord | undefined {
    return this.open.get(key);
  }

  find(key: string): TurnRecord | undefined {
    return this.open.get(key) ?? this.selectOne('key = ?', key);
  }

  get(key: string): TurnRecord {
    const turn = this.find(key);
    if (turn) return turn;
    refuseInDoubt(this.custody);
    throw new TabtetherError('key_unknown', `No turn has the key ${JSON.stringify(key)}.`);
  }

  /** The turn that this attempt belongs to, though it may have gone on to another. */
  ofAttempt(attemptId: string): TurnRecord | undefined {
    const seq = Number.parseInt(attemptId, 10) || 0;
    const key = this.openKeys.get(seq);
    return key === undefined ? this.selectOne('seq = ?', seq) : this.open.get(key);
  }

  claiming(userMessageId: string): TurnRecord | undefined {
    return this.selectOne('user_message_id = ?', userMessageId);
  }

  sentIn(conversationId: string, end: 'first' | 'last'): TurnRecord | undefined {
    const order = end === 'first' ? 'ASC' : 'DESC';
    return this.selectOne(`conversation_id = ? AND sent_at IS NOT NULL ORDER BY sent_at ${order}`, conversationId);
  }

  /** The conversation's newest turn that ChatGPT is known to have. */
  lastDeliveredIn(conversationId: string): TurnRecord | undefined {
    const isDelivered = "json_extract(record, '$.confirmedAt') IS NOT NULL";
    return this.selectOne(`conversation_id = ? AND ${isDelivered} ORDER BY sent_at DESC`, conversationId);
  }

  /** Newest first. */
  list(filter: TurnFilter, limit: number): TurnRecord[] {
    const { where, values } = conditionOf(filter);
    return this.select(`${where} ORDER BY seq DESC LIMIT ?`, ...values, limit);
  }

  /** Newest first. */
  numbered(seqs: number[]): TurnRecord[] {
    return this.select('seq IN (SELECT value FROM json_each(?)) ORDER BY seq DESC', JSON.stringify(seqs));
  }

  /** In one row, which takes a tenth of the time of a row for each. */
  keys(): string[] {
    return JSON.parse(this.db.get<{ keys: string }>('SELECT json_group_array(key) AS keys FROM turns')?.keys ?? '[]');
  }

  /** Oldest first. */
  sentSince(time: number): TurnRecord[] {
    return this.select('sent_at > ? ORDER BY sent_at', time);
  }

  /** The newest turn that was asked from this folder, and was or may yet be sent. */
  lastFrom(folder: string): TurnRecord | undefined {
    return this.selectOne("state <> 'not_sent' AND record ->> '$.request.folder' = ? ORDER BY seq DESC", folder);
  }

  hasSent(): boolean {
    return this.select('sent_at IS NOT NULL LIMIT 1').length > 0;
  }

  /** Those that ChatGPT is not known to have, and that no resend has taken over. */
  undelivered(): TurnRecord[] {
    const lacks = (field: string): string => `json_extract(record, '$.${field}') IS NULL`;
    return this.select(`state <> 'done' AND ${lacks('confirmedAt')} AND ${lacks('resentAs')} ORDER BY seq`);
  }

  temporary(): TurnRecord[] {
    return this.select(`${IS_TEMPORARY} ORDER BY seq`);
  }

  /** For each turn that has any: the key that it resends or steers, and the one whose conversation it has yet to enter. */
  links(): { key: string; shares: string | null; waitsFor: string | null }[] {
    return this.db.all(
      `SELECT key, coalesce(record ->> '$.request.resend.of', record ->> '$.request.steers') AS shares,
         iif(conversation_id IS NULL, record ->> '$.request.after', NULL) AS waitsFor
       FROM turns WHERE shares IS NOT NULL OR waitsFor IS NOT NULL`,
    );
  }

  prunable(endedBefore: number, limit: number): TurnRecord[] {
    return this.select('prunable_since <= ? LIMIT ?', endedBefore, limit);
  }

  counts(): Record<TurnState, number> {
    const rows = this.db.all<{ state: TurnState; turns: number }>('SELECT state, turns FROM counts');
    const counts = TURN_STATES.map((state) => [state, rows.find((row) => row.state === state)?.turns ?? 0]);
    return Object.fromEntries(counts);
  }

  /** A turn that was resent counts as its resend. */
  countsInBatch(batch: string): Partial<Record<TurnState, number>> {
    const rows = this.db.all<{ state: TurnState; turns: number }>(
      `SELECT state, count(*) AS turns FROM turns WHERE instr(record, ?) AND NOT instr(record, '"resentAs":') GROUP BY state`,
      `"batch":${JSON.stringify(batch)}`,
    );
    return Object.fromEntries(rows.map(({ state, turns }) => [state, turns]));
  }

  /** Only turns/transitions.ts may call this and `write`. */
  add(fields: TurnFields & State, detail?: Step['detail']): TurnRecord {
    return this.db.transaction(() => {
      const seq = (this.db.get<{ seq: number | null }>('SELECT max(seq) AS seq FROM turns')?.seq ?? 0) + 1;
      const turn: TurnRecord = { ...fields, seq, revision: 0, createdAt: Date.now() };
      this.db.run('INSERT INTO turns VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)', seq, turn.key, ...columnsOf(turn));
      return this.announce(turn, { type: turn.state, detail });
    });
  }

  /** Changes anything but the state. */
  change(before: TurnRecord, changes: TurnChanges, step?: Step): TurnRecord {
    return this.write(before, changes, step);
  }

  /** Commits only if `before` is still what the journal holds. */
  write(before: TurnRecord, changes: Partial<TurnFields & State>, step?: Step): TurnRecord {
    return this.db.transaction(() => {
      const turn = this.keptErased(before, { ...before, ...changes, revision: before.revision + 1 });
      const changed = this.db.run(
        `UPDATE turns SET revision = ?, state = ?, created_at = ?, sent_at = ?, conversation_id = ?,
           user_message_id = ?, prunable_since = ?, record = ? WHERE seq = ? AND revision = ?`,
        ...columnsOf(turn),
        before.seq,
        before.revision,
      );
      if (changed !== 1) throw new TabtetherError('state_conflict', 'The turn has changed meanwhile.');
      return this.announce(turn, step);
    });
  }

  onChange(listener: (turn: TurnRecord) => void): void {
    this.listeners.push(listener);
  }

  /** A late report may still change the state of a turn that is erased for good. Nothing gives it words, or queues it. */
  private keptErased(before: TurnRecord, next: TurnRecord): TurnRecord {
    if (!(before.pruned || next.pruned) || !this.erasures.get(before.key)) return next;
    if (next.state === 'queued')
      throw new TabtetherError('text_erased', 'The turn is erased, and is never sent again.');
    return withoutText(next);
  }

  private announce(turn: TurnRecord, step?: Step): TurnRecord {
    this.db.afterCommit(() => {
      this.remember(turn);
      this.signals.fire(TOPICS.turn(turn.key));
      for (const listener of this.listeners) listener(turn);
      this.signals.fire(TOPICS.queue);
    });
    if (step) this.events.append(step, turn);
    return turn;
  }

  private remember(turn: TurnRecord): void {
    if (!isSettled(turn)) {
      this.open.set(turn.key, turn);
      this.openKeys.set(turn.seq, turn.key);
    } else {
      this.open.delete(turn.key);
      this.openKeys.delete(turn.seq);
    }
  }

  private select(where: string, ...values: (string | number)[]): TurnRecord[] {
    const rows = this.db.all<{ record: string }>(`SELECT record FROM turns WHERE ${where}`, ...values);
    return rows.map(({ record }) => JSON.parse(record));
  }

  private selectOne(where: string, value: string | number): TurnRecord | undefined {
    const row = this.db.get<{ record: string }>(`SELECT record FROM turns WHERE ${where} LIMIT 1`, value);
    return row && JSON.parse(row.record);
  }
}

function columnsOf(turn: TurnRecord): (string | number | undefined)[] {
  const { revision, state, createdAt, sentAt, conversationId, userMessageId, pruned, endedAt } = turn;
  const prunableSince = isSettled(turn) && !pruned ? endedAt : undefined;
  return [revision, state, createdAt, sentAt, conversationId, userMessageId, prunableSince, JSON.stringify(turn)];
}
