import { PERMIT_LIFETIME_MS } from '../../../shared/limits.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Base } from '../base.js';
import type { Wanted } from '../blocks/block.js';
import type { Pacing } from '../blocks/pacing.js';
import type { TurnRecord } from '../journal/records.js';
import { attemptIdOf } from '../journal/records.js';
import type { Accounts } from '../providers/accounts.js';
import { TOPICS } from '../signals.js';
import { watchForSleep } from '../sleep-watch.js';
import { targetsWithFilesOwed } from '../turns/chores.js';
import { targetIdsOfTurn } from '../turns/destination.js';
import { PORT_WAIT_MS } from '../turns/origin.js';
import { isIn, isLive } from '../turns/phases.js';
import type { Wait } from '../turns/wait.js';
import type { ProgressStore } from './progress.js';
import { type Claim, Reservations } from './reservations.js';

/** Which conversations and generating slots are taken. */
export class Slots {
  readonly reservations: Reservations;
  /** Queued turns whose tab is being opened or filled. */
  private readonly admitted = new Map<string, Claim>();
  private readonly lastAdmittedAt = new Map<string, number>();
  private readonly started = new Map<string, TurnRecord>();

  constructor(
    private readonly base: Base,
    private readonly accounts: Accounts,
    private readonly pacing: Pacing,
    private readonly progressStore: ProgressStore,
  ) {
    this.reservations = new Reservations(base);
    const note = (turn: TurnRecord): void => {
      if (turn.state !== 'queued' && isLive(turn)) this.started.set(turn.key, turn);
      else this.started.delete(turn.key);
    };
    base.journal.turns.unsettled().forEach(note);
    base.journal.turns.onChange(note);
  }

  admit(key: string, account: string, targetId: string): void {
    const sleep = this.admitted.get(key)?.sleep ?? watchForSleep(this.base.signals);
    this.admitted.set(key, { account, targetId, sleep });
    this.lastAdmittedAt.set(account, Date.now());
  }

  reserve(key: string, account: string, targetId: string): void {
    this.reservations.add(key, account, targetId);
    this.lastAdmittedAt.set(account, Date.now());
  }

  isAdmitted(key: string): boolean {
    return this.admitted.has(key);
  }

  hasSleptSinceAdmission(targetId: string): boolean {
    return [...this.admitted.values()].some((turn) => turn.targetId === targetId && turn.sleep.hasSlept());
  }

  dismiss(key: string): void {
    this.admitted.get(key)?.sleep.stop();
    this.admitted.delete(key);
    this.base.signals.fire(TOPICS.queue);
  }

  takenTargets(): Set<string> {
    const started = [...this.started.values()].flatMap(targetIdsOfTurn);
    return new Set([...this.claimedTargets(), ...started, ...targetsWithFilesOwed(this.base.journal)]);
  }

  /** A turn that waits long for ChatGPT or a person lends its tab. A temporary chat cannot: it lives only there. */
  neededTargets(): Set<string> {
    const isNeeded = ({ key, request }: TurnRecord): boolean =>
      request.temporary || (this.started.has(key) && !this.progressStore.find(key)?.isParked);
    const needed = this.base.journal.turns.unsettled().filter(isNeeded).flatMap(targetIdsOfTurn);
    return new Set([...this.claimedTargets(), ...needed]);
  }

  /** The started turn that has this target. */
  keyAt(targetId: string): string | undefined {
    return [...this.started.values()].find((turn) => targetIdsOfTurn(turn).includes(targetId))?.key;
  }

  /** Another turn of the account has just been pressed, and ChatGPT has not yet taken or refused it. */
  isPressUnanswered(account: string, exceptAttemptId: string): boolean {
    const isUnanswered = (turn: TurnRecord): boolean =>
      isIn(turn, 'permitted') && Math.abs(Date.now() - (turn.sentAt ?? 0)) < PERMIT_LIFETIME_MS;
    return [...this.started.values()].some(
      (turn) =>
        isUnanswered(turn) && attemptIdOf(turn) !== exceptAttemptId && this.accounts.nameOf(turn.owner) === account,
    );
  }

