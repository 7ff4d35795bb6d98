import { setMaxListeners } from 'node:events';
import { existsSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { hasCode, TabtetherError } from '../../shared/errors.js';
import type { Method, Params, Result } from '../../shared/wire/methods.js';
import type { Home } from '../home.js';
import { Connection } from './connection.js';
import { isForwarded, reachBroker, reachForwardedBroker } from './reach-broker.js';

/** A broker that dies this often in a row, each time at once, is not going to answer. */
const MAX_QUICK_LOSSES = 10;
const QUICK_LOSS_MS = 1000;

/** How long a call tries to make a remote link again. A wait tries for as long as its timeout, if that is longer. */
const RELINK_MS = 30_000;
const LEAST_RELINK_MS = 5000;
const RELINK_PAUSES_MS = [0, 100, 250, 500, 1000, 2000, 5000];

const MEND_LINK =
  'Run the command in TABTETHER_VIA by hand: it must reach `tabtether relay` without asking anything. Turns go on meanwhile, so repeat the call with the same key.';

interface Route {
  /** A command line that runs a relay. */
  via?: string;
  /** Called when a remote link that worked cannot be made again at once. */
  onOutage?(): void;
}

export const relayCommand = (given = process.env.TABTETHER_VIA): string | undefined => given?.trim() || undefined;

function patienceOf(method: Method, params: unknown): number {
  const { timeoutMs = Number.POSITIVE_INFINITY } = params as { timeoutMs?: number };
  return method === 'wait' || method === 'progress' ? Math.max(timeoutMs, LEAST_RELINK_MS) : RELINK_MS;
}

/** A line to whichever broker serves a home. It reconnects, and starts a local broker, when a call needs one. */
export class Channel {
  private connection?: Connection;
  private opening?: Promise<Connection>;
  private readonly closing = new AbortController();
  /** Remembered, since a forward may take its socket along when it ends. */
  private wasForwarded = false;
  private hasWorked = false;
  private isOutageTold = false;

  constructor(
    readonly home: Home,
    private readonly route: Route = {},
  ) {
    setMaxListeners(0, this.closing.signal);
  }

  /** The broker has another home, whose files cannot be read from here. */
  get isRemote(): boolean {
    return this.route.via !== undefined || this.wasForwarded || isForwarded(this.home);
  }

  /** Without a broker or a journal no key is known, and no broker need be started to ask. */
  get mayKnowKeys(): boolean {
    return this.isRemote || existsSync(this.home.journal);
  }

  async open(): Promise<Connection> {
    if (this.closing.signal.aborted) throw new TabtetherError('client_closed', 'The client is closed.');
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
    const paramsNow = () => (typeof params === 'function' ? params() : params);
    return this.repeat(method, paramsNow, patienceOf(method, paramsNow()), signal);
  }

  /** As `call`, but it outlasts any outage of a remote link. */
  callPatiently<Name extends Method>(method: Name, params: Params<Name>, signal?: AbortSignal): Promise<Result<Name>> {
    return this.repeat(method, () => params, Number.POSITIVE_INFINITY, signal);
  }

  close(): void {
    this.closing.abort();
    this.connection?.close();
  }

  private repeat<Name extends Method>(
    method: Name,
    params: () => Params<Name>,
    patienceMs: number,
    signal?: AbortSignal,
  ): Promise<Result<Name>> {
    const send = async (): Promise<Result<Name>> => {
      signal?.throwIfAborted();
      return (await this.open()).call(method, params());
    };
    const isRemote = this.connection ? this.route.via !== undefined || this.wasForwarded : this.isRemote;
    return abortable(isRemote ? this.repeatWhileDown(send, patienceMs) : repeatWhileLost(send), signal);
  }

  private async repeatWhileDown<Value>(attempt: () => Promise<Value>, patienceMs: number): Promise<Value> {
    const deadline = Date.now() + patienceMs;
    let mayHaveArrived = false;
    for (let failures = 0; ; failures++) {
      try {
        return await attempt();
      } catch (error) {
        if (!this.hasWorked || !hasCode(error, 'outcome_unknown', 'broker_unavailable')) throw error;
        if (error.code === 'outcome_unknown') mayHaveArrived = true;
        else if (!this.isOutageTold) {
          this.isOutageTold = true;
          this.route.onOutage?.();
        }
        if (error.code === 'outcome_unknown' && failures < MAX_QUICK_LOSSES) continue;
        if (Date.now() >= deadline) throw mayHaveArrived ? new TabtetherError('outcome_unknown', error.message) : error;
        const pauseMs = RELINK_PAUSES_MS[Math.min(failures, RELINK_PAUSES_MS.length - 1)];
        await pause(pauseMs, undefined, { signal: this.closing.signal }).catch(() => undefined);
      }
    }
  }

  private async connect(): Promise<Connection> {
    this.wasForwarded ||= this.route.via === undefined && isForwarded(this.home);
    const connection = await (this.isRemote
      ? this.connectRemotely()
      : repeatWhileLost(async () => this.greet(new Connection(await reachBroker(this.home), { home: this.home }))));
    [this.hasWorked, this.isOutageTold] = [true, false];
    return connection;
  }

  private async connectRemotely(): Promise<Connection> {
    const { via } = this.route;
    for (let tries = 1; ; tries++) {
      const startedAt = Date.now();
      const link = via ? (await import('./relay-link.js')).openRelayLink(via) : await reachForwardedBroker(this.home);
      const connection = new Connection(link, { isRemote: true });
      try {
        return await this.greet(connection);
      } catch (error) {
        if (!hasCode(error, 'outcome_unknown')) throw error;
        const { lastWords } = connection;
        // A refused login says why, and is not tried again. A link that was merely cut says nothing.
        if (!lastWords && tries < 3 && Date.now() - startedAt < LEAST_RELINK_MS) continue;
        const said = lastWords ? ` It printed: ${lastWords}` : '';
        const fix = via ? MEND_LINK : 'Start the broker at its other end, or forward the socket again.';
        const subject = via ? 'The command in TABTETHER_VIA' : `The forwarded socket ${this.home.socket}`;
        throw new TabtetherError('broker_unavailable', `${subject} did not lead to a broker.${said}`, { fix });
      }
    }
  }

  private async greet(connection: Connection): Promise<Connection> {
    this.connection = connection;
    if (this.closing.signal.aborted) connection.close();
    await connection.greet().catch((error: unknown) => {
      connection.close();
      throw error;
    });
    return connection;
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
