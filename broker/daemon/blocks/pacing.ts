import type { Base } from '../base.js';
import { TOPICS } from '../signals.js';
import type { Wait } from '../turns/wait.js';
import { type Wanted, waitForAny } from './block.js';
import type { Blocks } from './blocks.js';
import { Budgets } from './budgets.js';
import type { Quotas } from './quotas.js';

/** When an account may next press Send: the pause switch, its blocks, what is used up, the budgets, and the gap between presses. */
export class Pacing {
  isPaused: boolean;
  readonly budgets: Budgets;
  private readonly lastPressAt: Map<string, number | undefined>;

  constructor(
    private readonly base: Base,
    private readonly blocks: Blocks,
    readonly quotas: Quotas,
  ) {
    this.budgets = new Budgets(base);
    this.isPaused = base.journal.switches.get('paused') ?? false;
    this.lastPressAt = new Map(base.journal.paces.entries().map(([account, pace]) => [account, pace.lastPressAt]));
  }

  setPaused(isPaused: boolean): void {
    if (isPaused === this.isPaused) return;
    const { db, switches, events } = this.base.journal;
    db.transaction(() => {
      switches.set('paused', isPaused);
      db.afterCommit(() => {
        this.isPaused = isPaused;
        this.base.signals.fire(TOPICS.queue);
      });
      events.append({ type: isPaused ? 'paused' : 'resumed' });
    });
  }

  waitIn(account: string, wanted: Wanted): Wait | undefined {
    if (this.isPaused) return { waitingFor: 'resume' };
    const error = this.base.journal.custody.fault();
    if (error) return { waitingFor: 'resume', error };
    return (
      waitForAny(...this.blocks.onSending(account, wanted)) ??
      this.quotas.waitIn(account, wanted) ??
      this.budgets.waitFor(wanted) ??
      this.waitForGap(account)
    );
  }

  /** No prompt has got through since the last refusal or limit, so one turn goes first, alone. */
  isUnproven(account: string, wanted: Wanted): boolean {
    return this.blocks.onSending(account, wanted).length > 0;
  }

  notePress(account: string): void {
    const { db, paces } = this.base.journal;
    const lastPressAt = Date.now();
    db.transaction(() => {
      paces.set(account, { ...paces.get(account), lastPressAt });
      db.afterCommit(() => this.lastPressAt.set(account, lastPressAt));
    });
  }

  private waitForGap(account: string): Wait | undefined {
    // A press in the future means that the clock was set back, which must not lengthen the gap.
    const pressedAt = Math.min(this.lastPressAt.get(account) ?? 0, Date.now());
    this.lastPressAt.set(account, pressedAt);
    const retryAt = pressedAt + this.base.settings.config.pacing.minGapMs;
    return retryAt > Date.now() ? { waitingFor: 'pacing', retryAt } : undefined;
  }
}
