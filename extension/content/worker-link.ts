import { Caller } from '../../shared/caller.js';
import type { Line } from '../../shared/line.js';
import { Reply } from '../../shared/wire/envelope.js';
import type { ToPage } from '../../shared/wire/provider/commands.js';
import type { RelayedMethod } from '../../shared/wire/provider/provider.js';
import { Refused } from './refuse.js';

const RETRY_MS = 2000;
const MIN_LIFE_MS = 1000;

export interface LinkHost {
  connect(): Line;
  isCurrent(): boolean;
  onConnect(): void;
  onMessage(message: ToPage): void;
}

/** The content script's line to the worker, and through it to the broker. Connecting wakes a worker that has died. */
export class WorkerLink {
  private line?: Line;
  private caller?: Caller;
  private readonly waiters = new Set<() => void>();
  private quickLosses = 0;

  constructor(private readonly host: LinkHost) {}

  reconnect(): void {
    this.line?.close();
    this.caller?.close(cutOff());
    if (!this.host.isCurrent()) return;
    const line = this.host.connect();
    const caller = new Caller(line.send, (failure) => new Refused({ code: failure.code, message: failure.message }));
    const connectedAt = Date.now();
    [this.line, this.caller] = [line, caller];
    line.onMessage((message) => this.receive(message, caller));
    line.onClose(() => {
      caller.close(cutOff());
      if (this.line !== line) return;
      this.quickLosses = Date.now() - connectedAt < MIN_LIFE_MS ? this.quickLosses + 1 : 0;
      // A hidden tab's timers can take a minute, so the first tries do without one.
      if (this.quickLosses < 4) this.reconnect();
      else setTimeout(() => this.line === line && this.reconnect(), RETRY_MS);
    });
    this.host.onConnect();
  }

  tell(message: unknown): void {
    this.line?.send(message);
  }

  call(method: RelayedMethod, params: unknown): Promise<unknown> {
    return this.caller?.call(method, params) ?? Promise.reject(cutOff());
  }

  /** Resolves when a call that failed is worth making again. It never does in an orphaned script. */
  nextChance(): Promise<void> {
    return new Promise((resolve) => {
      const go = (): void => {
        clearTimeout(timer);
        this.waiters.delete(go);
        if (this.host.isCurrent()) resolve();
      };
      const timer = setTimeout(go, RETRY_MS);
      this.waiters.add(go);
    });
  }

  /** Keeps a report until the broker has acknowledged it. */
  async deliver(method: RelayedMethod, params: unknown): Promise<void> {
    for (;;) {
      try {
        await this.call(method, params);
        return;
      } catch {
        await this.nextChance();
      }
    }
  }

  private receive(message: unknown, caller: Caller): void {
    // Most tabs only ever get settings, and are spared the parse.
    const push = 'id' in (message as object) ? undefined : (message as ToPage);
    const reply = push ? undefined : Reply.safeParse(message).data;
    if (reply) caller.receive(reply);
    if (push) this.host.onMessage(push);
    if (push && 'settings' in push) for (const go of [...this.waiters]) go();
  }
}

function cutOff(): Refused {
  return new Refused({ code: 'provider_disconnected', message: 'The line to the broker was cut.' });
}
