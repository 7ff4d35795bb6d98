import { Provider } from '../../../extension/background/provider.js';
import { startAgent } from '../../../extension/content/agent.js';
import { never, pause } from './clock.js';
import { FakeDocument } from './document.js';
import { FIRST_ACCOUNT } from './site.js';
import { createWire, DEAD_LINE } from './wire.js';

const ALARM_MS = 30_000;

/** One profile. The worker and the content scripts in it are the real ones. */
export class FakeBrowser {
  drafts = new Map();
  tabs = new Map();
  isRunning = false;
  /** The native host cannot be started. */
  isCutOff = false;
  account = FIRST_ACCOUNT;
  #nextTabId;
  #worker;
  #session;
  #owned = [];
  /** Replaced by each load of the extension. */
  #extension = {};

  constructor(world, providerId) {
    Object.assign(this, { world, providerId });
  }

  start(restoresTabs) {
    const earlier = restoresTabs ? [...this.tabs.values()].reverse() : [];
    this.tabs = new Map();
    // Every run hands out the same tab ids again.
    this.#nextTabId = 1;
    this.isRunning = true;
    for (const { url, isGrouped } of earlier) Object.assign(this.#addTab(url), { isGrouped });
    this.#wakeWorker();
  }

  kill() {
    this.isRunning = false;
    this.#session = undefined;
    for (const tab of this.tabs.values()) this.#unload(tab);
    this.killWorker();
  }

  killWorker() {
    const worker = this.#worker;
    this.#worker = undefined;
    for (const line of worker?.lines ?? []) line.close();
    setTimeout(() => this.#wakeWorker(), ALARM_MS);
  }

  reloadExtension() {
    this.killWorker();
    this.#session = undefined;
    this.#extension = {};
    this.#wakeWorker();
    for (const tab of this.tabs.values()) if (tab.document) this.#inject(tab, false);
  }

  openTab(url) {
    const tab = this.#addTab(url);
    this.#load(tab, url);
    return tab;
  }

  closeTab(tab) {
    this.#unload(tab);
    this.tabs.delete(tab.tabId);
    this.#tell(tab);
  }

  discardTab(tab) {
    this.#unload(tab);
    this.#tell(tab);
  }

  /** The person looks at it from now on. */
  viewTab(tab) {
    tab.isActive = true;
    this.#tell(tab);
  }

  reloadTab(tab) {
    this.#load(tab, tab.url);
  }

  #addTab(url) {
    const tab = { tabId: this.#nextTabId++, url, status: 'dormant', lines: [] };
    this.tabs.set(tab.tabId, tab);
    return tab;
  }

  #unload(tab) {
    if (tab.document) tab.document.isAlive = false;
    for (const line of tab.lines.splice(0)) line.close();
    Object.assign(tab, { document: undefined, status: 'dormant' });
  }

  #load(tab, url) {
    this.#unload(tab);
    const document = new FakeDocument(this.world, this, tab, url, () => {
      tab.url = document.url;
      this.#tell(tab);
    });
    Object.assign(tab, { url, document, status: 'loaded' });
    this.#inject(tab, true);
    this.#tell(tab);
  }

  #inject(tab, sawLoad) {
    const { document } = tab;
    const extension = this.#extension;
    const connect = () => {
      const [inPage, inWorker] = createWire(() => [1], this.world.step);
      const worker = this.#wakeWorker();
      tab.lines.push(inPage);
      worker.lines.push(inWorker);
      worker.provider.acceptPage(tab.tabId, inWorker);
      inPage.onMessage((message) => {
        if (message.command?.kind === 'list_chats') document.isListing = true;
      });
      const send = (message) => {
        if (message.method === 'arm') document.attemptId = message.params.attemptId;
        inPage.send(message);
      };
      return { ...inPage, send };
    };
    const { page, stream, loadedAt } = document;
    const isCurrent = () => document.isAlive && extension === this.#extension;
    const frames = {
      isInView: () => false,
      isDrawn: () => false,
      watch: () => () => {},
      stalls: () => 0,
      awaitDrawn: async () => true,
      supply() {},
    };
    startAgent({
      frames,
      page,
      stream,
      loadedAt,
      sawLoad,
      connect,
      isCurrent,
      documentId: this.world.site.newId('document'),
    });
  }

  #describe = (tabId) => {
    const tab = this.tabs.get(tabId);
    return tab && { tabId, windowId: 1, url: tab.url, title: '', active: !!tab.isActive, status: tab.status };
  };

  #tell({ tabId }) {
    setTimeout(() => this.#wakeWorker()?.events.changed(tabId, this.#describe(tabId)), 1);
  }

  #wakeWorker() {
    if (this.#worker || !this.isRunning) return this.#worker;
    const worker = { lines: [] };
    this.#worker = worker;
    const connectNative = () => {
      const line = this.#worker === worker && !this.isCutOff ? this.world.broker.accept() : DEAD_LINE;
      worker.lines.push(line);
      if (this.isCutOff) setTimeout(() => this.#worker === worker && this.killWorker(), ALARM_MS);
      return line;
    };
    const providerId = Promise.resolve(this.providerId);
    worker.provider = new Provider({
      drawing: { configure() {}, draw() {}, useScript() {} },
      tabs: this.#tabsFor(worker),
      connectNative,
      providerId,
      browserProduct: 'Fake',
    });
    return worker;
  }

  #tabsFor(worker) {
    /** A worker that has died neither acts nor hears back. */
    const call =
      (act) =>
      async (...args) => {
        const result = this.#worker === worker ? act(...args) : undefined;
        await pause(1);
        return this.#worker === worker ? result : never;
      };
    const existing = (tabId) => this.tabs.get(tabId) ?? assertGone();
    return {
      listen: (events) => Object.assign(worker, { events }),
      list: call(() => [...this.tabs.keys()].map(this.#describe)),
      get: call(this.#describe),
      open: call((url) => this.#describe(Object.assign(this.openTab(url), { isGrouped: true }).tabId)),
      load: call((tabId, url) => this.#load(existing(tabId), url ?? existing(tabId).url)),
      close: call((tabId) => {
        if (!existing(tabId).isGrouped) this.world.violations.push("a person's tab was closed");
        this.closeTab(existing(tabId));
      }),
      keep() {},
      letGo() {},
      loadClaims: call(() => {
        const claimOf = ({ url, isGrouped }) => isGrouped && this.#owned.find((owned) => owned.url === url)?.claim;
        const claims = [...this.tabs.values()].filter(claimOf).map((tab) => [tab.tabId, claimOf(tab)]);
        this.#session ??= { runId: this.world.site.newId('run'), claims };
        return structuredClone(this.#session);
      }),
      saveClaims: call((run, tabs) => {
        this.#session = structuredClone(run);
        const urlOf = (tabId) => tabs.find((tab) => tab.tabId === tabId)?.url;
        this.#owned = this.#session.claims.map(([tabId, claim]) => ({ url: urlOf(tabId), claim }));
      }),
    };
  }
}

function assertGone() {
  throw new Error('No tab has this id.');
}
