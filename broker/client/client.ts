import { resolve } from 'node:path';
import type { Artifact } from '../../shared/wire/answer.js';
import type { ChatState } from '../../shared/wire/chat.js';
import type { Params, Result, TurnReport } from '../../shared/wire/methods.js';
import type { PickerChoices, Transcript } from '../../shared/wire/page-reports.js';
import type { ProviderInfo, Status } from '../../shared/wire/status.js';
import type { Turn, TurnEvent } from '../../shared/wire/turn.js';
import type { Usage } from '../../shared/wire/usage.js';
import { locateHome } from '../home.js';
import {
  checkDelivery,
  copyOut,
  type DeliveredTurn,
  type Delivery,
  deliver,
  readArtifact,
} from './answers/delivery.js';
import type { Export, ExportOptions, ExportPiece } from './answers/export.js';
import type { BatchOptions, BatchResult } from './batch/options.js';
import { Channel, relayCommand } from './channel.js';
import type { CompactOptions } from './compact.js';
import { Connection } from './connection.js';
import type { DryRun } from './dry-run.js';
import { dialBroker } from './reach-broker.js';
import type { AskOptions } from './request.js';
import { type StreamEvent, streamTurn } from './stream.js';
import { type AskedTurn, type AskHooks, type SteerOptions, submit, submitSteer } from './submit.js';
import { TargetPort } from './target-port.js';
import { countdown, type WaitOptions } from './waiting.js';

export interface ConnectOptions {
  /** The default is TABTETHER_HOME, or else ~/.tabtether. */
  home?: string;
  /** A command line that runs `tabtether relay` where the broker is. The default is TABTETHER_VIA; '' is none. */
  via?: string;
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

interface OnAccount {
  account?: string;
}

export class Client {
  readonly targets: TargetPort;
  /** By key, what `ask` wants done with the answer. */
  private readonly deliveries = new Map<string, Delivery>();

  constructor(
    private readonly channel: Channel,
    private readonly caller: Pick<ConnectOptions, 'clientId' | 'account'>,
  ) {
    this.targets = new TargetPort(channel, caller);
  }

  /** Returns once the request is journaled. A repeat under the same key joins it. */
  async ask(options: AskOptions, hooks: AskHooks = {}): Promise<AskedTurn> {
    const turn = await submit(this.channel, this.caller, options, hooks);
    const save = options.save && resolve(options.cwd ?? '', options.save);
    if (save || options.extract) this.deliveries.set(turn.key, { save, extract: options.extract });
    return deliver(this.channel, turn, { save });
  }

  /** One turn a row. Run again with the same `out`, it sends only what is missing. */
  async batch(options: BatchOptions): Promise<BatchResult> {
    return (await import('./batch/run.js')).runBatch(this.channel, this.caller, options);
  }

  /**
   * Does whatever is safe: queues a `not_sent` turn again, and sends a refused or lost prompt as a new turn. Any other
   * turn without an answer is read once more, and then `not_resendable` is thrown. A repeat joins the first call.
   */
  async resend(key: string, options: { key?: string } = {}): Promise<Turn> {
    // With the attempt named, a call that is repeated after a lost reply cannot undo a `cancel` that came between.
    const { attemptId } = (await this.show(key)).turn;
    const turn = await this.channel.call('resend', { key, newKey: options.key, attemptId });
    const delivery = this.deliveries.get(key);
    if (delivery) this.deliveries.set(turn.key, delivery);
    return turn;
  }

  /** Has a conversation summed up, and starts a new chat from that. A repeat goes on where the last call stopped. */
  async compact(conversation: string, options: CompactOptions = {}): Promise<AskedTurn> {
    return (await import('./compact.js')).compact(this.channel, this, conversation, options);
  }

  /** Adds a message to a running turn, as a new turn. Both keys then give the answer that follows. */
  steer(key: string, prompt: string, options: SteerOptions = {}): Promise<AskedTurn> {
    return submitSteer(this.channel, key, prompt, options);
  }

  /** An answer's images and files. `fetch` tries again for those without a `path`; `save` also copies them to a folder. */
  async files(
    key: string,
    { save, fetch }: { save?: string; fetch?: boolean } = {},
  ): Promise<{ artifacts: Artifact[] }> {
    checkDelivery({ save });
    const { artifacts } = await this.channel.call('files', { key, fetch: save !== undefined || fetch });
    return { artifacts: save === undefined ? artifacts : await copyOut(this.channel, key, artifacts, save) };
  }

  /** The bytes of one of a turn's artifacts that has a `sha256`. */
  readFile(key: string, artifact: Artifact): AsyncGenerator<Buffer> {
    return readArtifact(this.channel, key, artifact);
  }

  /** What `ask` would send. It checks the request and the files, and queues nothing. */
  async dryRun(options: AskOptions): Promise<DryRun> {
    const account = options.account ?? this.caller.account;
    return (await import('./dry-run.js')).dryRun(this.channel, { ...options, account });
  }

