import { once } from 'node:events';
import type { Readable, Writable } from 'node:stream';
import { Commands } from './commands.js';
import { callSource, type ProcessGroup } from './process-group.js';

export interface Target {
  targetId: string;
  type: string;
  url: string;
  title: string;
}

export type SendToTarget = <T = unknown>(method: string, params?: object) => Promise<T>;
export type Script<Arg, Result> = string | ((arg: Arg) => Result);

interface Evaluation {
  result: { value: unknown };
  exceptionDetails?: { text: string; exception?: { description?: string } };
}

/** A DevTools client on the browser's pipe. It attaches only for a moment, so hidden tabs stay throttled. */
export class DevTools {
  readonly #commands: Commands;

  constructor({ child, exited, output }: ProcessGroup) {
    const [input, replies] = [child.stdio[3] as Writable, child.stdio[4] as Readable];
    const commands = new Commands((json) => input.write(`${json}\0`));
    let partial = '';
    replies.setEncoding('utf8').on('data', (chunk: string) => {
      const messages = chunk.split('\0');
      messages[0] = partial + messages[0];
      partial = messages.pop() ?? '';
      for (const message of messages) commands.receive(message);
    });
    for (const pipe of [input, replies]) pipe.on('error', (error) => commands.close(`${error.message}\n${output()}`));
    void exited.then(() => commands.close(`the browser has exited\n${output()}`));
    this.#commands = commands;
  }

  send: SendToTarget = (method, params) => this.#commands.send(method, params);

  nextEvent(method: string): Promise<unknown> {
    return once(this.#commands.events, method);
  }

  async targets(): Promise<Target[]> {
    return (await this.send<{ targetInfos: Target[] }>('Target.getTargets')).targetInfos;
  }

  async attach(targetId: string): Promise<{ send: SendToTarget; detach(): Promise<unknown> }> {
    const { sessionId } = await this.send<{ sessionId: string }>('Target.attachToTarget', { targetId, flatten: true });
    return {
      send: (method, params) => this.#commands.send(method, params, sessionId),
      // A target that has closed meanwhile is detached already.
      detach: () => Promise.allSettled([this.send('Target.detachFromTarget', { sessionId })]),
    };
  }

  async attached<T>(targetId: string, work: (send: SendToTarget) => Promise<T>): Promise<T> {
    const { send, detach } = await this.attach(targetId);
    try {
      return await work(send);
    } finally {
      await detach();
    }
  }

  evaluate<Arg, Result>(targetId: string, fn: Script<Arg, Result>, arg?: Arg): Promise<Awaited<Result>> {
    return this.attached(targetId, async (send) => {
      const params = { expression: callSource(fn, arg), awaitPromise: true, returnByValue: true };
      // A crashed target never answers, and says that it has crashed only to the Inspector domain.
      const [{ result, exceptionDetails: thrown }] = await Promise.all([
        send<Evaluation>('Runtime.evaluate', params),
        send('Inspector.enable'),
      ]);
      if (thrown) throw new Error(thrown.exception?.description ?? thrown.text);
      return result.value;
    }) as Promise<Awaited<Result>>;
  }
}
