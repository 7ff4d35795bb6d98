import type { Socket } from 'node:net';
import { Caller } from '../../shared/caller.js';
import { TabtetherError } from '../../shared/errors.js';
import { MAX_SOCKET_LINE_BYTES } from '../../shared/limits.js';
import { parse } from '../../shared/parse.js';
import { BUILD_VERSION, PROTOCOL_VERSION } from '../../shared/version.js';
import { Reply } from '../../shared/wire/envelope.js';
import { METHODS, type Method, type Params, type Result } from '../../shared/wire/methods.js';
import { readLines } from '../read-lines.js';

/** One socket to one broker process. It keeps the program alive only while a reply is due. */
export class Connection {
  readonly closed: Promise<void>;
  private readonly caller = new Caller((request) => this.write(JSON.stringify(request)), TabtetherError.from);

  constructor(private readonly socket: Socket) {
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
    await this.call('hello', { protocol: PROTOCOL_VERSION, build: BUILD_VERSION });
  }

  async call<Name extends Method>(method: Name, params: Params<Name>): Promise<Result<Name>> {
    const result = await this.caller.call(method, params);
    return parse(METHODS[method].result, result, `the reply to ${method}`, 'version_mismatch') as Result<Name>;
  }

  /** Resolves when the broker has closed its end. */
  awaitEnd(): Promise<void> {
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
    if (!this.caller.isBusy) this.socket.unref();
  }
}
