import type { Socket } from 'node:net';
import { Caller } from '../../shared/caller.js';
import { hasCode, TabtetherError } from '../../shared/errors.js';
import { MAX_SOCKET_LINE_BYTES } from '../../shared/limits.js';
import { parse } from '../../shared/parse.js';
import { BUILD, PROTOCOL_VERSION } from '../../shared/version.js';
import { Reply } from '../../shared/wire/envelope.js';
import { METHODS, type Method, type Params, type Result } from '../../shared/wire/methods.js';
import type { Home } from '../home.js';
import { readLines } from '../read-lines.js';
import { Watchdog } from './watchdog.js';

/** No call has its id, so its reply is only a sign of life. */
const PING = `${JSON.stringify({ id: 'ping', method: 'health' })}\n`;
const GREETING_MS = 750;
const USUAL_CALL_MS = 2000;

/** When a call begins to doubt the broker. A wait rides out a freeze until its own timeout, if it has one. */
function dueMsOf(method: Method, params: unknown): number | undefined {
  const { timeoutMs } = params as { timeoutMs?: number };
  if (method === 'wait' || method === 'progress') return timeoutMs;
  return method === 'hello' ? GREETING_MS : (timeoutMs ?? USUAL_CALL_MS);
}

/** The broker does not know a method or a parameter that this build does. */
function isBeyondBroker(error: unknown, method: Method, params: unknown): boolean {
  if (!hasCode(error, 'method_unknown', 'invalid_request')) return false;
  const isOfSchema = error.code === 'method_unknown' || error.message.startsWith(`In the parameters of ${method},`);
  return isOfSchema && METHODS[method]?.params.safeParse(JSON.parse(JSON.stringify(params))).success === true;
}

/** One socket to one broker process. It keeps the program alive only while a reply is due. */
export class Connection {
  readonly closed: Promise<void>;
  private readonly caller = new Caller((request) => this.write(JSON.stringify(request)), TabtetherError.from);
  private readonly watchdog: Watchdog;
  private isEndAwaited = false;

  /** With its home, a frozen broker is known sooner, and by its pid. */
  constructor(
    private readonly socket: Socket,
    home?: Home,
  ) {
    this.watchdog = new Watchdog(() => socket.writable && socket.write(PING), home);
    for (const event of ['data', 'close']) socket.on(event, () => this.watchdog.noteSignOfLife());
    readLines(socket, (line) => this.receive(line));
    this.closed = new Promise((resolve) => {
      socket.once('close', () => {
        this.caller.close(new TabtetherError('outcome_unknown', 'The broker went away before it replied.'));
        resolve();
      });
    });
  }

  get isOpen(): boolean {
    return !this.socket.destroyed;
  }

  async greet(): Promise<void> {
    await this.call('hello', { protocol: PROTOCOL_VERSION, build: BUILD });
  }

  async call<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    const dueMs = dueMsOf(method, params);
    let stopWatching = (): void => {};
    try {
      const result = await this.caller.call(method, params, (giveUp) => {
        if (dueMs !== undefined) stopWatching = this.watchdog.watch(dueMs, giveUp);
      });
      return parse(METHODS[method].result, result, `the reply to ${method}`, 'version_mismatch') as Result<Name>;
    } catch (error) {
      throw isBeyondBroker(error, method, params)
        ? new TabtetherError('version_mismatch', `The broker is of another build. ${(error as Error).message}`)
        : error;
    } finally {
      stopWatching();
      if (!this.caller.isBusy && !this.isEndAwaited) this.socket.unref();
    }
  }

  /** Resolves when the broker has closed its end. */
  awaitEnd(): Promise<void> {
    this.isEndAwaited = true;
    this.socket.ref();
    return this.closed;
  }

  close(reason = new TabtetherError('client_closed', 'The client is closed.')): void {
    this.caller.close(reason);
    this.socket.destroy();
  }

  private write(line: string): void {
    // The broker could not tell which request an oversized line was, so that call would never end.
    if (Buffer.byteLength(line) > MAX_SOCKET_LINE_BYTES) {
      throw new TabtetherError('line_too_long', 'The request is over the limit of 32 MB.');
    }
    this.socket.ref().write(`${line}\n`);
  }

  private receive(line: Buffer): void {
    try {
      this.caller.receive(Reply.parse(JSON.parse(line.toString())));
    } catch {
      this.close(new TabtetherError('version_mismatch', 'The broker sent a line that is not a reply.'));
    }
  }
}
