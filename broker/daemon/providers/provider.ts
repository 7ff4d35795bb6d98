import { randomUUID } from 'node:crypto';
import { TabtetherError } from '../../../shared/errors.js';
import { CLAIM_HOLD_MS } from '../../../shared/limits.js';
import type { PageSettings, ProviderBinding } from '../../../shared/wire/provider/command-parts.js';
import type { CommandKind, ResultOf } from '../../../shared/wire/provider/commands.js';
import { COMMANDS, type Command, type CommandResult } from '../../../shared/wire/provider/commands.js';
import type { ProviderParams, ProviderResult, TabReport } from '../../../shared/wire/provider/provider.js';
import { type Signals, TOPICS } from '../signals.js';

export type Order<Kind extends CommandKind> = { kind: Kind } & Omit<Command<Kind>, 'commandId' | 'providerBinding'>;

interface Pending {
  /** The command fails as soon as this document is gone. */
  documentId?: string;
  settle(outcome: CommandResult | TabtetherError): void;
}

/** One generation of a provider: a worker's connection, its tabs, and the commands that it has yet to complete. */
export class Provider {
  readonly id: string;
  tabs: TabReport[] = [];
  /** Zero until the first heartbeat. */
  sequence = 0;
  isGone = false;
  private observedAt = '';
  private unclaimed: Command[] = [];
  private newSettings?: PageSettings;
  private answerClaim?: () => void;
  private readonly pending = new Map<string, Pending>();

  constructor(
    readonly registration: ProviderParams<'register'>,
    private readonly signals: Signals,
  ) {
    this.id = registration.providerId;
  }

  tab(tabId: number): TabReport | undefined {
    return this.tabs.find((tab) => tab.tabId === tabId);
  }

  /** The tab in which this document can still be reached. */
  tabShowing(documentId: string): TabReport | undefined {
    return this.tabs.find((tab) => tab.document?.documentId === documentId && tab.status !== 'frozen');
  }

  heartbeat({ sequence, observedAt, conversations }: ProviderParams<'heartbeat'>): void {
    if (sequence <= this.sequence || this.isGone) return;
    this.sequence = sequence;
    this.observedAt = observedAt;
    this.tabs = conversations.flatMap((entry) => (typeof entry === 'number' ? (this.tab(entry) ?? []) : entry));
    for (const { documentId, settle } of this.pending.values()) {
      if (documentId && !this.tabShowing(documentId)) settle(tabLost());
    }
    this.signals.fire(TOPICS.providers);
  }

  /** Held open until there is something to give. */
  claim(): Promise<ProviderResult<'claim'>> {
    this.answerClaim?.();
    return new Promise((resolve) => {
      const cancel = this.signals.after(CLAIM_HOLD_MS, () => this.answerClaim?.());
      this.answerClaim = () => {
        cancel();
        const commands = this.unclaimed.filter(({ commandId }) => this.pending.has(commandId));
        resolve({ commands, settings: this.newSettings });
        this.unclaimed = [];
        this.newSettings = this.answerClaim = undefined;
      };
      if (this.unclaimed.length > 0 || this.newSettings) this.answerClaim();
    });
  }

  configure(settings: PageSettings): void {
    this.newSettings = settings;
    this.answerClaim?.();
  }

  /** `extraMs` is for work that grows with what the command carries. */
  run<Kind extends CommandKind>(order: Order<Kind>, tab?: TabReport, extraMs = 0): Promise<ResultOf<Kind>> {
    return new Promise((resolve, reject) => {
      if (this.isGone) throw disconnected();
      const commandId = randomUUID();
      const settle: Pending['settle'] = (outcome) => {
        cancel();
        this.pending.delete(commandId);
        if (outcome instanceof TabtetherError) reject(outcome);
        else if (outcome.kind === 'failed') reject(TabtetherError.from(outcome));
        else resolve(outcome as ResultOf<Kind>);
      };
      const cancel = this.signals.deadline(COMMANDS[order.kind].deadlineMs + extraMs, () =>
        settle(new TabtetherError('command_timeout', `The browser did not complete ${order.kind} in time.`)),
      );
      const isForWorker = order.kind === 'ensure' || order.kind === 'close';
      this.pending.set(commandId, { documentId: isForWorker ? undefined : tab?.document?.documentId, settle });
      this.unclaimed.push({ ...order, commandId, providerBinding: tab && this.bindingOf(tab) } as unknown as Command);
      this.answerClaim?.();
    });
  }

  complete({ commandId, result }: ProviderParams<'complete'>): void {
    this.pending.get(commandId)?.settle(result);
  }

  close(): void {
    this.isGone = true;
    this.tabs = [];
    for (const { settle } of this.pending.values()) settle(new CutOff());
    this.answerClaim?.();
  }

  private bindingOf(tab: TabReport): ProviderBinding {
    return {
      providerId: this.id,
      observedAt: this.observedAt,
      providerSessionId: this.registration.providerInstanceId,
      browserProduct: this.registration.browserProduct,
      windowId: String(tab.windowId),
      tabId: String(tab.tabId),
      ownerToken: tab.ownerToken,
      documentId: tab.document?.documentId ?? '',
    };
  }
}

/** The provider went with a command in hand, so it is not known whether that was carried out. */
export class CutOff extends TabtetherError {
  constructor() {
    super('provider_disconnected', 'The browser went away before it replied.');
  }
}

export function disconnected(): TabtetherError {
  return new TabtetherError('provider_disconnected', 'No browser with the extension is connected.');
}

export function tabLost(): TabtetherError {
  return new TabtetherError('tab_lost', 'The tab was closed, frozen or loaded anew.');
}