  /** After `resendRefused`, it gives the newest resend's turn, whose key differs. */
  async wait(key: string, options: WaitOptions = {}): Promise<DeliveredTurn> {
    const delivery = this.deliveryOf(key, options);
    const timeLeft = countdown(options.timeoutMs);
    const turn = await this.channel.call('wait', () => ({ key, timeoutMs: timeLeft() }), options.signal);
    return deliver(this.channel, turn, delivery, options.signal);
  }

  /** The text so far, then the rest as it comes, with nothing doubled. */
  stream(key: string, options: WaitOptions = {}): AsyncGenerator<StreamEvent> {
    return streamTurn(this.channel, key, { ...options, ...this.deliveryOf(key, options) });
  }

  /** Here and below, a conversation is its URL, its id, or the key of one of its turns. */
  read(conversation: string, { account = this.caller.account }: OnAccount = {}): Promise<Transcript> {
    return this.channel.call('read', { ...this.caller, conversation, account });
  }

  /** Gives the conversation as it is read back. */
  rename(conversation: string, title: string, { account = this.caller.account }: OnAccount = {}): Promise<ChatState> {
    return this.channel.call('rename', { ...this.caller, conversation, title, account });
  }

  archive(conversation: string, { account = this.caller.account }: OnAccount = {}): Promise<ChatState> {
    return this.channel.call('archive', { ...this.caller, conversation, account });
  }

  /** The account's conversations, newest first. */
  chats(filter: Omit<Params<'chats'>, 'clientId'> = {}): Promise<Result<'chats'>> {
    return this.channel.call('chats', { ...this.caller, ...filter, account: filter.account ?? this.caller.account });
  }

  /** What the picker and the + menu offer. */
  models({ account = this.caller.account }: OnAccount = {}): Promise<PickerChoices> {
    return this.channel.call('models', { ...this.caller, account });
  }

  /** What ChatGPT last said is left, what was sent since then (the default is a week ago), and the budgets. */
  usage(filter: Params<'usage'> = {}): Promise<Usage> {
    return this.channel.call('usage', filter);
  }

  status(): Promise<Status> {
    return this.channel.call('status', {});
  }

  /** Newest first, without answers. */
  list(filter: Params<'list'> = {}): Promise<Result<'list'>> {
    return this.channel.call('list', filter);
  }

  /** Turns and conversations with their texts, and without markers. */
  async export(options: ExportOptions = {}): Promise<Export> {
    return (await import('./answers/export.js')).exportText(this, options);
  }

  /** The same, one turn or conversation at a time, for an export of any size. */
  async *exportEach(options: ExportOptions = {}): AsyncGenerator<ExportPiece> {
    yield* (await import('./answers/export.js')).exportPieces(this, options);
  }

  show(key: string): Promise<TurnReport> {
    return this.channel.call('show', { key });
  }

  /** Withdraws a turn for which Send has not been pressed. Any other comes back unchanged. */
  cancel(key: string): Promise<Turn> {
    return this.channel.call('cancel', { key });
  }

  /** Withdraws the unsent turns among these keys, or among the keys with this prefix. */
  cancelMany(which: Params<'cancel_many'>): Promise<{ turns: Turn[] }> {
    return this.channel.call('cancel_many', which);
  }

  /** The known keys that are nearest to a mistyped one. */
  similarKeys(key: string): Promise<{ keys: string[] }> {
    return this.channel.call('similar_keys', { key });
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

  /** Erases the texts and files of these turns, or of a conversation's, from the disk. Their keys stay used. */
  forget(which: string | string[] | Params<'forget'>): Promise<Result<'forget'>> {
    const isKeys = typeof which === 'string' || Array.isArray(which);
    return this.channel.call('forget', isKeys ? { keys: [which].flat() } : which);
  }

  /** Lets a home whose journal is gone, or has gone backwards, send again. The keys that it lost can then be sent anew. */
  newJournal(): Promise<Result<'new_journal'>> {
    return this.channel.call('new_journal', {});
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
      const page = await this.channel.callPatiently(
        'events',
        { cursor: position, consumer, timeoutMs: 60_000 },
        signal,
      );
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

  private deliveryOf(key: string, given: Delivery): Delivery {
    checkDelivery(given);
    const asked = this.deliveries.get(key);
    return { save: given.save ?? asked?.save, extract: given.extract ?? asked?.extract };
  }
}

/** Connects to the home's broker, and starts it if none runs. With `via` it starts none. */
export async function connect({ home, via, clientId, account }: ConnectOptions = {}): Promise<Client> {
  const channel = new Channel(locateHome(home), { via: relayCommand(via) });
  await channel.open();
  return new Client(channel, { clientId, account });
}

/** Stops the home's broker, if one runs, and resolves once it has gone. */
export async function stopBroker({
  home,
}: Pick<ConnectOptions, 'home'> = {}): Promise<{ stopped: boolean; brokerPid?: number }> {
  const socket = await dialBroker(locateHome(home));
  if (!socket) return { stopped: false };
  const connection = new Connection(socket, { home: locateHome(home) });
  const { brokerPid } = await connection.call('shutdown', {});
  await connection.awaitEnd();
  return { stopped: true, brokerPid };
}
