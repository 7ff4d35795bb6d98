import { TabtetherError, toErrorInfo } from '../../../shared/errors.js';
import { CHATGPT_HOME, placeOf } from '../../../shared/place.js';
import { blocksOthers, needsSignIn } from '../../../shared/troubles.js';
import type { Identity } from '../../../shared/wire/identity.js';
import { backoff } from '../backoff.js';
import type { Base } from '../base.js';
import { isInForce } from '../blocks/block.js';
import type { Blocks } from '../blocks/blocks.js';
import type { ProgressStore } from '../live/progress.js';
import type { Accounts } from '../providers/accounts.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { conversationIn } from '../providers/tabs.js';
import { TOPICS } from '../signals.js';
import type { Opening } from '../targets/opener.js';
import type { Targets } from '../targets/targets.js';

const LOOKOUT: Identity = {
  namespace: 'chatgpt.bootstrap',
  bootstrapKey: 'tabtether.lookout',
  projectUrl: CHATGPT_HOME,
};
/** In units of `retryMs`: the first pause, and the longest. A cap can last a week. */
const PAUSES = { signIn: [1, 60], cap: [16, 900] } as const;

interface Cause {
  kind: keyof typeof PAUSES;
  tabId?: number;
}

/** Loads a page now and then while no turn does, so that a notice clears once its cause has gone. */
export class Lookout {
  private readonly looks = new Map<string, { count: number; at: number }>();
  private isDue = false;

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly accounts: Accounts,
    private readonly targets: Targets,
    private readonly progressStore: ProgressStore,
    private readonly blocks: Blocks,
  ) {
    for (const topic of [TOPICS.queue, TOPICS.providers]) base.signals.on(topic, () => this.wake());
  }

  private wake(): void {
    if (this.isDue) return;
    this.isDue = true;
    this.base.signals.after(this.base.settings.config.timing.retryMs, async () => {
      const causes = await Promise.all(this.registry.connected().map((provider) => this.consider(provider)));
      this.isDue = false;
      if (causes.some(Boolean)) this.wake();
    });
  }

  private async consider(provider: Provider): Promise<Cause | undefined> {
    const account = this.registry.accountOfProvider(provider.id);
    const waits = this.waitsIn(account);
    const last = this.looks.get(provider.id) ?? { count: 0, at: performance.now() };
    const cause = this.causeIn(provider, account, last.count, waits.has('account_changed'));
    if (!cause) return void this.looks.delete(provider.id);
    this.looks.set(provider.id, last);
    const [first, longest] = PAUSES[cause.kind];
    const pauseMs = backoff(first, last.count, longest) * this.base.settings.config.timing.retryMs;
    const mayLoad =
      !this.blocks.waitToLoad(account) &&
      !this.targets.budget.waitIn(account) &&
      !isInForce(this.blocks.ofSignIn(provider.id));
    if (!mayLoad || performance.now() - last.at < pauseMs) return cause;
    await this.look(
      provider,
      cause,
      [...waits].some((code) => code === 'account_changed' || blocksOthers(code)),
    );
    this.looks.set(provider.id, { count: last.count + 1, at: performance.now() });
    return cause;
  }

  /** The codes that the account's turns wait on. A turn whose provider is forgotten could be any account's. */
  private waitsIn(account: string): Set<string> {
    const codes = this.base.journal.turns.unsettled().flatMap(({ key, owner }) => {
      const code = this.progressStore.find(key)?.wait?.error?.code;
      return code && (this.accounts.nameOf(owner) ?? account) === account ? code : [];
    });
    return new Set(codes);
  }

  private causeIn({ id }: Provider, account: string, count: number, isOtherAccount: boolean): Cause | undefined {
    const signIn = this.blocks.ofSignIn(id);
    if (signIn || isOtherAccount) return { kind: 'signIn', tabId: signIn?.tabId };
    // If the first load does not show a block's cause, no later load can show that it has gone.
    const block = this.blocks
      .onAccount(account)
      .find(({ scope, shownAt }) => scope !== 'account' && (shownAt || count === 0));
    const tabId = block?.providerId === id ? block.tabId : undefined;
    return block && { kind: block.scope === 'model' ? 'cap' : 'signIn', tabId };
  }

  /** Loads the tab that met the trouble. Another tab is opened only if a turn waits. */
  private async look(provider: Provider, { tabId }: Cause, isAwaited: boolean): Promise<void> {
    const tab = tabId === undefined ? undefined : provider.tab(tabId);
    const isFree =
      tab?.ownerToken &&
      !tab.document?.isGenerating &&
      !tab.document?.hasDraft &&
      placeOf(tab.url).kind !== 'temporary';
    const identity = isFree ? (conversationIn(tab) ?? tab.openedFor) : undefined;
    if (!identity && !isAwaited) return tab ? undefined : this.blocks.clearBrowser(provider.id, 'opened');
    const purpose = { to: 'prove', earlier: this.targets.freshness.pagesNow() } as const;
    const how: Opening = { need: 'write', create: !identity, ownedOnly: true, purpose };
    try {
      await this.targets.use(provider, identity ?? LOOKOUT, how, async ({ tab: now }) => {
        if (now?.document?.documentId !== tab?.document?.documentId) this.blocks.clearBrowser(provider.id, 'opened');
      });
    } catch (error) {
      if (needsSignIn(toErrorInfo(error).code)) this.blocks.noteFailedTry('', provider.id, error);
      else if (!(error instanceof TabtetherError)) this.base.log.fault('looking at a blocked account', error);
    }
  }
}
