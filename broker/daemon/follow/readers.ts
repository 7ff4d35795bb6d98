import { toErrorInfo } from '../../../shared/errors.js';
import { blocksOthers, needsSignIn } from '../../../shared/troubles.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import { type Holds, isInForce, noBrowser, waitOf } from '../blocks/holds.js';
import type { Pacing } from '../blocks/pacing.js';
import type { TurnRecord } from '../journal/records.js';
import type { Slots } from '../live/slots.js';
import type { Accounts } from '../providers/accounts.js';
import type { Binding } from '../providers/binding.js';
import type { Registry } from '../providers/registry.js';
import { TabTrouble } from '../providers/tab-trouble.js';
import { targetIdsOfTurn } from '../turns/destination.js';
import { OTHER_ACCOUNT } from '../turns/wait.js';
import type { Reader, ReadGate } from './read-gate.js';

/** Holds, limits and slots as they bear on reading a pressed turn. */
export class Readers implements ReadGate {
  constructor(
    private readonly registry: Registry,
    private readonly accounts: Accounts,
    private readonly holds: Holds,
    private readonly pacing: Pacing,
    private readonly slots: Slots,
  ) {}

  readerFor(turn: TurnRecord, fresh: boolean): Reader {
    const { registry, accounts, holds, pacing, slots } = this;
    const account = accounts.nameOf(turn.owner) ?? accounts.withFingerprint(turn.fingerprint);
    const presser = turn.permit && registry.connection(turn.permit.providerId);
    const providers = [presser ?? [], registry.connected(account)].flat();
    const fitting = providers.filter(({ id }) => !registry.contradicts(id, turn.fingerprint));
    const provider = fitting.find(({ id }) => !isInForce(holds.signInHold(id))) ?? fitting[0] ?? providers[0];
    if (!provider) return { wait: noBrowser(registry, account) };

    const needsNoLoad =
      turn.request.temporary || (!fresh && turn.permit && provider.tabShowing(turn.permit.documentId));
    if (fitting.length === 0 && !needsNoLoad) return { wait: OTHER_ACCOUNT };
    const limit = needsNoLoad ? undefined : pacing.rateLimit(registry.accountOfProvider(provider.id));
    if (limit) return { wait: limit };
    const hold = [holds.signInHold(provider.id), holds.ofTurn(turn.key)].find(isInForce);
    if (hold) return { wait: waitOf(hold) };
    // A reload would cut off another turn's stream.
    const isInUse = fresh && targetIdsOfTurn(turn).some((targetId) => slots.isPageInUse(targetId, turn.key));
    return isInUse ? { wait: { waitingFor: 'conversation' } } : { provider };
  }

  isPageInUse(targetId: string, exceptKey: string): boolean {
    return this.slots.isPageInUse(targetId, exceptKey);
  }

  noteReadStart(providerId: string): void {
    if (this.holds.signInHold(providerId)) this.holds.probe(providerId);
  }

  noteRead({ key }: TurnRecord, providerId: string): void {
    this.holds.clearProvider(providerId, 'opened');
    this.holds.clearTurn(key);
  }

  noteFailedRead({ key, request }: TurnRecord, providerId: string, cause: unknown): number {
    this.pacing.noteLimit(toErrorInfo(cause), this.registry.accountOfProvider(providerId), request.model);
    return this.holds.place(key, providerId, cause).repeats;
  }

  noteFailedTurn(turn: TurnRecord, { provider, tab }: Binding, trouble: Trouble): void {
    if (!blocksOthers(trouble.code)) return;
    const where = { providerId: provider.id, tabId: tab?.tabId };
    this.pacing.noteRefusal(trouble, this.registry.accountOfProvider(provider.id), turn, where);
    if (needsSignIn(trouble.code)) this.holds.place(turn.key, provider.id, new TabTrouble(trouble, provider, tab));
  }

  noteDelivery(turn: TurnRecord, providerId: string): void {
    this.pacing.noteDelivery(this.registry.accountOfProvider(providerId), turn);
  }
}
