import { type ErrorInfo, TabtetherError } from '../../../shared/errors.js';
import { BUILD } from '../../../shared/version.js';
import type { PageSettings } from '../../../shared/wire/provider/command-parts.js';
import type { ProviderParams, ProviderResult, TabReport } from '../../../shared/wire/provider/provider.js';
import type { ProviderInfo } from '../../../shared/wire/status.js';
import type { Base } from '../base.js';
import type { ProviderRecord } from '../journal/records.js';
import { TOPICS } from '../signals.js';
import { OtherBuilds } from './other-builds.js';
import { Provider } from './provider.js';

const MOST_LEFT_REQUESTS = 200;
const FORGET_AFTER_MS = 14 * 24 * 60 * 60_000;

export const accountOf = ({ id, label }: ProviderRecord): string => label ?? id;

/** Every browser profile that the broker knows, and the connection of each that is there now. */
export class Registry {
  readonly otherBuilds: OtherBuilds;
  private readonly records: Map<string, ProviderRecord>;
  private readonly connections = new Map<string, Provider>();
  private readonly startedAt = Date.now();
  private readonly newestLoads = new Map<string, number>();
  private readonly missedSince = new Map<string, number>();

  constructor(private readonly base: Base) {
    this.otherBuilds = new OtherBuilds(base);
    const stored = base.journal.providers.entries();
    this.records = new Map(stored.map(([id, record]) => [id, { leftAt: Date.now(), ...record }]));
    base.signals.on(TOPICS.providers, () => this.noteFingerprints());
    base.signals.on(TOPICS.config, () => this.configurePages());
  }

  configurePages(): void {
    for (const provider of this.connections.values()) provider.configure(this.pageSettings());
  }

  register(registration: ProviderParams<'register'>): { provider: Provider; reply: ProviderResult<'register'> } {
    const { providerId: id, browserProduct, build, capabilities } = registration;
    const before = this.records.get(id);
    const generation = (before?.generation ?? 0) + 1;
    this.save({ ...before, id, leftAt: undefined, generation, browserProduct, build, capabilities });
    const provider = new Provider(registration, this.base.signals);
    this.connections.get(id)?.close();
    this.connections.set(id, provider);
    this.base.log.note('provider connected', { id, generation, build, browserProduct });
    this.base.signals.fire(TOPICS.providers);
    return { provider, reply: { build: BUILD, generation, settings: this.pageSettings() } };
  }

  disconnect(provider: Provider): void {
    provider.close();
    const record = this.records.get(provider.id);
    if (this.connections.get(provider.id) !== provider || !record) return;
    this.connections.delete(provider.id);
    this.save({ ...record, leftAt: Date.now() });
    this.base.log.note('provider disconnected', { id: provider.id });
    this.base.signals.fire(TOPICS.providers);
  }

  /** One that is long unseen is left out. Its label waits in case it returns. */
  known(account?: string): ProviderRecord[] {
    const isRecent = ({ leftAt = Date.now() }: ProviderRecord): boolean => Date.now() - leftAt < FORGET_AFTER_MS;
    return [...this.records.values()].filter(
      (record) => isRecent(record) && (account === undefined || accountOf(record) === account),
    );
  }

  /** Why the account has no browser, if that is because its extension is of another build. */
  mismatchIn(account: string | undefined): ErrorInfo | undefined {
    const isOfAccount = (id: string): boolean => account === undefined || this.accountOfProvider(id) === account;
    return this.otherBuilds.refusals().find(({ providerId }) => isOfAccount(providerId))?.error;
  }

  /** A provider counts as connected from its first heartbeat, when its tabs are known. */
  connection(id: string): Provider | undefined {
    const provider = this.connections.get(id);
    return provider?.sequence ? provider : undefined;
  }

  connected(account?: string): Provider[] {
    return this.known(account).flatMap(({ id }) => this.connection(id) ?? []);
  }

  accountOfProvider(id: string): string {
    return this.records.get(id)?.label ?? id;
  }

  fingerprintOf(id: string): string | undefined {
    return this.records.get(id)?.fingerprint;
  }

  /** Its newest page showed another account than this. What is not known contradicts nothing. */
  contradicts(id: string, fingerprint: string | undefined): boolean {
    return fingerprint !== undefined && (this.fingerprintOf(id) ?? fingerprint) !== fingerprint;
  }

