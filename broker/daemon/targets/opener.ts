import { hasCode, TabtetherError } from '../../../shared/errors.js';
import { isLimit } from '../../../shared/troubles.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { TabReport } from '../../../shared/wire/provider/provider.js';
import type { Base } from '../base.js';
import type { Urgency } from '../blocks/load-budget.js';
import { Binding, isUnresponsive, markHung } from '../providers/binding.js';
import { CutOff, type Provider, tabLost } from '../providers/provider.js';
import { TabTrouble } from '../providers/tab-trouble.js';
import { holdsChat, isOursToChange, tabsOf } from '../providers/tabs.js';
import { TOPICS } from '../signals.js';
import type { Freshness, Purpose } from './freshness.js';
import type { Pool } from './pool.js';
import { HYDRATION_MS, type Need, type NotReady, whyNotReady } from './readiness.js';
import { Reloads } from './reloads.js';

/** A loaded tab whose content script has not called by then has none: it shows an error page, or has crashed. */
export const SCRIPT_DEADLINE_MS = 3000;
const LEAST_WAIT_MS = 1000;
const SLOW_LOAD_TRIES = 2;

export interface Opening {
  need: Need;
  /** A tab may be opened. */
  create: boolean;
  ownedOnly?: boolean;
  /** A new chat's tab will not do once it holds a chat. */
  unused?: boolean;
  clientId?: string;
  preferredDocumentId?: string;
  /** A page that is too old for this is loaded again or, in a tab that is not ours to load, passed over. */
  purpose?: Purpose;
  /** How it stands in line for a load. */
  urgency?: Urgency;
}

const mayLoad = (tab: TabReport): boolean => tab.status === 'dormant' || isOursToChange(tab);

/** Turns a durable identity into a document that is ready for use. */
export class Opener {
  private readonly reloads: Reloads;
  /** By owner token: how often in a row a tab's load has outlasted the wait for it. */
  private readonly slowLoads = new Map<string, number>();

  constructor(
    private readonly base: Base,
    private readonly pool: Pool,
    private readonly freshness: Freshness,
    /** Waits until the provider's account may load a page. */
    private readonly awaitLoad: (provider: Provider, urgency?: Urgency) => Promise<void>,
  ) {
    this.reloads = new Reloads(base.settings);
  }

  async open(provider: Provider, identity: Identity, how: Opening): Promise<Binding> {
    const once = async (): Promise<Binding> => {
      if (this.wouldLoad(provider, identity, how)) await this.awaitLoad(provider, how.urgency);
      const { tabId, mending, staleId } = await this.place(provider, identity, how);
      const binding = await this.awaitReady(provider, tabId, identity, how.need);
      if (mending) this.reloads.forget(provider, identity, mending);
      return binding.documentId === staleId ? new Binding(provider, staleId, true) : binding;
    };
    return once().catch((error: unknown) => (hasCode(error, 'tab_lost') ? once() : Promise.reject(error)));
  }

  /** Whether `open` would load a page now. */
  wouldLoad(provider: Provider, identity: Identity, how: Opening): boolean {
    const tab = this.bestTab(provider, identity, how);
    if (!tab) return how.create;
    if (isUnresponsive(provider, tab) && how.create) return true;
    return this.wantsLoad(provider, tab, identity, how) && (how.create || mayLoad(tab));
  }

  /** `mending` is the trouble that a load was made for. `staleId` is a page that is too old, and had to be spared. */
  private async place(
    provider: Provider,
    identity: Identity,
    how: Opening,
  ): Promise<{ tabId: number; mending?: NotReady; staleId?: string }> {
    const { clientId, create } = how;
    const openAnother = async (): Promise<{ tabId: number }> => {
      if (!create) throw new TabtetherError('tab_not_open', 'No tab that can be used shows this conversation.');
      return { tabId: await this.pool.open(provider, identity, clientId) };
    };
    const tab = this.bestTab(provider, identity, how);
    if (!tab) return openAnother();
    if (isUnresponsive(provider, tab) && create) {
      if (isOursToChange(tab)) await this.pool.close(provider, tab);
      return openAnother();
    }
    const wantsLoad = this.wantsLoad(provider, tab, identity, how);
    const load = wantsLoad && mayLoad(tab);
    const mending =
      wantsLoad && (load || create) ? tab.document && whyNotReady(tab, tab.document, identity, how.need) : undefined;
    if (mending) this.reloads.note(provider, identity, mending);
    if (wantsLoad && !load && create) return { ...(await openAnother()), mending };
    const { document } = tab;
    const isStale = document && how.purpose && this.freshness.isStale(document, identity, how.purpose);
    if (load || (clientId !== undefined && !tab.clients.includes(clientId))) {
      await this.pool.claim(provider, tab, { identity, clientId, load });
    }
    return { tabId: tab.tabId, mending, staleId: isStale ? document.documentId : undefined };
  }

