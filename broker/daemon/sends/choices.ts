import type { ChoiceNote, Swap } from '../../../shared/wire/provider/command-parts.js';
import type { Journal } from '../journal/journal.js';
import type { SwapRecord } from '../journal/records.js';
import type { Binding } from '../providers/binding.js';
import type { Registry } from '../providers/registry.js';

const isSame = (one: Swap, other: Swap): boolean => one.part === other.part && one.ours === other.ours;

/**
 * ChatGPT starts every page on the account's last model and effort. This remembers which of those tabtether chose, and
 * in place of what, so that no page takes ours for the person's.
 */
export class Choices {
  constructor(
    private readonly journal: Journal,
    private readonly registry: Registry,
  ) {}

  /** The swaps that this page may show. Absent if there are none, and then a plain turn leaves the picker alone. */
  swapsFor({ provider, tab }: Binding): Swap[] | undefined {
    const loadedAt = tab?.document?.loadedAt ?? 0;
    const swaps = this.stored(this.registry.accountOfProvider(provider.id))
      .filter(({ undoneAt = Infinity }) => loadedAt <= undoneAt)
      .map(({ part, usual, ours }) => ({ part, usual, ours }));
    return swaps.length > 0 ? swaps : undefined;
  }

  /** A page waits for this before it asks for its permit, so no crash can leave a sent choice unrecorded. */
  note(providerId: string, { swaps, sentAs, isPassing }: ChoiceNote): void {
    const account = this.registry.accountOfProvider(providerId);
    const now = Date.now();
    if (isPassing) return void this.notePassing(account, swaps, now);
    const lastUseAt = sentAs === undefined ? undefined : this.timeIfLastUse(sentAs);
    const others = this.stored(account)
      .filter((stored) => !swaps.some((swap) => isSame(swap, stored)))
      .map((stored) => (lastUseAt && stored.notedAt < lastUseAt ? { undoneAt: now, ...stored } : stored));
    this.journal.efforts.set(account, { swaps: [...swaps.map((swap) => ({ ...swap, notedAt: now })), ...others] });
  }

  private notePassing(account: string, swaps: Swap[], now: number): void {
    const kept = this.stored(account).filter((one) => !one.undoneAt || !swaps.some((swap) => isSame(swap, one)));
    const passed = swaps
      .filter((swap) => !kept.some((one) => isSame(swap, one)))
      .map((swap) => ({ ...swap, notedAt: now, undoneAt: now }));
    this.journal.efforts.set(account, { swaps: [...kept, ...passed] });
  }

  /** When the attempt was sent. Absent while another turn is being sent, whose choice may reach ChatGPT later. */
  private timeIfLastUse(attemptId: string): number | undefined {
    const { turns } = this.journal;
    const turn = turns.ofAttempt(attemptId);
    const isAlone = turns.unsettled().every(({ key, state }) => state !== 'sending' || key === turn?.key);
    return isAlone ? turn?.sentAt : undefined;
  }

  private stored(account: string): SwapRecord[] {
    const { swaps = [], usual, ours, ...undone } = this.journal.efforts.get(account) ?? {};
    return usual && ours && usual !== ours ? [{ part: 'effort', usual, ours, notedAt: 0, ...undone }] : swaps;
  }
}
