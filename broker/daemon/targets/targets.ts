import { ruleOf, TabtetherError } from '../../../shared/errors.js';
import { targetIdOf } from '../../../shared/identity.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Base } from '../base.js';
import type { Blocks } from '../blocks/blocks.js';
import { LoadBudget, type Urgency } from '../blocks/load-budget.js';
import type { Owner, PermitRecord, TurnRecord } from '../journal/records.js';
import { Lanes } from '../lanes.js';
import type { Slots } from '../live/slots.js';
import { type Accounts, RETURN_GRACE_MS } from '../providers/accounts.js';
import { Binding, isUnheard, isUnresponsive } from '../providers/binding.js';
import { disconnected, type Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { TabTrouble } from '../providers/tab-trouble.js';
import { tabsOf } from '../providers/tabs.js';
import { TOPICS } from '../signals.js';
import { errorOf } from '../turns/wait.js';
import { Directory } from './directory.js';
import { Freshness } from './freshness.js';
import { Opener, type Opening, SCRIPT_DEADLINE_MS } from './opener.js';
import { Pool } from './pool.js';

/** The way to a target's page: one command at a time for each target, in a provider of its account. */
export class Targets {
  readonly directory: Directory;
  readonly pool: Pool;
  readonly freshness: Freshness;
  readonly budget: LoadBudget;
  private readonly lanes = new Lanes();
  private readonly opener: Opener;

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly accounts: Accounts,
    private readonly blocks: Blocks,
    slots: Slots,
  ) {
    this.directory = new Directory(base.journal);
    this.pool = new Pool(
      base,
      registry,
      () => {
        const taken = slots.neededTargets();
        return (targetId) => taken.has(targetId) || this.isBusy(targetId);
      },
      this.lanes,
    );
    this.freshness = new Freshness(base, registry, blocks, slots);
    this.budget = new LoadBudget(base);
    this.opener = new Opener(base, this.pool, this.freshness, (provider, urgency) => this.awaitLoad(provider, urgency));
  }

  isBusy(targetId: string): boolean {
    return this.lanes.isBusy(targetId);
  }

  awaitIdle(targetId: string): Promise<void> {
    return this.lanes.run(targetId, async () => {});
  }

  use<Value>(provider: Provider, identity: Identity, how: Opening, work: (binding: Binding) => Promise<Value>) {
    return this.lanes.run(targetIdOf(identity), async () => work(await this.opener.open(provider, identity, how)));
  }

  wouldLoad(provider: Provider, identity: Identity, how: Opening): boolean {
    return this.opener.wouldLoad(provider, identity, how);
  }

  private async awaitLoad({ id }: Provider, urgency?: Urgency): Promise<void> {
    const account = this.registry.accountOfProvider(id);
    const hadToWait = this.budget.waitIn(account) !== undefined;
    await this.budget.take(account, urgency);
    const limit = hadToWait && this.blocks.waitToLoad(account);
    if (limit) throw TabtetherError.from(errorOf(limit));
  }

  /** For work that only this very page can do. */
  usePage<Value>(identity: Identity, work: () => Promise<Value>): Promise<Value> {
    return this.lanes.run(targetIdOf(identity), work);
  }

  /** The page that had this permit, once every tab has had the time to say what it holds. */
  async pageOf(provider: Provider, permit: PermitRecord): Promise<Binding | undefined> {
    const isKnown = (): unknown => Binding.ofPermit(provider, permit) ?? !provider.tabs.some(isUnheard);
    await this.base.signals.until([TOPICS.providers], isKnown, { deadlineMs: SCRIPT_DEADLINE_MS });
    if (provider.isGone) throw disconnected();
    return Binding.ofPermit(provider, permit);
  }

  /** A temporary chat cannot be loaded, so the page that sent the turn is its only copy. */
  async temporaryChatOf({ permit }: TurnRecord): Promise<Binding> {
    const presser = permit && this.registry.connection(permit.providerId);
    if (!presser) throw disconnected();
    const page = await this.pageOf(presser, permit);
    if (!page) throw new TabtetherError('temporary_chat_lost', "The temporary chat's tab was closed or loaded anew.");
    const tab = presser.tabs.find(({ document }) => document?.documentId === page.documentId);
    if (!tab || isUnresponsive(presser, tab)) {
      throw new TabTrouble(
        { code: 'tab_frozen', message: "The browser has frozen the temporary chat's tab." },
        presser,
        tab,
      );
    }
    this.pool.touch(tab);
    return page;
  }

  /** For work that is safe to repeat: it moves on to the account's next provider, or to the same one come back. */
  async useAny<Value>(
    account: string,
    identity: Identity,
    how: Opening,
    work: (binding: Binding) => Promise<Value>,
  ): Promise<Value> {
    const tried = new Set<Provider>();
    let failure: unknown = disconnected();
    for (;;) {
      const next = (): Provider | undefined => this.ranked(account, identity).find((one) => !tried.has(one));
      if (!next()) await this.registry.awaitReturns(RETURN_GRACE_MS, account);
      const provider = next();
      if (!provider || tried.size > this.registry.known(account).length) throw failure;
      tried.add(provider);
      const limit = this.blocks.waitToLoad(account)?.error;
      try {
        return await this.use(provider, identity, limit ? { ...how, create: false, purpose: undefined } : how, work);
      } catch (error) {
        if (!ruleOf(error).failsOver) throw error;
        failure = limit && how.create ? TabtetherError.from(limit) : error;
      }
    }
  }

  /** The account's connected providers, those that have the target open first. */
  ranked(account: string, identity: Identity): Provider[] {
    const providers = this.registry.connected(account);
    if (providers.length < 2) return providers;
    const hasTab = (provider: Provider): number => Number(tabsOf(provider, identity).length > 0);
    return providers.sort((one, other) => hasTab(other) - hasTab(one));
  }

  ownerOf(identity: Identity): Owner | undefined {
    const stored = this.directory.ownerOf(identity);
    if (stored) return stored;
    const showing = this.registry.connected().filter((provider) => tabsOf(provider, identity).length > 0);
    const owners = showing.map(({ id }) => this.accounts.ownerFor(id));
    return owners.every(({ account }) => account === owners[0]?.account) ? owners[0] : undefined;
  }

  /** The account in which to work on a target now. Throws if there is none. */
  async accountFor(identity: Identity, named: string | undefined): Promise<string> {
    if (this.registry.connected().length === 0) await this.registry.awaitReturns(RETURN_GRACE_MS);
    const account = this.accounts.nameOf(await this.accounts.choose(named, this.ownerOf(identity)));
    if (account === undefined) throw disconnected();
    return account;
  }
}
