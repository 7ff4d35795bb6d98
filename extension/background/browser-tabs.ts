import type { Identity } from '../../shared/wire/identity.js';
import type { TabReport } from '../../shared/wire/provider/provider.js';

/** A chatgpt.com tab, as the browser describes it. */
export type BrowserTab = Pick<TabReport, 'tabId' | 'windowId' | 'url' | 'title' | 'active' | 'status'>;

/** What only tabtether knows of a tab. */
export interface Claim {
  ownerToken: string;
  openedFor?: Identity;
  clients: string[];
}

export interface StoredClaims {
  /** New with each run of the browser or the extension. Tab ids mean something only within it. */
  runId: string;
  claims: [tabId: number, claim: Claim][];
}

export interface TabEvents {
  /** `tab` is absent if the tab has closed, or has left chatgpt.com. */
  changed(tabId: number, tab: BrowserTab | undefined): void;
  /** Discarding a tab gives it another id. */
  replaced(oldTabId: number, newTabId: number): void;
}

/** All that the worker asks of the browser. */
export interface BrowserTabs {
  listen(events: TabEvents): void;
  list(): Promise<BrowserTab[]>;
  get(tabId: number): Promise<BrowserTab | undefined>;
  /** Never takes focus. */
  open(url: string): Promise<BrowserTab>;
  /** Without an address, it reloads. */
  load(tabId: number, url?: string): Promise<void>;
  close(tabId: number): Promise<void>;
  /** Asks the browser not to discard the tab. */
  keep(tab: BrowserTab): void;
  /** Lets the browser discard a person's tab again. */
  letGo(tab: BrowserTab): void;
  loadClaims(tabs: BrowserTab[]): Promise<StoredClaims>;
  saveClaims(claims: StoredClaims, tabs: BrowserTab[]): Promise<void>;
}
