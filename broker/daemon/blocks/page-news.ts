import { ruleFor } from '../../../shared/troubles.js';
import type { DocumentState } from '../../../shared/wire/page-reports.js';
import type { Base } from '../base.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { isClear } from '../providers/tabs.js';
import { TOPICS } from '../signals.js';
import { isInForce } from './block.js';
import type { Blocks } from './blocks.js';

/** Reads every heartbeat for limits that a page shows, and for pages that show that a block's cause has gone. */
export class PageNews {
  /** By provider, its pages that were clear at the last heartbeat. */
  private readonly clearPages = new Map<string, Set<string>>();

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly blocks: Blocks,
  ) {
    base.signals.on(TOPICS.providers, () => {
      for (const provider of registry.connected()) this.read(provider);
    });
  }

  private read(provider: Provider): void {
    this.liftForClearedPages(provider);
    const account = this.registry.accountOfProvider(provider.id);
    const documents = provider.tabs.flatMap(({ document }) => document ?? []);
    try {
      for (const document of documents) this.checkAccountBlocks(account, document);
      this.noteShownLimit(account, documents);
    } catch (error) {
      // The disk may be full. The next heartbeat shows the same pages.
      this.base.log.fault('noting a block', error);
    }
  }

  /** When a page becomes clear, its browser's block is lifted, and so is that of any turn that met trouble in its tab. */
  private liftForClearedPages({ id, tabs }: Provider): void {
    const { store } = this.blocks;
    const before = this.clearPages.get(id);
    const clear = tabs.flatMap(({ tabId, document }) => (document && isClear(document) ? { tabId, ...document } : []));
    this.clearPages.set(id, new Set(clear.map(({ documentId }) => documentId)));
    const cleared = clear.filter(({ documentId }) => !before?.has(documentId));
    if (cleared.length === 0) return;
    for (const block of [...store.ofScope('turn'), ...store.ofScope('browser')]) {
      const isCleared = block.scope === 'browser' || cleared.some(({ tabId }) => tabId === block.tabId);
      if (block.providerId === id && isCleared && isInForce(block)) store.lift(block);
    }
  }

  /** A clear page lifts a block only if an earlier page has shown its cause. A rate limit always runs its time. */
  private checkAccountBlocks(account: string, document: DocumentState): void {
    for (const block of this.blocks.onAccount(account)) {
      const { scope, since, shownAt, error } = block;
      if (scope === 'account' || document.loadedAt <= (shownAt ?? since)) continue;
      if (document.blocker?.code === error.code) this.blocks.store.put({ ...block, shownAt: document.loadedAt });
      else if (shownAt !== undefined && isClear(document)) this.blocks.store.lift(block);
    }
  }

  /** A page from before the last refusal is left out: it draws its notice late, which would undo a `resume`. */
  private noteShownLimit(account: string, documents: DocumentState[]): void {
    const refusedAt = this.blocks.refusedAt(account);
    const limited = documents.find(
      ({ blocker, loadedAt }) => ruleFor(blocker?.code).scope === 'account' && loadedAt >= refusedAt,
    );
    if (limited?.blocker) this.blocks.noteLimit(limited.blocker, account, '', limited.blockedAt);
  }
}
