import * as z from 'zod/mini';
import { Caller } from '../../shared/caller.js';
import { describeError, type ErrorInfo, TabtetherError, toErrorInfo } from '../../shared/errors.js';
import { CLAIM_HOLD_MS } from '../../shared/limits.js';
import type { Line } from '../../shared/line.js';
import { parse } from '../../shared/parse.js';
import { Piece, Reply } from '../../shared/wire/envelope.js';
import { PROVIDER_METHODS, type ProviderMethod, type ProviderResult } from '../../shared/wire/provider/provider.js';
import { ErrorInfo as Problem } from '../../shared/wire/turn.js';
import type { BrokerAccess, LinkStatus } from './link-status.js';

const REPLY_DEADLINE_MS = 15_000;
/** A line that lasted this long was a good one, so the next is tried at once. */
const GOOD_LIFE_MS = 2000;
const PAUSES_MS = [0, 0, 100, 500, 1000, 2000, 5000, 10_000];

const FromHost = z.union([Reply, Piece, z.object({ notice: Problem })]);

/** One native port, which is one host process and one connection to one broker. */
export class Connection {
  isOpen = true;
  private readonly caller: Caller;
  private pieces: string[] = [];

  constructor(
    private readonly line: Line,
    private readonly onNotice: (problem: ErrorInfo) => void,
    private readonly onEnd: (problem: ErrorInfo) => void,
  ) {
    this.caller = new Caller(line.send, TabtetherError.from);
    line.onMessage((message) => this.receive(message));
    line.onClose((reason) => this.close(explain(reason)));
  }

  call(method: string, params: unknown): Promise<unknown> {
    return this.caller.call(method, params);
  }

  /** A broker that leaves one of these unanswered is taken for dead, and the line is made anew. */
  async provide<Name extends ProviderMethod>(method: Name, params: unknown): Promise<ProviderResult<Name>> {
    const deadlineMs = REPLY_DEADLINE_MS + (method === 'claim' || method === 'register' ? CLAIM_HOLD_MS : 0);
    const timer = setTimeout(() => this.close(explain('The broker does not answer.')), deadlineMs);
    const result = await this.call(method, params).finally(() => clearTimeout(timer));
    return parse(
      PROVIDER_METHODS[method].result,
      result,
      `the reply to ${method}`,
      'version_mismatch',
    ) as ProviderResult<Name>;
  }

  close(problem: ErrorInfo): void {
    if (!this.isOpen) return;
    this.isOpen = false;
    this.line.close();
    this.caller.close(TabtetherError.from(problem));
    this.onEnd(problem);
  }

  private receive(given: unknown): void {
    const message = FromHost.safeParse(given).data;
    if (!message || !this.isOpen) return;
    if ('notice' in message) this.onNotice(message.notice);
    else if ('id' in message) this.caller.receive(message);
    else if (this.pieces.push(message.piece) && message.last) this.receive(JSON.parse(this.pieces.splice(0).join('')));
  }
}

function explain(reason = 'The native host has gone.'): ErrorInfo {
  const problem = describeError('broker_unavailable', reason);
  const isUnregistered = /not found|forbidden|no such native/i.test(reason);
  return isUnregistered ? { ...problem, fix: 'Run `tabtether setup`, which registers the native host.' } : problem;
}

/** Keeps a connection to the broker for as long as the worker lives. An open native port keeps the worker alive. */
export class BrokerLink implements BrokerAccess {
  status: LinkStatus = { connected: false };
  private current?: Connection;
  private failures = 0;
  private timer?: ReturnType<typeof setTimeout>;
  private readonly listeners: ((status: LinkStatus) => void)[] = [];

  constructor(
    private readonly connectNative: () => Line,
    /** Runs for as long as the connection is good. */
    private readonly serve: (connection: Connection) => Promise<void>,
  ) {}

  /** Present once the broker has accepted this provider. */
  get connection(): Connection | undefined {
    return this.status.connected ? this.current : undefined;
  }

  connect(): void {
    if (this.current?.isOpen) return;
    clearTimeout(this.timer);
    const startedAt = Date.now();
    const onProblem = (problem: ErrorInfo): void => this.setStatus({ connected: false, problem });
    const connection = new Connection(this.connectNative(), onProblem, (problem) => {
      this.failures = Date.now() - startedAt < GOOD_LIFE_MS ? Math.min(this.failures + 1, PAUSES_MS.length - 1) : 0;
      onProblem(problem);
      this.timer = setTimeout(() => this.connect(), PAUSES_MS[this.failures]);
    });
    this.current = connection;
    this.serve(connection).catch((error: unknown) => connection.close(toErrorInfo(error)));
  }

  call(method: string, params: unknown): Promise<unknown> {
    return this.connection?.call(method, params) ?? Promise.reject(notConnected());
  }

  onStatus(listener: (status: LinkStatus) => void): void {
    this.listeners.push(listener);
  }

  setStatus(status: LinkStatus): void {
    this.status = status;
    for (const listener of this.listeners) listener(status);
  }
}

export function notConnected(): TabtetherError {
  return new TabtetherError('broker_unavailable', 'The extension is not connected to the broker.');
}
