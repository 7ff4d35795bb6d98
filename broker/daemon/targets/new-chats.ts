import { TabtetherError } from '../../../shared/errors.js';
import { placeOf } from '../../../shared/place.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { TabReport } from '../../../shared/wire/provider/provider.js';
import type { Base } from '../base.js';
import { Lanes } from '../lanes.js';
import { Binding, isUnresponsive } from '../providers/binding.js';
import type { Provider } from '../providers/provider.js';
import { conversationIn, isClear, isOursToChange, tabsOf } from '../providers/tabs.js';
import type { Opening } from './opener.js';
import type { Targets } from './targets.js';

/** A page runs the site's code as it was at its load, and grows with every chat. */
const OLDEST_PAGE_MS = 60 * 60_000;

/** Finds a new chat its page. It starts in an idle tab, through the page's own link, and takes a load only if that fails. */
export class NewChats {
  private readonly lanes = new Lanes();

  constructor(
    private readonly base: Base,
    private readonly targets: Targets,
  ) {}

  /** A browser's new chats get their pages one at a time: parallel loads slow each other, and would change the order. */
  use(provider: Provider, identity: Identity, how: Opening, work: (page: Binding) => Promise<void>): Promise<void> {
    if (identity.namespace !== 'chatgpt.bootstrap') return this.targets.use(provider, identity, how, work);
    return new Promise((resolve, reject) => {
      const open = async (letNextGo: () => void): Promise<void> => {
        await this.moveIdleTab(provider, identity, how);
        return this.targets.use(provider, identity, how, (page) => {
          letNextGo();
          return work(page);
        });
      };
      void this.lanes.run(provider.id, () => new Promise<void>((next) => open(next).then(resolve, reject).then(next)));
    });
  }

  wouldLoad(provider: Provider, identity: Identity, how: Opening): boolean {
    return this.targets.wouldLoad(provider, identity, how) && !this.idleTabFor(provider, identity);
  }

  private idleTabFor(provider: Provider, identity: Identity): TabReport | undefined {
    const isNewChat = identity.namespace === 'chatgpt.bootstrap' && placeOf(identity.projectUrl).kind === 'new';
    if (!isNewChat || tabsOf(provider, identity).length > 0) return undefined;
    return this.targets.pool.idleTabs(provider).find((tab) => this.isFit(provider, tab, identity));
  }

  private isFit(provider: Provider, tab: TabReport, identity: Identity): boolean {
    const { document } = tab;
    const conversation = conversationIn(tab);
    if (!document || !conversation || !isClear(document) || isUnresponsive(provider, tab)) return false;
    if (Date.now() - document.loadedAt > OLDEST_PAGE_MS || this.targets.freshness.hasAged(document, identity))
      return false;
    // A resend's proof needs the page of a send that did not end well to go away.
    const last = this.base.journal.turns.sentIn(conversation.conversationId, 'last');
    return !last || last.state === 'done';
  }

  private async moveIdleTab(provider: Provider, identity: Identity, { clientId }: Opening): Promise<void> {
    const tab = this.idleTabFor(provider, identity);
    const [conversation, documentId] = [tab && conversationIn(tab), tab?.document?.documentId];
    if (!tab || !conversation || !documentId) return;
    const page = new Binding(provider, documentId);
    // In the old conversation's lane, so that nobody finds its tab halfway to another page.
    await this.targets.usePage(conversation, async () => {
      try {
        await page.run({ kind: 'new_chat', identity });
        await this.targets.pool.claim(provider, page.tab ?? tab, { identity, clientId });
      } catch (error) {
        if (!(error instanceof TabtetherError) || provider.isGone) throw error;
        // The tab may be anywhere now. The load that follows gives a tab in its place.
        const now = provider.tab(tab.tabId);
        if (now && isOursToChange(now) && !now.document?.hasDraft) await this.targets.pool.close(provider, now);
      }
    });
  }
}
