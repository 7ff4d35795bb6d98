import { TabtetherError } from '../../shared/errors.js';
import { urlOf } from '../../shared/identity.js';
import { conversationIdOf } from '../../shared/place.js';
import type { Identity } from '../../shared/wire/identity.js';
import type { ProviderBinding } from '../../shared/wire/provider/command-parts.js';
import type { Command } from '../../shared/wire/provider/commands.js';
import type { BrowserTab, BrowserTabs } from './browser-tabs.js';
import type { TabBook } from './tab-book.js';

export const tabLost = (): TabtetherError =>
  new TabtetherError('tab_lost', 'The tab was closed, or shows another page.');

/** Opens, loads and closes tabs. The broker decides from a heartbeat, so every right is checked again here. */
export class TabCommands {
  constructor(
    private readonly browser: BrowserTabs,
    private readonly book: TabBook,
  ) {}

  /** Gives the tab's id. */
  async ensure({ identity, providerBinding, load, clientId }: Command<'ensure'>): Promise<number> {
    const tab = providerBinding ? await this.bound(providerBinding) : await this.browser.open(urlOf(identity));
    if (!tab) throw tabLost();
    const before = providerBinding ? this.book.claimOf(tab.tabId) : { ownerToken: crypto.randomUUID(), clients: [] };
    if (providerBinding && load) await this.load(tab, identity, providerBinding);
    const isKnownByKey = identity.namespace === 'chatgpt.bootstrap' || !providerBinding;
    const clients = [...new Set([...before.clients, clientId ?? []].flat())];
    await this.book.setClaim(tab, { ...before, clients, ...(isKnownByKey && { openedFor: identity }) });
    this.browser.keep(tab);
    return tab.tabId;
  }

  async close({ providerBinding, keepTab, clientId }: Command<'close'>): Promise<void> {
    const tab = await this.bound(providerBinding);
    if (!tab) return;
    const claim = this.book.claimOf(tab.tabId);
    if (keepTab || !claim.ownerToken || tab.active) {
      this.book.update(tab.tabId, tab);
      const clients = claim.clients.filter((other) => other !== clientId);
      if (!claim.ownerToken && clients.length === 0) this.browser.letGo(tab);
      await this.book.setClaim(tab, { ...claim, clients });
      return;
    }
    await this.browser.close(tab.tabId);
    this.book.update(tab.tabId, undefined);
  }

  /** Tab ids are used again in a later run, so the run and the owner's token must agree too. */
  private async bound({ tabId, providerSessionId, ownerToken }: ProviderBinding): Promise<BrowserTab | undefined> {
    if (providerSessionId !== this.book.runId) return undefined;
    const tab = await this.browser.get(Number(tabId));
    if (!tab) this.book.update(Number(tabId), undefined);
    return this.book.claimOf(Number(tabId)).ownerToken === ownerToken ? tab : undefined;
  }

  private async load(tab: BrowserTab, identity: Identity, { ownerToken, documentId }: ProviderBinding): Promise<void> {
    if (tab.status !== 'dormant' && (!ownerToken || tab.active)) {
      this.book.update(tab.tabId, tab);
      throw new TabtetherError('tab_in_view', 'The tab is in use by the person.');
    }
    // It has been loaded since the broker looked, and something may be under way in the new page.
    if ((this.book.documentIn(tab.tabId)?.documentId ?? documentId) !== documentId && documentId) return;
    const shown = conversationIdOf(tab.url);
    const isThere =
      identity.namespace === 'chatgpt.bootstrap' ? shown !== undefined : shown === identity.conversationId;
    const url = isThere || tab.url === urlOf(identity) ? undefined : urlOf(identity);
    if (url && !ownerToken) throw tabLost();
    this.book.retire(tab, url ?? tab.url);
    await this.browser.load(tab.tabId, url);
  }
}
