// Whether a target may send now. A yes takes one of the account's slots, so that it stays true until the press.

import { describeError, type ErrorInfo, toErrorInfo } from '../../../../shared/errors.js';
import type { SendMode } from '../../../../shared/wire/provider/command-parts.js';
import { Lanes } from '../../lanes.js';
import { disconnected } from '../../providers/provider.js';
import { TOPICS } from '../../signals.js';
import { errorOf, type Wait } from '../../turns/wait.js';
import type { Services } from '../services.js';

type Uses = Pick<Services, 'journal' | 'settings' | 'signals' | 'registry' | 'pacing' | 'slots'>;

/** How long a call waits for pacing before it is refused. */
const PACING_WAIT_MS = 10_000;
/** How long a prepared prompt keeps its slot. */
const RESERVED_MS = 8000;

export interface Applicant {
  account: string | undefined;
  targetId: string;
  mode: SendMode;
  model?: string;
}

interface Reservation {
  account: string;
  /** The document that holds the prepared prompt. */
  documentId?: string;
  cancelExpiry?(): void;
}

const slotOf = (targetId: string): string => `prepared\n${targetId}`;

export function isShortGap({ waitingFor, retryAt = Infinity }: Wait): boolean {
  return waitingFor === 'pacing' && retryAt <= Date.now() + PACING_WAIT_MS;
}

export class Admission {
  private static readonly ofBroker = new WeakMap<Uses['slots'], Admission>();
  private readonly reservations = new Map<string, Reservation>();
  private readonly presses = new Lanes();

  private constructor(private readonly uses: Uses) {}

  static of(uses: Uses): Admission {
    const admission = Admission.ofBroker.get(uses.slots) ?? new Admission(uses);
    Admission.ofBroker.set(uses.slots, admission);
    return admission;
  }

  /** Waits while it is only pacing that says no. `decide` runs in the same task as the last check. */
  async ask<Value>(
    applicant: () => Applicant,
    decide: (refusal: ErrorInfo | undefined) => Value,
    isMoot = (): unknown => false,
  ): Promise<Value> {
    for (const giveUpAt = Date.now() + PACING_WAIT_MS; ; ) {
      const wait = this.waitOf(applicant());
      const retryAt = wait?.waitingFor === 'pacing' ? (wait.retryAt ?? this.slotReturnsAt(giveUpAt)) : Infinity;
      const isOver = retryAt > giveUpAt || Date.now() >= giveUpAt || isMoot();
      if (isOver) return decide(wait ? errorOf(wait) : this.uses.settings.check());
      let checks = 0;
      const timeoutMs = Math.max(retryAt - Date.now(), 1);
      await this.uses.signals.until([TOPICS.queue, TOPICS.providers], () => checks++ > 0, { timeoutMs });
    }
  }

  /** First come, first pressed, or a slow page would lose every gap. A frozen one holds the others up only briefly. */
  inPressOrder(account: string, press: () => Promise<void>): Promise<void> {
    const { settings, signals } = this.uses;
    if (settings.config.pacing.minGapMs === 0) return press();
    return new Promise((resolve, reject) => {
      const hold = (letGo: (value?: unknown) => void): void => {
        const cancel = signals.after(PACING_WAIT_MS, letGo);
        void press().then(resolve, reject).then(cancel).then(letGo);
      };
      void this.presses.run(account, () => new Promise(hold));
    });
  }

  reserve(targetId: string, account: string): void {
    const earlier = this.reservations.get(targetId);
    earlier?.cancelExpiry?.();
    this.reservations.set(targetId, { account, documentId: earlier?.documentId });
    this.uses.slots.admit(slotOf(targetId), account, targetId);
  }

  notePrepared(targetId: string, documentId: string): void {
    const reservation = this.reservations.get(targetId);
    if (!reservation) return;
    reservation.cancelExpiry?.();
    reservation.documentId = documentId;
    reservation.cancelExpiry = this.uses.signals.after(RESERVED_MS, () => this.free(targetId));
  }

  preparedIn(targetId: string): string | undefined {
    return this.uses.slots.hasSleptSinceAdmission(targetId) ? undefined : this.reservations.get(targetId)?.documentId;
  }

  free(targetId: string): void {
    this.reservations.get(targetId)?.cancelExpiry?.();
    if (this.reservations.delete(targetId)) this.uses.slots.dismiss(slotOf(targetId));
  }

  /** A slot that is only reserved may come back soon. One in which an answer runs is not worth waiting for. */
  private slotReturnsAt(giveUpAt: number): number {
    return this.reservations.size > 0 ? giveUpAt : Infinity;
  }

  private waitOf({ account, targetId, mode, model }: Applicant): Wait | undefined {
    const { slots, registry, pacing } = this.uses;
    if (pacing.isPaused) return { waitingFor: 'resume' };
    const error = this.uses.journal.custody.fault();
    if (error) return { waitingFor: 'resume', error };
    if (account === undefined || registry.connected(account).length === 0) {
      return { waitingFor: 'browser', error: toErrorInfo(disconnected()) };
    }
    if (this.reservations.get(targetId)?.account === account) {
      // Its slot is sure, so a short gap is waited out at the press, where nobody can pass it.
      const wait = pacing.waitIn(account, model);
      return wait && isShortGap(wait) ? undefined : wait;
    }
    if (!slots.isTaken(targetId)) return slots.waitIn(account, model);
    const code = mode === 'recover' ? 'provider_recovery_stop_pending' : 'provider_busy';
    return {
      waitingFor: 'conversation',
      error: describeError(code, 'Another turn is under way in this conversation.'),
    };
  }
}
