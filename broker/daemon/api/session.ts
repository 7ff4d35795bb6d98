import { setMaxListeners } from 'node:events';
import { TabtetherError, toErrorInfo } from '../../../shared/errors.js';
import { parse } from '../../../shared/parse.js';
import { type Reply, Request } from '../../../shared/wire/envelope.js';
import { METHODS, type Method, type Params } from '../../../shared/wire/methods.js';
import { Introduction, PROVIDER_METHODS, type ProviderMethod } from '../../../shared/wire/provider/provider.js';
import type { Provider } from '../providers/provider.js';
import { CLIENT_METHODS, type Handler } from './client-methods.js';
import { type AfterRegister, PROVIDER_HANDLERS, type ProviderHandler } from './provider-methods.js';
import { refusePaths } from './remote-session.js';
import type { Services } from './services.js';

export const INVALID_ID = 'invalid';

export function failed(id: Reply['id'], error: unknown): Reply {
  return { id, ok: false, error: toErrorInfo(error) };
}

/** One connection, whatever carries it: a client's, or a provider's once it has registered. */
export class Session {
  private readonly leaving = new AbortController();
  private provider?: Provider;
  /** Set by `hello`, for the rest of the connection. */
  isRemote = false;

  constructor(private readonly services: Services) {
    setMaxListeners(0, this.leaving.signal);
  }

  get isProvider(): boolean {
    return this.provider !== undefined;
  }

  /** It never throws. */
  async answer(message: unknown): Promise<Reply> {
    const id = Request.shape.id.safeParse((message as Partial<Request> | null)?.id).data ?? INVALID_ID;
    let during = 'a call';
    try {
      const { method, params } = parse(Request, message, 'the request');
      during = method;
      return { id, ok: true, result: await this.call(method, params ?? {}) };
    } catch (error) {
      if (!(error instanceof TabtetherError) || error.code.startsWith('journal_'))
        this.services.log.fault(during, error);
      return failed(id, error);
    }
  }

  close(): void {
    if (this.leaving.signal.aborted) return;
    this.leaving.abort();
    if (this.provider) this.services.registry.disconnect(this.provider);
  }

  private call(name: string, given: unknown): unknown {
    const subject = `the parameters of ${name}`;
    if (Object.hasOwn(METHODS, name)) {
      const handler = CLIENT_METHODS[name as Method] as Handler<Method>;
      const params = parse(METHODS[name as Method].params, given, subject);
      if (name === 'hello' && (params as Params<'hello'>).remote) this.isRemote = true;
      if (this.isRemote) refusePaths(name, params);
      return handler(this.services, params, this.leaving.signal);
    }
    if (!Object.hasOwn(PROVIDER_METHODS, name)) {
      throw new TabtetherError('method_unknown', `There is no method ${JSON.stringify(name.slice(0, 64))}.`);
    }
    if ((name as ProviderMethod) === 'register') return this.register(given);
    if (!this.provider || this.provider.isGone) {
      throw new TabtetherError('provider_disconnected', 'This connection is not the newest of a registered provider.');
    }
    const handler = PROVIDER_HANDLERS[name as AfterRegister] as ProviderHandler<AfterRegister>;
    return handler(this.services, this.provider, parse(PROVIDER_METHODS[name as AfterRegister].params, given, subject));
  }

  private register(given: unknown): unknown {
    if (this.provider) throw new TabtetherError('invalid_request', 'This connection has registered already.');
    this.services.registry.otherBuilds.check(parse(Introduction, given, 'the registration'));
    const { provider, reply } = this.services.registry.register(
      parse(PROVIDER_METHODS.register.params, given, 'the registration'),
    );
    this.provider = provider;
    return reply;
  }
}
