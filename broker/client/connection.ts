import type { Duplex } from 'node:stream';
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
/** A login can take seconds, and a long line must have time to cross a slow link. */
const REMOTE_GREETING_MS = 10_000;
const REMOTE_SILENCE_MS = 8000;
const SLOWEST_BYTES_PER_MS = 50;

/** When a call begins to doubt the broker. A wait rides out a freeze until its own timeout, if it has one. */
function dueMsOf(method: Method, params: unknown, isRemote = false): number | undefined {
  if (isRemote) return method === 'hello' ? REMOTE_GREETING_MS : USUAL_CALL_MS;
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

/** A socket, or the pipes of a command that leads to one. */
export interface Link extends Duplex {
  ref(): void;
  unref(): void;
  /** The end of what the command has printed as errors. */
  complaint?(): string;
}

/** With its home, a frozen broker is known sooner, and by its pid. A remote link that falls silent is closed. */
type Peer = { home?: Home; isRemote?: false } | { home?: undefined; isRemote: true };

/** One link to one broker process. It keeps the program alive only while a reply is due. */
export class Connection {
  readonly closed: Promise<void>;
  private readonly caller = new Caller((request) => this.write(JSON.stringify(request)), TabtetherError.from);
  private readonly watchdog: Watchdog;
  private isEndAwaited = false;
  private hasReplied = false;
  /** The last text that was no reply, such as a login's banner. */
  private strayText = '';
  private bytesSinceHeard = 0;

  constructor(
    private readonly socket: Link,
    private readonly peer: Peer = {},
  ) {
    const remoteSilenceMs = () => REMOTE_SILENCE_MS + this.bytesSinceHeard / SLOWEST_BYTES_PER_MS;
    const ping = () => socket.writable && socket.write(PING);
    this.watchdog = new Watchdog(ping, peer.home, peer.isRemote ? remoteSilenceMs : undefined);
    for (const event of ['data', 'close']) {
      socket.on(event, () => {
        this.bytesSinceHeard = 0;
        this.watchdog.noteSignOfLife();
      });
    }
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
    await this.call('hello', { protocol: PROTOCOL_VERSION, build: BUILD, remote: this.peer.isRemote });
  }

  /** What the other end has printed that was no reply. */
  get lastWords(): string {
    return (this.socket.complaint?.().trim() || this.strayText).replace(/[\s\p{Cc}]+/gu, ' ').trim();
  }

  async call<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    const dueMs = dueMsOf(method, params, this.peer.isRemote);
    let stopWatching = (): void => {};
    try {
      const result = await this.caller.call(method, params, (giveUp) => {
        if (dueMs !== undefined)
          stopWatching = this.watchdog.watch(dueMs, this.peer.isRemote ? () => this.socket.destroy() : giveUp);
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
    this.bytesSinceHeard += line.length;
    this.socket.ref();
    this.socket.write(`${line}\n`);
  }

  private receive(line: Buffer): void {
    const text = line.toString();
    // A banner may lack its line end, and then the first reply follows it on the same line.
    const start = this.hasReplied ? 0 : Math.max(0, text.indexOf('{"id":'));
    try {
      this.caller.receive(Reply.parse(JSON.parse(text.slice(start))));
      this.hasReplied = true;
    } catch {
      if (!this.peer.isRemote)
        this.close(new TabtetherError('version_mismatch', 'The broker sent a line that is not a reply.'));
      else if (this.hasReplied) this.socket.destroy();
      else if (text.trim()) this.strayText = text.slice(0, 200);
    }
  }
}
