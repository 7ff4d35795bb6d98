import { hasCode } from '../../../shared/errors.js';
import type { PageCommandKind, ResultOf } from '../../../shared/wire/provider/commands.js';
import type { TabReport } from '../../../shared/wire/provider/provider.js';
import type { PermitRecord } from '../journal/records.js';
import { disconnected, type Order, type Provider, tabLost } from './provider.js';

/** How long a tab that missed a deadline is passed over. It may only have been busy. */
const HUNG_FOR_MS = 5 * 60_000;

/** Tabs that let a deadline pass, with the document that each had then. */
const hungTabs = new WeakMap<Provider, Map<number, { documentId?: string; at: number }>>();

export function markHung(provider: Provider, tab: TabReport): void {
  const earlier = [...(hungTabs.get(provider) ?? [])].filter(([tabId]) => provider.tab(tabId));
  hungTabs.set(provider, new Map(earlier).set(tab.tabId, { documentId: tab.document?.documentId, at: Date.now() }));
}

export function isUnresponsive(provider: Provider, tab: TabReport): boolean {
  if (tab.status === 'frozen') return true;
  const hung = tab.status === 'dormant' ? undefined : hungTabs.get(provider)?.get(tab.tabId);
  return hung !== undefined && hung.documentId === tab.document?.documentId && Date.now() - hung.at < HUNG_FOR_MS;
}

/** One document in one tab of one connection. None of the three outlasts a restart. */
export class Binding {
  constructor(
    readonly provider: Provider,
    readonly documentId: string,
    /** It is too old for what it was opened for, but a load would have lost a draft or a running answer. */
    readonly isStale = false,
  ) {}

  static allIn(provider: Provider): Binding[] {
    return provider.tabs.flatMap((tab) =>
      tab.document && !isUnresponsive(provider, tab) ? new Binding(provider, tab.document.documentId) : [],
    );
  }

  /** The page that had this permit, if it still lives. It may be frozen. */
  static ofPermit(provider: Provider, { documentId, loadedAt, tabId }: PermitRecord): Binding | undefined {
    // A reload of the extension gives a page a new id, but its tab and its time of loading stay.
    const isRenamed = (tab: TabReport): boolean =>
      loadedAt !== undefined && tab.document?.loadedAt === loadedAt && tab.tabId === (tabId ?? tab.tabId);
    const { tabs } = provider;
    const found = (tabs.find((tab) => tab.document?.documentId === documentId) ?? tabs.find(isRenamed))?.document;
    return found && new Binding(provider, found.documentId);
  }

  /** Absent once the document is out of reach. */
  get tab(): TabReport | undefined {
    return this.provider.tabShowing(this.documentId);
  }

  async run<Kind extends PageCommandKind>(order: Order<Kind>, extraMs = 0): Promise<ResultOf<Kind>> {
    const { provider, tab } = this;
    if (!tab) throw provider.isGone ? disconnected() : tabLost();
    try {
      const result = await provider.run(order, tab, extraMs);
      hungTabs.get(provider)?.delete(tab.tabId);
      return result;
    } catch (error) {
      if (hasCode(error, 'command_timeout')) markHung(provider, tab);
      throw error;
    }
  }
}

/** After a restart of the worker, its content scripts call in a moment after its first heartbeat. */
export const isUnheard = ({ status, document }: TabReport): boolean =>
  !document && (status === 'loaded' || status === 'frozen');

/** No tab holds the page that had this permit, and none of tabtether's could be holding it unheard. */
export function hasPageGone(provider: Provider, permit: PermitRecord): boolean {
  return (
    !provider.isGone &&
    !Binding.ofPermit(provider, permit) &&
    !provider.tabs.some((tab) => isUnheard(tab) && tab.clients.length > 0)
  );
}
