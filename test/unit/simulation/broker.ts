import Sqlite from 'libsql';
import { startBroker } from '../../../broker/daemon/broker.js';
import { createJournal } from '../../../broker/daemon/journal/journal.js';
import { migrate } from '../../../broker/daemon/journal/open.js';
import { Signals } from '../../../broker/daemon/signals.js';
import { Config } from '../../../shared/config.js';
import { TabtetherError } from '../../../shared/errors.js';
import { pause } from './clock.js';
import { createWire } from './wire.js';

const TABLES = ['turns', 'counts', 'texts', 'events', 'entries', 'unindexed'];

// One database serves every schedule: preparing its statements again would take most of the time.
const sqlite = new Sqlite(':memory:');
migrate(sqlite);
const statements = new Map();

/** The real broker on a journal that outlives it, with a disk that can fill up. */
export class RestartableBroker {
  isDiskFull = false;
  #run;
  #waiting = [];

  constructor(world, config) {
    Object.assign(this, { world, settings: { config: Config.parse(config), check() {} } });
    sqlite.exec(TABLES.map((table) => `DELETE FROM ${table};`).join(''));
    this.start();
  }

  get isRunning() {
    return this.#run !== undefined;
  }

  start() {
    if (this.#run) return;
    const signals = new Signals();
    const journal = createJournal(this.#disk(), signals);
    journal.turns.onChange((turn) => this.world.noteCommit(turn));
    const fault = (during, error) => {
      if (!(error instanceof TabtetherError)) this.world.violations.push(`${during}: ${error.stack}`);
    };
    const base = { journal, signals, settings: this.settings, files: { sweep() {} }, log: { note() {}, fault } };
    this.#run = { signals, journal, lines: [], ...startBroker(base, () => {}) };
    for (const attach of this.#waiting.splice(0)) attach();
  }

  kill() {
    const run = this.#run;
    this.#run = undefined;
    run?.signals.close();
    run?.journal.db.shut();
    for (const line of run?.lines ?? []) line.close();
  }

  /** Gives the caller's end of a new connection. As with the native host, it waits for a broker to run. */
  accept(delays = () => this.world.delays()) {
    const [theirs, ours] = createWire(delays, this.world.step);
    const early = [];
    let receive = (message) => early.push(message);
    let isClosed = false;
    let session;
    ours.onMessage((message) => receive(message));
    ours.onClose(() => {
      isClosed = true;
      session?.close();
    });
    const attach = () => {
      if (isClosed) return;
      session = this.#run.openSession();
      this.#run.lines.push(ours);
      receive = (message) => session.answer(message).then(ours.send);
      early.splice(0).forEach(receive);
    };
    if (this.#run) attach();
    else this.#waiting.push(attach);
    return theirs;
  }

  /** The reply, or nothing if none comes in time. */
  async callOnce(method, params, timeoutMs = 20_000) {
    const line = this.accept();
    line.send({ id: 1, method, params });
    const reply = await new Promise((resolve) => {
      const timer = setTimeout(resolve, timeoutMs);
      const settle = (message) => resolve(clearTimeout(timer) ?? message);
      line.onMessage(settle);
      line.onClose(settle);
    });
    line.close();
    return reply;
  }

  /** A client's call, made again whenever it goes unanswered, as real clients do. */
  async call(method, params) {
    for (;;) {
      const reply = await this.callOnce(method, params);
      if (reply?.ok) return reply.result;
      // The person may never come back to that account.
      if (reply && (!reply.error.retryable || reply.error.code === 'account_changed')) return { refused: reply.error };
      await pause(500);
    }
  }

  #disk() {
    const commit = {
      run: () => {
        if (this.isDiskFull) throw new Error('database or disk is full');
        return statementFor('COMMIT').run([]);
      },
    };
    return {
      prepare: (sql) => (sql === 'COMMIT' ? commit : statementFor(sql)),
      exec: (sql) => sqlite.exec(sql),
      get inTransaction() {
        return sqlite.inTransaction;
      },
    };
  }
}

function statementFor(sql) {
  if (!statements.has(sql)) statements.set(sql, sqlite.prepare(sql));
  return statements.get(sql);
}

export function journaledEvents() {
  const rows = statementFor('SELECT event FROM events ORDER BY cursor').all([]);
  // `at` is read from the real clock.
  return rows.map(({ event }) => ({ ...JSON.parse(event), at: undefined }));
}
