import { isSettled } from '../../../shared/wire/turn.js';
import type { Base } from '../base.js';
import { TOPICS } from '../signals.js';
import { type SleepWatch, watchForSleep } from '../sleep-watch.js';
import { isPressed } from '../turns/phases.js';

/** How long a prepared prompt keeps its slot. */
const RESERVED_MS = 8000;

/** A turn's claim on its conversation and on one of its account's generating slots. */
export interface Claim {
  account: string;
  targetId: string;
  sleep: SleepWatch;
}

interface Reservation extends Claim {
  /** The page that holds the prepared prompt. */
  documentId?: string;
  cancelExpiry?(): void;
}

/** The key under which `prepare` holds a target until its `dispatch` comes. No turn's key has a line break. */
export const prepareKeyOf = (targetId: string): string => `prepare\n${targetId}`;

/** The slots that the target port's `prepare` has taken, so that its "ready" stays true until the press. */
export class Reservations {
  private readonly byKey = new Map<string, Reservation>();

  constructor(private readonly base: Base) {
    base.journal.turns.onChange((turn) => (isSettled(turn) || isPressed(turn)) && this.free(turn.key));
  }

  entries(): Iterable<[key: string, claim: Claim]> {
    return this.byKey;
  }

  has(key: string): boolean {
    return this.byKey.has(key);
  }

  get isEmpty(): boolean {
    return this.byKey.size === 0;
  }

  /** It does not expire while the prompt is being typed. */
  add(key: string, account: string, targetId: string): void {
    const earlier = this.byKey.get(key);
    earlier?.cancelExpiry?.();
    earlier?.sleep.stop();
    this.byKey.set(key, { account, targetId, sleep: watchForSleep(this.base.signals) });
  }

  notePrepared(key: string, documentId: string): void {
    const reservation = this.byKey.get(key);
    if (!reservation) return;
    reservation.cancelExpiry?.();
    reservation.documentId = documentId;
    reservation.cancelExpiry = this.base.signals.after(RESERVED_MS, () => this.free(key));
  }

  /** Gives a target's reservation to the turn that is dispatched there, which keeps it until its press or its end. */
  handOver(targetId: string, key: string): void {
    const reservation = this.byKey.get(prepareKeyOf(targetId));
    if (!reservation) return;
    reservation.cancelExpiry?.();
    this.byKey.delete(prepareKeyOf(targetId));
    this.byKey.set(key, reservation);
  }

  /** The page in which the turn was prepared. Only the turn's first try may rely on it, and none after a sleep. */
  takePage(key: string): string | undefined {
    const reservation = this.byKey.get(key);
    if (!reservation) return undefined;
    const { documentId, sleep } = reservation;
    reservation.documentId = undefined;
    return sleep.hasSlept() ? undefined : documentId;
  }

  free(key: string): void {
    const reservation = this.byKey.get(key);
    if (!reservation) return;
    reservation.cancelExpiry?.();
    reservation.sleep.stop();
    this.byKey.delete(key);
    this.base.signals.fire(TOPICS.queue);
  }
}
