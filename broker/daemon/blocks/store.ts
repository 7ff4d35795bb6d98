import type { Base } from '../base.js';
import type { Step } from '../journal/event-store.js';
import type { AccountBlocks, Block, PaceRecord } from '../journal/records.js';
import { TOPICS } from '../signals.js';
import type { BlockName } from './block.js';

/** The wall clock and the monotonic clock may drift apart by this much without having been set. */
const CLOCK_SLACK_MS = 1000;

const isNamed = (name: BlockName) => (block: Block) => block.scope === name.scope && block.model === name.model;

function blocksInPace(subject: string, { rateLimit, signIn, caps = [], liftedAt }: PaceRecord): AccountBlocks {
  const usual = { subject, since: 0, count: 0 };
  const blocks: (Block | undefined)[] = [
    rateLimit && { ...usual, ...rateLimit, scope: 'account' },
    signIn && { ...usual, ...signIn, scope: 'session' },
    ...caps.map(([model, cap]): Block => ({ ...usual, ...cap, scope: 'model', model })),
  ];
  return { blocks: blocks.filter((block) => block !== undefined), liftedAt };
}

function moveBack(block: Block, ms: number): void {
  block.until -= ms;
  block.since -= ms;
  block.shownAt &&= block.shownAt - ms;
}

/**
 * Every block, in force or ended. An account's blocks are journaled, because ChatGPT's limits outlast a restart. Those
 * of turns and browsers are not: the next try meets their trouble again.
 */
export class BlockStore {
  private readonly unjournaled = { turn: new Map<string, Block>(), browser: new Map<string, Block>() };
  private readonly byAccount: Map<string, AccountBlocks>;
  private clockOffset = Date.now() - performance.now();

  constructor(private readonly base: Base) {
    const { paces, blocks } = base.journal;
    const older = paces.entries().map(([account, pace]) => [account, blocksInPace(account, pace)] as const);
    this.byAccount = new Map([...older, ...blocks.entries()]);
    // The clock may have been set back while no broker ran.
    for (const block of this.ofAccount()) moveBack(block, Math.max(block.since - Date.now(), 0));
  }

  get(name: BlockName): Block | undefined {
    this.followClock();
    const map = this.mapFor(name);
    return map ? map.get(name.subject) : this.ofAccount(name.subject).find(isNamed(name));
  }

  ofScope(scope: 'turn' | 'browser'): Block[] {
    this.followClock();
    return [...this.unjournaled[scope].values()];
  }

  /** Without an account, those of all accounts. */
  ofAccount(account?: string): Block[] {
    this.followClock();
    const records = account === undefined ? [...this.byAccount.values()] : [this.byAccount.get(account)];
    return records.flatMap((record) => record?.blocks ?? []);
  }

  /** A notice that a page has shown since before this time is no news. */
  liftedAt(account: string): number {
    return this.byAccount.get(account)?.liftedAt ?? 0;
  }

  /** `step` goes into the event feed. */
  put(block: Block, step?: Step): void {
    this.write(block, block, step);
  }

  remove(name: BlockName, step?: Step): void {
    if (this.get(name)) this.write(name, undefined, step);
  }

  /** In one write, because a write shows only once its transaction has committed. They were over by `overAt`. */
  removeFromAccount(account: string, ended: Block[], overAt: number): void {
    const blocks = this.ofAccount(account).filter((block) => !ended.includes(block));
    this.save(account, { blocks, liftedAt: Math.max(this.liftedAt(account), overAt) });
  }

  /** Ends a block early. It stays in the store, so that the next failure counts on from it. */
  lift(block: Block): void {
    const until = Date.now();
    const step = { type: 'limit_lifted', detail: { account: block.subject, code: block.error.code } };
    this.write(block, { ...block, until }, this.mapFor(block) ? undefined : step, until);
  }

  private mapFor({ scope }: BlockName): Map<string, Block> | undefined {
    return scope === 'turn' || scope === 'browser' ? this.unjournaled[scope] : undefined;
  }

  private write(name: BlockName, block: Block | undefined, step?: Step, liftedAt?: number): void {
    const map = this.mapFor(name);
    if (!map) {
      const others = this.ofAccount(name.subject).filter((other) => !isNamed(name)(other));
      const blocks = block ? [...others, block] : others;
      this.save(name.subject, { blocks, liftedAt: liftedAt ?? this.liftedAt(name.subject) }, step);
      return;
    }
    if (block) map.set(name.subject, block);
    else map.delete(name.subject);
    this.base.signals.fire(TOPICS.queue);
    try {
      if (step) this.base.journal.events.append(step);
    } catch (error) {
      // These blocks must go on working while the disk is full.
      this.base.log.fault('noting a block', error);
    }
  }

  private save(account: string, record: AccountBlocks, step?: Step): void {
    const { db, blocks, events } = this.base.journal;
    db.transaction(() => {
      blocks.set(account, record);
      db.afterCommit(() => {
        this.byAccount.set(account, record);
        this.base.signals.fire(TOPICS.queue);
      });
      if (step) events.append(step);
    });
  }

  /** A clock that is set back must not lengthen a block. */
  private followClock(): void {
    const setBackMs = this.clockOffset - (Date.now() - performance.now());
    this.clockOffset -= setBackMs;
    if (setBackMs <= CLOCK_SLACK_MS) return;
    for (const block of [this.ofScope('turn'), this.ofScope('browser'), this.ofAccount()].flat()) {
      moveBack(block, Math.round(setBackMs));
    }
  }
}