  /** Another turn is typing into this target's page, or being answered in it. */
  isPageInUse(targetId: string, exceptKey?: string): boolean {
    const usesPage = (turn: TurnRecord): boolean => {
      const { seen, isQuiet } = this.progressStore.find(turn.key) ?? {};
      const status = seen?.status;
      if (turn.state === 'generating') return status !== 'stalled' && status !== 'unseen' && !isQuiet;
      const isJustPressed = Date.now() - (turn.sentAt ?? Date.now()) < PERMIT_LIFETIME_MS;
      return turn.state === 'sending' && (isJustPressed || status === 'pending');
    };
    return [...this.started.values()].some(
      (turn) => turn.key !== exceptKey && targetIdsOfTurn(turn).includes(targetId) && usesPage(turn),
    );
  }

  /** A turn is using the target, or its prompt may still be on its way. A second prompt would fork the conversation. */
  isTaken(targetId: string): boolean {
    const mayYetArrive = (turn: TurnRecord): boolean => {
      const { binding, seen } = this.progressStore.find(turn.key) ?? {};
      const isPresserIdle =
        binding?.tab && binding.documentId === turn.permit?.documentId && seen?.status !== 'pending';
      return turn.confirmedAt === undefined && !isPresserIdle && targetIdsOfTurn(turn).includes(targetId);
    };
    const isClaimed = this.claimedTargets().includes(targetId);
    return isClaimed || this.isPageInUse(targetId) || [...this.started.values()].some(mayYetArrive);
  }

  /** A prompt that has just been declared `unknown` can still reach ChatGPT, so its conversation waits a little. */
  waitForLatePrompt(identity: Identity): Wait | undefined {
    if (identity.namespace !== 'chatgpt.conversation') return undefined;
    const { state, endedAt = 0 } = this.base.journal.turns.sentIn(identity.conversationId, 'last') ?? {};
    const { confirmMs } = this.base.settings.config.timing;
    const isRecent = state === 'unknown' && Math.abs(Date.now() - endedAt) < confirmMs;
    return isRecent ? { waitingFor: 'conversation', retryAt: endedAt + confirmMs } : undefined;
  }

  /** Everything that holds back a new press in this account. */
  waitIn(account: string, wanted: Wanted): Wait | undefined {
    const paced = this.pacing.waitIn(account, wanted);
    if (paced) return paced;
    const { minGapMs, maxGenerating } = this.base.settings.config.pacing;
    const takers = new Set(this.claims().flatMap(([key, claim]) => (claim.account === account ? key : [])));
    // The gap also counts from the last turn that set out, or two would be typed at once and one of them refused.
    const retryAt = Math.min(this.lastAdmittedAt.get(account) ?? 0, Date.now()) + minGapMs;
    if (takers.size > 0 && retryAt > Date.now()) return { waitingFor: 'pacing', retryAt };
    let isOneOnItsWay = takers.size > 0;
    for (const { key, state, owner } of this.started.values()) {
      const takesSlot = state !== 'unknown' && !this.progressStore.find(key)?.isQuiet;
      if (!takesSlot || this.accounts.nameOf(owner) !== account) continue;
      takers.add(key);
      isOneOnItsWay ||= state === 'sending';
    }
    if (isOneOnItsWay && this.pacing.isUnproven(account, wanted)) return { waitingFor: 'pacing' };
    return takers.size >= maxGenerating ? { waitingFor: 'pacing' } : undefined;
  }

  /** A reserved turn has its slot. It waits only for the gap, and behind another reserved turn that is being pressed. */
  waitWithReservation(account: string, wanted: Wanted): Wait | undefined {
    const isPressing = ([key, claim]: [string, Claim]): boolean =>
      claim.account === account && this.reservations.has(key);
    // A frozen page must not hold the others up for long.
    const retryAt = (this.lastAdmittedAt.get(account) ?? 0) + PORT_WAIT_MS;
    const isInLine =
      this.base.settings.config.pacing.minGapMs > 0 && retryAt > Date.now() && [...this.admitted].some(isPressing);
    return this.pacing.waitIn(account, wanted) ?? (isInLine ? { waitingFor: 'pacing', retryAt } : undefined);
  }

  private claims(): [key: string, claim: Claim][] {
    return [...this.reservations.entries(), ...this.admitted];
  }

  private claimedTargets(): string[] {
    return this.claims().map(([, { targetId }]) => targetId);
  }
}
