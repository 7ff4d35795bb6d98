import type { Params, Result, TurnReport } from '../../shared/wire/methods.js';
import type { Transcript } from '../../shared/wire/page-reports.js';
import type { ProviderInfo, Status } from '../../shared/wire/status.js';
import type { Turn, TurnEvent } from '../../shared/wire/turn.js';
import { locateHome } from '../home.js';
import { Channel } from './channel.js';
import { Connection } from './connection.js';
import { dialBroker } from './reach-broker.js';
import { type AskOptions, type DryRun, dryRun, withRequest } from './request.js';
import { type StreamEvent, streamTurn } from './stream.js';
import { TargetPort } from './target-port.js';
import { countdown, type WaitOptions } from './waiting.js';

export interface ConnectOptions {
  /** The default is TABTETHER_HOME, or else ~/.tabtether. */
  home?: string;
  /** Scopes `targets.cleanup`. Programs that give none share one scope. */
  clientId?: string;
  /** The account for calls that name none. */
  account?: string;
}

export interface FeedOptions {
  /** Events after this one. The default is the consumer's acknowledged cursor, or else the beginning. */
  cursor?: number;
  consumer?: string;
  signal?: AbortSignal;
}

export class Client {
  readonly targets: TargetPort;

  constructor(
    private readonly channel: Channel,
    private readonly caller: Pick<ConnectOptions, 'clientId' | 'account'>,
  ) {
    this.targets = new TargetPort(channel, caller);
  }

  /** Returns once the request is journaled. A repeat under the same key joins it. */
  async ask(options: AskOptions): Promise<Turn> {
    const newKey = options.key === undefined ? crypto.randomUUID() : undefined;
    const { clientId, account } = this.caller;
    return withRequest(options, (params) =>
      this.channel.call('ask', { ...params, newKey, clientId, account: params.account ?? account }),
    );
  }

  /** What `ask` would send. It checks the request and the files, and queues nothing. */
  dryRun(options: AskOptions): Promise<DryRun> {
    return dryRun(options);
  }

  wait(key: string, { timeoutMs, signal }: WaitOptions = {}): Promise<Turn> {
    const timeLeft = countdown(timeoutMs);
    return this.channel.call('wait', () => ({ key, timeoutMs: timeLeft() }), signal);
  }

  /** The text so far, then the rest as it comes, with nothing doubled. */
  stream(key: string, options: WaitOptions = {}): AsyncGenerator<StreamEvent> {
    return streamTurn(this.channel, key, options);
  }

  read(conversation: string, { account = this.caller.account }: { account?: string } = {}): Promise<Transcript> {
    return this.channel.call('read', { ...this.caller, conversation, account });
  }

  status(): Promise<Status> {
    return this.channel.call('status', {});
  }

  /** Newest first, without answers. */
  list(filter: Params<'list'> = {}): Promise<Result<'list'>> {
    return this.channel.call('list', filter);
  }

  show(key: string): Promise<TurnReport> {
    return this.channel.call('show', { key });
  }

  /** Withdraws a turn for which Send has not been pressed. Any other comes back unchanged. */
  cancel(key: string): Promise<Turn> {
    return this.channel.call('cancel', { key });
  }

  /** Presses Stop, or cancels a turn that is still unsent. Answers within 5 s. */
  stop(key: string): Promise<Turn> {
    return this.channel.call('stop', { key });
  }

  /** Opens a new attempt after the `not_sent` one named, by default the current one. */
  async retry(key: string, options: { attemptId?: string } = {}): Promise<Turn> {
    const attemptId = options.attemptId ?? (await this.show(key)).turn.attemptId;
    return this.channel.call('retry', { key, attemptId });
  }

  /** Looks again for an `unknown`, `failed` or `stopped` turn. It never sends. */
  recheck(key: string): Promise<Turn> {
    return this.channel.call('recheck', { key });
  }

  /** A person's verdict on an `unknown` turn: where its prompt is, or that it is given up. */
  resolve(key: string, verdict: { conversation?: string; abandon?: boolean }): Promise<Turn> {
    return this.channel.call('resolve', { key, ...verdict });
  }

  pause(): Promise<{ paused: boolean }> {
    return this.channel.call('pause', {});
  }

  resume(): Promise<{ paused: boolean }> {
    return this.channel.call('resume', {});
  }

  /** Lists the providers, after labelling or forgetting one if asked. */
  providers(change: Params<'providers'> = {}): Promise<{ providers: ProviderInfo[] }> {
    return this.channel.call('providers', change);
  }

  /** The checks that need the browser. It sends nothing. */
  diagnose(options: Params<'diagnose'> = {}): Promise<Result<'diagnose'>> {
    return this.channel.call('diagnose', { ...options, account: options.account ?? this.caller.account });
  }

  /** One page of the feed. With `timeoutMs`, it waits that long for a first event. */
  events(options: Params<'events'> = {}): Promise<Result<'events'>> {
    return this.channel.call('events', options);
  }

  /** The feed without end. It fetches a page only when the last one is used up, and acknowledges nothing itself. */
  async *follow({ cursor, consumer, signal }: FeedOptions = {}): AsyncGenerator<TurnEvent> {
    for (let position = cursor; ; ) {
      const page = await this.channel.call('events', { cursor: position, consumer, timeoutMs: 60_000 }, signal);
      yield* page.events;
      position = page.cursor;
    }
  }

  acknowledge(consumer: string, cursor: number): Promise<{ cursor: number }> {
    return this.channel.call('acknowledge', { consumer, cursor });
  }

  /** Turns go on without the client. */
  async close(): Promise<void> {
    this.channel.close();
  }
}

/** Connects to the home's broker, and starts it if none runs. */
export async function connect({ home, clientId, account }: ConnectOptions = {}): Promise<Client> {
  const channel = new Channel(locateHome(home));
  await channel.open();
  return new Client(channel, { clientId, account });
}

/** Stops the home's broker, if one runs, and resolves once it has gone. */
export async function stopBroker({
  home,
}: Pick<ConnectOptions, 'home'> = {}): Promise<{ stopped: boolean; brokerPid?: number }> {
  const socket = await dialBroker(locateHome(home));
  if (!socket) return { stopped: false };
  const connection = new Connection(socket);
  const { brokerPid } = await connection.call('shutdown', {});
  await connection.awaitEnd();
  return { stopped: true, brokerPid };
}
