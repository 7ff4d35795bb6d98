import { describeError, TabtetherError } from '../../../shared/errors.js';
import type { LoadsInfo } from '../../../shared/wire/status.js';
import type { Base } from '../base.js';
import { TOPICS } from '../signals.js';
import { PORT_WAIT_MS } from '../turns/origin.js';
import { errorOf, type Wait } from '../turns/wait.js';

const BURST = 4;
const USUAL_GAP_MS = 20_000;

/** Who asks for a load. One that looks for a sent prompt goes first, and a caller of the target port cannot wait long. */
export type Urgency = 'search' | 'usual' | 'impatient';

/** ChatGPT locks an account out that reads too much history. So an account gets a few loads at once, and then one a gap. */
export class LoadBudget {
  /** By account: when its budget is whole again. */
  private readonly fullAt: Map<string, number>;
  private readonly waiting: { account: string; urgency: Urgency }[] = [];

  constructor(private readonly base: Base) {
    this.fullAt = new Map(base.journal.paces.entries().map(([account, pace]) => [account, pace.loadsFullAt ?? 0]));
  }

  /** Switching pacing off switches the budget off too, unless it has a gap of its own. */
  get gapMs(): number {
    const { loadGapMs, minGapMs } = this.base.settings.config.pacing;
    return loadGapMs ?? (minGapMs === 0 ? 0 : USUAL_GAP_MS);
  }

  describe(account: string): LoadsInfo {
    const { gapMs } = this;
    const left = gapMs === 0 ? BURST : BURST - Math.ceil(this.debtMs(account) / gapMs);
    const nextAt = left > 0 ? undefined : new Date(this.nextAt(account)).toISOString();
    return { account, left: Math.max(left, 0), most: BURST, gapMs, nextAt };
  }

  /** What a turn waits for that would need a load now. Those who already wait for one come first. */
  waitIn(account: string): Wait | undefined {
    const ahead = this.waiting.filter((one) => one.account === account).length;
    const retryAt = this.nextAt(account) + ahead * this.gapMs;
    if (retryAt <= Date.now()) return undefined;
    return {
      waitingFor: 'pacing',
      retryAt,
      error: describeError('load_budget', "The account's budget of page loads is spent."),
    };
  }

  /** Waits until the account may load a page, and counts that load. */
  async take(account: string, urgency: Urgency = 'usual'): Promise<void> {
    const { signals } = this.base;
    const wait = this.waitIn(account);
    if (urgency === 'impatient' && wait?.retryAt && wait.retryAt > Date.now() + PORT_WAIT_MS) {
      throw TabtetherError.from(errorOf(wait));
    }
    const asker = { account, urgency };
    const isNext = (): boolean => {
      const line = this.waiting.filter((one) => one.account === account);
      return (line.find((one) => one.urgency === 'search') ?? line[0]) === asker && this.nextAt(account) <= Date.now();
    };
    this.waiting.push(asker);
    while (wait && !isNext()) {
      const leftMs = this.nextAt(account) - Date.now();
      await signals.until([TOPICS.queue, TOPICS.config], isNext, { timeoutMs: leftMs > 0 ? leftMs : this.gapMs + 1 });
    }
    this.waiting.splice(this.waiting.indexOf(asker), 1);
    this.spend(account);
  }

  /** Counts a load that has been made. */
  spend(account: string): void {
    const { journal, signals, log } = this.base;
    if (this.gapMs === 0) return;
    const loadsFullAt = Date.now() + this.debtMs(account) + this.gapMs;
    this.fullAt.set(account, loadsFullAt);
    signals.fire(TOPICS.queue);
    try {
      journal.paces.set(account, { ...journal.paces.get(account), loadsFullAt });
    } catch (error) {
      // Pages must still be read while the disk is full.
      log.fault('counting a load', error);
    }
  }

  private nextAt(account: string): number {
    return Date.now() + this.debtMs(account) - (BURST - 1) * this.gapMs;
  }

  /** Never more than a whole budget, also after the gap was shortened or the clock set back. */
  private debtMs(account: string): number {
    const now = Date.now();
    const fullAt = Math.min(this.fullAt.get(account) ?? 0, now + BURST * this.gapMs);
    this.fullAt.set(account, fullAt);
    return Math.max(fullAt - now, 0);
  }
}