  /** A worker or host that has just died is back in a moment, and so is every provider after the broker starts. */
  async awaitReturns(graceMs: number, account?: string): Promise<void> {
    const since = (record: ProviderRecord): number => this.missedSince.get(record.id) ?? this.startedAt;
    const isAway = ({ id }: ProviderRecord): boolean => !this.connection(id);
    const away = this.known(account).filter(isAway);
    const timeoutMs = Math.min(graceMs, Math.max(0, ...away.map((record) => since(record) + graceMs - Date.now())));
    await this.base.signals.until([TOPICS.providers], () => !away.some(isAway), { timeoutMs });
  }

  label(id: string, account: string): void {
    const record = { ...this.recordOf(id), label: account };
    this.base.journal.providers.set(id, record);
    this.records.set(id, record);
    this.base.signals.fire(TOPICS.providers);
  }

  forget(id: string): void {
    this.recordOf(id);
    if (this.connections.has(id)) {
      throw new TabtetherError('invalid_request', `The provider ${id} is connected.`, {
        fix: 'Close its browser first.',
      });
    }
    this.base.journal.providers.delete(id);
    this.records.delete(id);
    this.base.signals.fire(TOPICS.providers);
  }

  describe(): ProviderInfo[] {
    return this.known().map((record) => {
      const { id, browserProduct, build, generation, capabilities, leftAt, fingerprint } = record;
      const provider = this.connection(id);
      const tabs = provider?.tabs ?? [];
      return {
        id,
        account: accountOf(record),
        connected: provider !== undefined,
        browserProduct,
        build,
        generation,
        capabilities,
        lastSeenAt: new Date(leftAt ?? Date.now()).toISOString(),
        tabs: tabs.length,
        ownedTabs: tabs.filter((tab) => tab.ownerToken).length,
        fingerprint,
        signedIn: isSignedIn(tabs),
      };
    });
  }

  /** An old page goes on showing the account that it was loaded for, also once the newer page has been closed. */
  private noteFingerprints(): void {
    for (const { id, tabs } of this.connections.values()) {
      for (const { fingerprint, loadedAt } of tabs.flatMap(({ document }) => document ?? [])) {
        const record = this.recordOf(id);
        const newestAt = this.newestLoads.get(id) ?? record.fingerprintAt ?? 0;
        // A time in the future is from before the clock was set back.
        if (!fingerprint || loadedAt > Date.now() || (loadedAt <= newestAt && newestAt <= Date.now())) continue;
        this.newestLoads.set(id, loadedAt);
        if (fingerprint !== record.fingerprint) this.save({ ...record, fingerprint, fingerprintAt: loadedAt });
      }
    }
  }

  private recordOf(id: string): ProviderRecord {
    const record = this.records.get(id);
    if (!record) throw new TabtetherError('provider_unknown', `No provider has the id ${id}.`);
    return record;
  }

  /** On a full disk a provider still connects, so that turns can be read and go on once there is room. */
  private save(record: ProviderRecord): void {
    this.records.set(record.id, record);
    this.missedSince.set(record.id, Date.now());
    try {
      this.base.journal.providers.set(record.id, record);
    } catch (error) {
      this.base.log.fault('saving a provider', error);
    }
  }

  private pageSettings(): PageSettings {
    const { streamWitness, selectors, tabs } = this.base.settings.config;
    const newestFirst = this.base.journal.leftRequests.entries().sort(([, one], [, other]) => other - one);
    const leftRequests = newestFirst.slice(0, MOST_LEFT_REQUESTS).map(([id]) => id);
    return { streamWitness, selectors, draw: tabs.draw, leftRequests };
  }
}

/** By the newest word: an old page goes on showing what was true when it loaded. */
export function isSignedIn(tabs: TabReport[]): boolean | undefined {
  const words = tabs.flatMap(({ document }) => {
    if (document?.blocker?.code === 'signed_out') return { isIn: false, at: document.blockedAt ?? 0 };
    return document?.hasEditor ? { isIn: true, at: document.loadedAt } : [];
  });
  return words.sort((one, other) => other.at - one.at)[0]?.isIn;
}
