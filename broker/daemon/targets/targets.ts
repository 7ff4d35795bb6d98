import { ruleOf, TabtetherError } from '../../../shared/errors.js';
import { targetIdOf } from '../../../shared/identity.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { DocumentState } from '../../../shared/wire/page-reports.js';
import type { Base } from '../base.js';
import type { Owner, PermitRecord, TurnRecord } from '../journal/records.js';
import { Lanes } from '../lanes.js';
import { type Accounts, RETURN_GRACE_MS } from '../providers/accounts.js';
import { Binding, isUnheard } from '../providers/binding.js';
import { disconnected, type Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { TOPICS } from '../signals.js';
import type { Wait } from '../turns/wait.js';
import { Directory } from './directory.js';
import { Opener, type Opening, SCRIPT_DEADLINE_MS, tabsOf } from './opener.js';
import { Pool } from './pool.js';

/** Only a load shows what another device has sent, so a chain of quick follow-ups still loads this often. */
const TRUST_LOAD_MS = 60_000;

/** The queue's word on pages: whether an account may load more, and which its turns need. */
export interface LoadGate {
  rateLimit(account: string): Wait | undefined;
  neededTargets(): Set<string>;
  /** It was loaded before its account was refused, signed out or changed, and may not show that. */
  isOutdated(document: DocumentState): boolean;
}

/** The way to a target's page: one command at a time for each target, in a provider of its account. */
export class Targets {
  readonly directory: Directory;
  readonly pool: Pool;
  private readonly lanes = new Lanes();
  private readonly opener: Opener;

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly accounts: Accounts,
    private readonly gate: LoadGate,
  ) {
    this.directory = new Directory(base.journal);
    this.pool = new Pool(base, registry, () => {
      const taken = gate.neededTargets();
      return (targetId) => taken.has(targetId) || this.isBusy(targetId);
    });
    this.opener = new Opener(base, this.pool);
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

  /** It cannot be loaded, so the page that sent the turn is its only copy. */
  async temporaryChatOf({ permit }: TurnRecord): Promise<Binding> {
    const presser = permit && this.registry.connection(permit.providerId);
    if (!presser) throw disconnected();
    const page = await this.pageOf(presser, permit);
    if (!page) throw new TabtetherError('temporary_chat_lost', "The temporary chat's tab was closed or loaded anew.");
    if (page.tab) this.pool.touch(page.tab);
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
      // An account that is resting loads no more pages.
      const limit = this.gate.rateLimit(account)?.error;
      try {
        return await this.use(provider, identity, limit ? { ...how, create: false, isStale: undefined } : how, work);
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

  /** It may have missed a message from another device. A turn that was already waiting gets its pacing gap on top. */
  isStale(document: DocumentState, identity: Identity, askedAt: number): boolean {
    if (this.gate.isOutdated(document)) return true;
    if (identity.namespace !== 'chatgpt.conversation') return false;
    const { timing, pacing } = this.base.settings.config;
    const last = this.base.journal.turns.sentIn(identity.conversationId, 'last');
    const answeredAt =
      last?.permit?.documentId === document.documentId
        ? Math.min(document.answeredAt ?? Infinity, last.endedAt ?? 0)
        : 0;
    // Turns that are drawn long after the load are no news from the server.
    const seenAt = Math.max(Math.min(document.lastTurnSeenAt, document.loadedAt + timing.loadMs), answeredAt);
    const isOld = askedAt - seenAt > timing.freshMs || Math.abs(Date.now() - seenAt) > timing.freshMs + pacing.minGapMs;
    const isLoadOld = Date.now() - document.loadedAt > Math.max(TRUST_LOAD_MS, timing.freshMs);
    return isOld || isLoadOld || this.isBehind(document, identity);
  }

  /** The conversation has moved on in another tab or by a failed send. A prompt typed here would fork it. */
  isBehind(document: DocumentState, identity: Identity): boolean {
    if (identity.namespace !== 'chatgpt.conversation') return false;
    const { documentId, lastTurnId, lastTurnSeenAt, loadedAt } = document;
    const last = this.base.journal.turns.sentIn(identity.conversationId, 'last');
    const wasSentHere = last?.permit?.documentId === documentId;
    if (last && (last.state === 'failed' || last.confirmedAt === undefined)) {
      if (wasSentHere || loadedAt < (last.sentAt ?? 0)) return true;
    } else if (last?.userMessageId && !wasSentHere && lastTurnId !== last.userMessageId) {
      if (lastTurnSeenAt < (last.confirmedAt ?? 0)) return true;
    }
    const others = this.registry.connected().flatMap((provider) => tabsOf(provider, identity));
    return others.some(
      ({ document: other }) =>
        other?.lastTurnId && other.lastTurnId !== lastTurnId && other.lastTurnSeenAt > lastTurnSeenAt,
    );
  }
}
