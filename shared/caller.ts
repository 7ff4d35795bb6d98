import type { Reply, Request } from './wire/envelope.js';

type Failure = Extract<Reply, { ok: false }>['error'];

interface Pending {
  resolve(result: unknown): void;
  reject(error: unknown): void;
}

/** The asking side of one connection: numbers the requests and matches the replies, in any order. */
export class Caller {
  private readonly pending = new Map<Reply['id'], Pending>();
  private nextId = 1;
  private closedWith?: Error;

  constructor(
    private readonly send: (request: Request) => void,
    private readonly toError: (failure: Failure) => Error,
  ) {}

  get isBusy(): boolean {
    return this.pending.size > 0;
  }

  /** `onStart` is handed the way to give the call up. A reply that still comes is ignored. */
  call(method: string, params: unknown, onStart?: (giveUp: (error: unknown) => void) => void): Promise<unknown> {
    return new Promise((resolve, reject) => {
      if (this.closedWith) throw this.closedWith;
      const id = this.nextId++;
      const giveUp = (error: unknown): void => {
        this.pending.delete(id);
        reject(error);
      };
      this.pending.set(id, { resolve, reject });
      onStart?.(giveUp);
      try {
        this.send({ id, method, params });
      } catch (error) {
        giveUp(error);
      }
    });
  }

  receive(reply: Reply): void {
    const pending = this.pending.get(reply.id);
    this.pending.delete(reply.id);
    if (reply.ok) pending?.resolve(reply.result);
    else pending?.reject(this.toError(reply.error));
  }

  close(error: Error): void {
    this.closedWith ??= error;
    for (const pending of this.pending.values()) pending.reject(error);
    this.pending.clear();
  }
}