  private bestTab(provider: Provider, identity: Identity, how: Opening): TabReport | undefined {
    const isUsedUp = (tab: TabReport): boolean => identity.namespace === 'chatgpt.bootstrap' && holdsChat(tab);
    // A person's tab is never drawn for us, so it can take a prompt only while they see it. Their draft is still reported.
    const isUndrawn = ({ active, document }: TabReport): boolean =>
      how.create &&
      !active &&
      (how.need === 'write' ? !document?.hasDraft : !document?.hasMessages && !document?.blocker);
    const merit = (tab: TabReport): number =>
      [
        !isUnresponsive(provider, tab),
        !this.wantsLoad(provider, tab, identity, how),
        how.preferredDocumentId !== undefined && tab.document?.documentId === how.preferredDocumentId,
        tab.ownerToken !== '' && this.wantsLoad(provider, tab, identity, how) && !tab.active,
        how.clientId !== undefined && tab.clients.includes(how.clientId),
        tab.ownerToken !== '',
      ].reduce((sum, has) => sum * 2 + Number(has), 0);
    return tabsOf(provider, identity)
      .filter((tab) => (tab.ownerToken || !(how.ownedOnly || isUndrawn(tab))) && !(how.unused && isUsedUp(tab)))
      .sort((one, other) => merit(other) - merit(one))[0];
  }

  private wantsLoad(provider: Provider, tab: TabReport, identity: Identity, how: Opening): boolean {
    const { document } = tab;
    if (!document) return tab.status === 'dormant';
    const trouble = whyNotReady(tab, document, identity, how.need);
    if (trouble && this.reloads.isDue(provider, identity, document, trouble)) return true;
    const { purpose } = how;
    if (!purpose) return false;
    if (trouble && !isLimit(trouble.code)) return this.freshness.isLeftByFailedTry(document, purpose, trouble.code);
    return this.freshness.needsReload(document, identity, purpose);
  }

  private noteSlowLoad({ tabs }: Provider, { ownerToken }: TabReport): number {
    for (const token of this.slowLoads.keys())
      if (!tabs.some((tab) => tab.ownerToken === token)) this.slowLoads.delete(token);
    const count = (this.slowLoads.get(ownerToken) ?? 0) + 1;
    this.slowLoads.set(ownerToken, count);
    return count;
  }

  private async awaitReady(provider: Provider, tabId: number, identity: Identity, need: Need): Promise<Binding> {
    const { signals, settings } = this.base;
    const { loadMs } = settings.config.timing;
    const current = (): TabReport | undefined => {
      const tab = provider.tab(tabId);
      return tab?.status === 'frozen' || tab?.status === 'dormant' ? undefined : tab;
    };
    const troubleNow = (): NotReady | undefined => {
      const tab = current();
      return tab?.document && whyNotReady(tab, tab.document, identity, need);
    };
    const wait = (condition: () => unknown, deadlineMs: number): Promise<boolean> =>
      signals.until([TOPICS.providers], () => !current() || condition(), { deadlineMs });

    const hasLoaded = await wait(() => current()?.document || current()?.status === 'loaded', loadMs);
    if (hasLoaded) await wait(() => current()?.document, SCRIPT_DEADLINE_MS);
    const loadedAt = current()?.document?.loadedAt;
    if (loadedAt !== undefined) {
      const isDecided = (): unknown => current()?.document && (troubleNow()?.isFinal ?? !troubleNow());
      const timeLeft = (ms: number): number => Math.min(ms, Math.max(loadedAt + ms - Date.now(), LEAST_WAIT_MS));
      await wait(isDecided, Math.min(timeLeft(HYDRATION_MS + LEAST_WAIT_MS), loadMs));
      const isForeign = troubleNow()?.code === 'layout_unknown' && current()?.status === 'loaded';
      if (!isForeign) await wait(isDecided, timeLeft(loadMs));
    }

    const tab = current();
    if (provider.isGone) throw new CutOff();
    if (!tab) throw tabLost();
    this.pool.touch(tab);
    if (!tab.document) {
      // A slow load is left to finish. Starting it again would only add to what makes it slow.
      if (hasLoaded || this.noteSlowLoad(provider, tab) > SLOW_LOAD_TRIES) markHung(provider, tab);
      throw hasLoaded ? tabLost() : new TabtetherError('command_timeout', 'The page did not load in time.');
    }
    this.slowLoads.delete(tab.ownerToken);
    const trouble = troubleNow();
    if (trouble && need !== 'look') throw new TabTrouble(trouble, provider, tab);
    return new Binding(provider, tab.document.documentId);
  }
}
