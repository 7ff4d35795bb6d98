import { hasCode, TabtetherError } from '../../shared/errors.js';
import type { Method, Params, Result } from '../../shared/wire/methods.js';
import type { Home } from '../home.js';
import { Connection } from './connection.js';
import { isForwarded, reachBroker, reachForwardedBroker } from './reach-broker.js';

/** A broker that dies this often in a row, each time at once, is not going to answer. */
const MAX_QUICK_LOSSES = 10;
const QUICK_LOSS_MS = 1000;

/** A line to whichever broker serves a home. It reconnects, and starts a broker, when a call needs one. */
export class Channel {
  private connection?: Connection;
  private opening?: Promise<Connection>;
  private isClosed = false;
  /** Remembered, since a forward may take its socket along when it ends. */
  private wasForwarded = false;

  constructor(readonly home: Home) {}

  async open(): Promise<Connection> {
    if (this.isClosed) throw new TabtetherError('client_closed', 'The client is closed.');
    if (!this.opening && this.connection?.isOpen) return this.connection;
    this.opening ??= this.connect().finally(() => {
      this.opening = undefined;
    });
    return this.opening;
  }

  /** For calls that are safe to repeat. A function gives the parameters afresh for each try. */
  call<Name extends Method>(
    method: Name,
    params: Params<Name> | (() => Params<Name>),
    signal?: AbortSignal,
  ): Promise<Result<Name>> {
    const send = async (): Promise<Result<Name>> => {
      signal?.throwIfAborted();
      return (await this.open()).call(method, typeof params === 'function' ? params() : params);
    };
    return abortable(repeatWhileLost(send), signal);
  }

  close(): void {
    this.isClosed = true;
    this.connection?.close();
  }

  private connect(): Promise<Connection> {
    return repeatWhileLost(async () => {
      const reach = this.wasForwarded ? reachForwardedBroker : reachBroker;
      const connection = new Connection(await reach(this.home), this.home);
      this.wasForwarded ||= isForwarded(this.home);
      this.connection = connection;
      if (this.isClosed) connection.close();
      await connection.greet().catch((error: unknown) => {
        connection.close();
        throw error;
      });
      return connection;
    });
  }
}

async function repeatWhileLost<Value>(attempt: () => Promise<Value>): Promise<Value> {
  for (let quickLosses = 0; ; ) {
    const startedAt = Date.now();
    try {
      return await attempt();
    } catch (error) {
      quickLosses = Date.now() - startedAt < QUICK_LOSS_MS ? quickLosses + 1 : 0;
      if (!hasCode(error, 'outcome_unknown') || quickLosses >= MAX_QUICK_LOSSES) throw error;
    }
  }
}

function abortable<Value>(work: Promise<Value>, signal: AbortSignal | undefined): Promise<Value> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = (): void => reject(signal.reason);
    signal.addEventListener('abort', abort, { once: true });
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
