import { CHATGPT_HOME, placeOf } from '../../../shared/place.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { TabReport } from '../../../shared/wire/provider/provider.js';
import type { Base } from '../base.js';
import type { Blocks } from '../blocks/blocks.js';
import { Lanes } from '../lanes.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { holdsChat, isOursToChange, PREWARM_KEY, tabsOf } from '../providers/tabs.js';
import { TOPICS } from '../signals.js';
import type { Targets } from '../targets/targets.js';

const PREWARMED: Identity = {
  namespace: 'chatgpt.bootstrap',
  bootstrapKey: PREWARM_KEY,
  projectUrl: CHATGPT_HOME,
};
const RENEW_MS = 4 * 60_000;
/** A load would slow the new chat's page while that moves to its address, and a short answer with it. */
const QUIET_MS = 500;

const isPlainNewChat = (identity: Identity | undefined): boolean =>
  identity?.namespace === 'chatgpt.bootstrap' && identity.projectUrl === CHATGPT_HOME;

/** Keeps one new-chat tab loaded after a new chat was sent, so that the next need not wait for its page. */
export class Prewarm {
  /** By provider: when a new chat last showed a draft. They all share it, but only a later load shows it. */
  private readonly draftSeenAt = new Map<string, number>();
  private readonly renewals = new Map<string, () => void>();
  private readonly claims = new Lanes();

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly targets: Targets,
    private readonly blocks: Blocks,
  ) {
    base.signals.on(TOPICS.providers, () => this.noteDrafts());
  }

  /** Hands the tab, if there is one, to a new chat that has none. */
  async take(provider: Provider, identity: Identity, clientId: string): Promise<void> {
    if (!isPlainNewChat(identity) || tabsOf(provider, identity).length > 0) return;
    await this.claims.run(provider.id, async () => {
      const tab = this.tabIn(provider);
      const loadedAt = tab?.document?.loadedAt ?? Date.now();
      const isOld = loadedAt < Math.max(this.draftSeenAt.get(provider.id) ?? 0, Date.now() - RENEW_MS * 2);
      if (tab)
        await this.targets.pool.claim(provider, tab, { identity, clientId, load: isOld && !tab.document?.hasDraft });
    });
  }

  /** It loads once the server has the prompt, when the site's saved draft is gone too. It never throws. */
  async after(key: string, provider: Provider, identity: Identity): Promise<void> {
    const { signals, settings, journal, log } = this.base;
    if (!settings.config.tabs.prewarm || !isPlainNewChat(identity)) return;
    try {
      await signals.until([TOPICS.turn(key)], () => journal.turns.findUnsettled(key)?.state !== 'sending');
      if (journal.turns.get(key).confirmedAt === undefined) return;
      await signals.until([TOPICS.turn(key)], () => !journal.turns.findUnsettled(key), { timeoutMs: QUIET_MS });
      await this.claims.run(provider.id, async () => {
        if (
          !tabsOf(provider, PREWARMED).some((tab) => !holdsChat(tab)) &&
          this.mayLoad(provider) &&
          provider.tabs.filter((tab) => tab.ownerToken).length < settings.config.tabs.max
        )
          await this.targets.pool.open(provider, PREWARMED);
      });
      const tab = this.tabIn(provider);
      if (tab) this.targets.pool.touch(tab);
      this.renewLater(provider, performance.now() + settings.config.tabs.idleMs);
    } catch (error) {
      log.fault('prewarming', error);
    }
  }

  /** A renewal is no use of the tab, so the pool still closes it when idle. */
  private renewLater(provider: Provider, idleAt: number): void {
    this.renewals.get(provider.id)?.();
    const renew = async (): Promise<void> => {
      const tab = this.tabIn(provider);
      if (!tab || performance.now() >= idleAt) return;
      this.renewLater(provider, idleAt);
      if (this.mayLoad(provider) && !tab.document?.hasDraft)
        await this.targets.pool.claim(provider, tab, { identity: PREWARMED, load: true });
    };
    const run = () =>
      this.claims.run(provider.id, renew).catch((error: unknown) => this.base.log.fault('renewing a tab', error));
    this.renewals.set(provider.id, this.base.signals.after(RENEW_MS, run));
  }

  private tabIn(provider: Provider): TabReport | undefined {
    return tabsOf(provider, PREWARMED).find((tab) => isOursToChange(tab) && !holdsChat(tab));
  }

  private mayLoad({ id }: Provider): boolean {
    return this.blocks.onAccount(this.registry.accountOfProvider(id)).length === 0;
  }

  private noteDrafts(): void {
    for (const { id, tabs } of this.registry.connected()) {
      if (tabs.some(({ url, document }) => document?.hasDraft && placeOf(url).kind === 'new'))
        this.draftSeenAt.set(id, Date.now());
    }
  }
}
