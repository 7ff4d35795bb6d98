import type { Line } from '../../shared/line.js';
import type { DocumentState } from '../../shared/wire/page-reports.js';
import type { TabReport } from '../../shared/wire/provider/provider.js';
import type { BrowserTab, BrowserTabs, Claim } from './browser-tabs.js';

interface PageEntry {
  line: Line;
  document: DocumentState;
}

const UNCLAIMED: Claim = { ownerToken: '', clients: [] };

/** The worker's picture of its chatgpt.com tabs, kept in memory so that a heartbeat has nothing to wait for. */
export class TabBook {
  runId = '';
  readonly ready: Promise<void>;
  onChange = (): void => {};
  private readonly tabs = new Map<number, BrowserTab>();
  private claims = new Map<number, Claim>();
  private readonly pages = new Map<number, PageEntry>();
  /** By tab, a document that is being replaced. It may still speak for a moment. */
  private readonly retired = new Map<number, string | undefined>();
  private saved = '';

  constructor(private readonly browser: BrowserTabs) {
    this.ready = this.load();
    browser.listen({
      changed: (tabId, tab) => void this.ready.then(() => this.update(tabId, tab)),
      replaced: (oldTabId, newTabId) => void this.ready.then(() => this.rename(oldTabId, newTabId)),
    });
  }

  reports(): TabReport[] {
    return [...this.tabs.values()].map((tab) => {
      const shown = this.pages.get(tab.tabId)?.document;
      const document = shown?.documentId === this.retired.get(tab.tabId) ? undefined : shown;
      const status = document && tab.status === 'dormant' ? 'loading' : tab.status;
      return { ...tab, ...this.claimOf(tab.tabId), status, url: document?.url ?? tab.url, document };
    });
  }

  claimOf(tabId: number): Claim {
    return this.claims.get(tabId) ?? UNCLAIMED;
  }

  lineTo(tabId: number, documentId: string): Line | undefined {
    const page = this.pages.get(tabId);
    return page?.document.documentId === documentId ? page.line : undefined;
  }

  documentIn(tabId: number): DocumentState | undefined {
    return this.pages.get(tabId)?.document;
  }

  update(tabId: number, tab: BrowserTab | undefined): void {
    if (tab) this.tabs.set(tabId, tab);
    else if (!this.tabs.has(tabId)) return;
    else for (const map of [this.tabs, this.claims, this.pages, this.retired]) map.delete(tabId);
    this.changed();
  }

  async setClaim(tab: BrowserTab, claim: Claim): Promise<void> {
    const { openedFor } = claim;
    const key = openedFor?.namespace === 'chatgpt.bootstrap' ? openedFor.bootstrapKey : undefined;
    // One tab for each bootstrap key.
    for (const other of this.claims.values()) {
      if (
        other.openedFor?.namespace === 'chatgpt.bootstrap' &&
        other.openedFor.bootstrapKey === key &&
        other !== claim
      ) {
        other.openedFor = undefined;
      }
    }
    if (!this.tabs.has(tab.tabId)) this.tabs.set(tab.tabId, tab);
    this.claims.set(tab.tabId, { ...claim, openedFor });
    this.onChange();
    await this.save();
  }

  /** Call it before a tab is loaded anew, so that no command goes to the page that is on its way out. */
  retire(tab: BrowserTab, url: string): void {
    this.retired.set(tab.tabId, this.documentIn(tab.tabId)?.documentId);
    this.update(tab.tabId, { ...tab, url, status: 'loading' });
  }

  notePage(tabId: number, line: Line, document: DocumentState): void {
    const current = this.pages.get(tabId);
    if (current && current.line !== line && document.documentId === this.retired.get(tabId)) return;
    this.pages.set(tabId, { line, document });
    if (this.tabs.has(tabId)) this.changed();
    else this.refresh(tabId);
  }

  dropPage(tabId: number, line: Line): void {
    if (this.pages.get(tabId)?.line !== line) return;
    this.pages.delete(tabId);
    this.changed();
    // No event tells of a crash.
    this.refresh(tabId);
  }

  private refresh(tabId: number): void {
    void this.browser.get(tabId).then((tab) => this.update(tabId, tab));
  }

  private rename(oldTabId: number, newTabId: number): void {
    const [tab, claim] = [this.tabs.get(oldTabId), this.claims.get(oldTabId)];
    if (claim) this.claims.set(newTabId, claim);
    if (tab) this.tabs.set(newTabId, { ...tab, tabId: newTabId, status: 'dormant' });
    this.update(oldTabId, undefined);
  }

  private changed(): void {
    this.onChange();
    void this.save();
  }

  private async save(): Promise<void> {
    const claims = [...this.claims];
    const json = JSON.stringify(claims.map(([tabId, claim]) => [tabId, claim, this.tabs.get(tabId)?.url]));
    if (json === this.saved) return;
    this.saved = json;
    await this.browser.saveClaims({ runId: this.runId, claims }, [...this.tabs.values()]);
  }

  private async load(): Promise<void> {
    const tabs = await this.browser.list();
    const { runId, claims } = await this.browser.loadClaims(tabs);
    for (const tab of tabs) this.tabs.set(tab.tabId, tab);
    this.runId = runId;
    this.claims = new Map(claims.filter(([tabId]) => this.tabs.has(tabId)));
  }
}
