import { toErrorInfo } from '../../../shared/errors.js';
import { isInForce, waitForAny } from '../blocks/block.js';
import type { Blocks } from '../blocks/blocks.js';
import type { TurnRecord } from '../journal/records.js';
import type { Slots } from '../live/slots.js';
import type { Accounts } from '../providers/accounts.js';
import { noBrowser } from '../providers/no-browser.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { targetIdsOfTurn } from '../turns/destination.js';
import { OTHER_ACCOUNT, type Wait } from '../turns/wait.js';

export type Reader = { provider: Provider; wait?: undefined } | { provider?: undefined; wait: Wait };

/** Chooses the browser in which a pressed turn is read, and notes how reading went. */
export class Readers {
  constructor(
    private readonly registry: Registry,
    private readonly accounts: Accounts,
    private readonly blocks: Blocks,
    private readonly slots: Slots,
  ) {}

  /** The browser that sent the turn, or else any other of its account. `fresh` says that the page will be loaded anew. */
  readerFor(turn: TurnRecord, fresh: boolean): Reader {
    const { registry, accounts, blocks, slots } = this;
    const account = accounts.nameOf(turn.owner) ?? accounts.withFingerprint(turn.fingerprint);
    const presser = turn.permit && registry.connection(turn.permit.providerId);
    const providers = [presser ?? [], registry.connected(account)].flat();
    const fitting = providers.filter(({ id }) => !registry.contradicts(id, turn.fingerprint));
    const provider = fitting.find(({ id }) => !isInForce(blocks.ofSignIn(id))) ?? fitting[0] ?? providers[0];
    if (!provider) return { wait: noBrowser(registry, account) };

    const needsNoLoad =
      turn.request.temporary || (!fresh && turn.permit && provider.tabShowing(turn.permit.documentId));
    if (fitting.length === 0 && !needsNoLoad) return { wait: OTHER_ACCOUNT };
    const limit = needsNoLoad ? undefined : blocks.waitToLoad(registry.accountOfProvider(provider.id));
    const wait = limit ?? waitForAny(blocks.ofSignIn(provider.id), blocks.ofTurn(turn.key));
    if (wait) return { wait };
    // A reload would cut off another turn's stream.
    const isInUse = fresh && targetIdsOfTurn(turn).some((targetId) => slots.isPageInUse(targetId, turn.key));
    return isInUse ? { wait: { waitingFor: 'conversation' } } : { provider };
  }

  noteReadStart(providerId: string): void {
    if (this.blocks.ofSignIn(providerId)) this.blocks.noteTry(providerId);
  }

  noteRead({ key }: TurnRecord, providerId: string): void {
    this.blocks.clearBrowser(providerId, 'opened');
    this.blocks.clearTurn(key);
  }

  /** Gives how often in a row this trouble has come. */
  noteFailedRead({ key, request }: TurnRecord, providerId: string, cause: unknown): number {
    this.blocks.noteLimit(toErrorInfo(cause), this.registry.accountOfProvider(providerId), request.model);
    return this.blocks.noteFailedTry(key, providerId, cause).count;
  }
}
