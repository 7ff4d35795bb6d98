import { EventEmitter } from 'node:events';

interface Reply {
  id?: number;
  result?: unknown;
  error?: string | { message: string };
  message?: string;
  method?: string;
  sessionId?: string;
  params?: { sessionId?: string };
}

interface Pending {
  method: string;
  sessionId: string | undefined;
  resolve(result: never): void;
  reject(error: Error): void;
}

/** Numbered commands and their replies, as both the DevTools protocol and WebDriver BiDi have them. */
export class Commands {
  readonly #pending = new Map<number, Pending>();
  readonly events = new EventEmitter();
  #lastId = 0;
  #closedBecause: string | undefined;

  constructor(readonly write: (json: string) => void) {}

  send<T = unknown>(method: string, params: object = {}, sessionId?: string): Promise<T> {
    if (this.#closedBecause) return Promise.reject(new Error(`${method}: ${this.#closedBecause}`));
    return new Promise((resolve, reject) => {
      this.#pending.set(++this.#lastId, { method, sessionId, resolve, reject });
      this.write(JSON.stringify({ id: this.#lastId, method, params, sessionId }));
    });
  }

  receive(json: string): void {
    const { id = 0, result, error, message, method, params, sessionId } = JSON.parse(json) as Reply;
    if (method) this.events.emit(method, params);
    if (method === 'Target.detachedFromTarget') this.#fail('the target is gone', params?.sessionId);
    if (method === 'Inspector.targetCrashed') this.#fail('the target has crashed', sessionId);
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    if (error) pending?.reject(new Error(`${pending.method}: ${typeof error === 'string' ? message : error.message}`));
    else pending?.resolve(result as never);
  }

  close(reason: string): void {
    this.#closedBecause ??= reason;
    this.#fail(reason);
  }

  #fail(reason: string, sessionId?: string): void {
    for (const [id, pending] of this.#pending) {
      if (sessionId && pending.sessionId !== sessionId) continue;
      this.#pending.delete(id);
      pending.reject(new Error(`${pending.method}: ${reason}`));
    }
  }
}
