import { PERMIT_LIFETIME_MS } from '../../../shared/limits.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Base } from '../base.js';
import type { Pacing } from '../blocks/pacing.js';
import type { TurnRecord } from '../journal/records.js';
import { attemptIdOf } from '../journal/records.js';
import type { Accounts } from '../providers/accounts.js';
import { TOPICS } from '../signals.js';
import { type SleepWatch, watchForSleep } from '../sleep-watch.js';
import { targetsWithFilesOwed } from '../turns/chores.js';
import { targetIdsOfTurn } from '../turns/destination.js';
import { isIn, isLive } from '../turns/phases.js';
import type { Wait } from '../turns/wait.js';
import type { ProgressStore } from './progress.js';

/** Which conversations and generating slots are taken. */
export class Slots {
  /** Queued turns whose tab is being opened or filled, with their account and target. */
  private readonly admitted = new Map<string, { account: string; targetId: string; sleep: SleepWatch }>();
  private readonly lastAdmittedAt = new Map<string, number>();
  private readonly started = new Map<string, TurnRecord>();

  constructor(
    private readonly base: Base,
    private readonly accounts: Accounts,
    private readonly pacing: Pacing,
    private readonly progressStore: ProgressStore,
  ) {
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
    const admitted = [...this.admitted.values()].map(({ targetId }) => targetId);
    const started = [...this.started.values()].flatMap(targetIdsOfTurn);
    return new Set([...admitted, ...started, ...targetsWithFilesOwed(this.base.journal)]);
  }

  /** A turn that waits long for ChatGPT or a person lends its tab. A temporary chat cannot: it lives only there. */
  neededTargets(): Set<string> {
    const isNeeded = ({ key, request }: TurnRecord): boolean =>
      request.temporary || (this.started.has(key) && !this.progressStore.find(key)?.isParked);
    const admitted = [...this.admitted.values()].map(({ targetId }) => targetId);
    return new Set([...admitted, ...this.base.journal.turns.unsettled().filter(isNeeded).flatMap(targetIdsOfTurn)]);
  }

  /** The started turn that has this target. */
  keyAt(targetId: string): string | undefined {
    return [...this.started.values()].find((turn) => targetIdsOfTurn(turn).includes(targetId))?.key;
  }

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

  /** A prompt sent now could pass one that is still on its way to the server, and fork the conversation. */
  isTaken(targetId: string): boolean {
    const mayYetArrive = (turn: TurnRecord): boolean => {
      const { binding, seen } = this.progressStore.find(turn.key) ?? {};
      const isPresserIdle =
        binding?.tab && binding.documentId === turn.permit?.documentId && seen?.status !== 'pending';
      return turn.confirmedAt === undefined && !isPresserIdle && targetIdsOfTurn(turn).includes(targetId);
    };
    const isAdmitted = [...this.admitted.values()].some((turn) => turn.targetId === targetId);
    return isAdmitted || this.isPageInUse(targetId) || [...this.started.values()].some(mayYetArrive);
  }

  /** The search for an `unknown` prompt ends its page, but a request that had left that page can still land. */
  waitForLatePrompt(identity: Identity): Wait | undefined {
    if (identity.namespace !== 'chatgpt.conversation') return undefined;
    const { state, endedAt = 0 } = this.base.journal.turns.sentIn(identity.conversationId, 'last') ?? {};
    const { confirmMs } = this.base.settings.config.timing;
    const isRecent = state === 'unknown' && Math.abs(Date.now() - endedAt) < confirmMs;
    return isRecent ? { waitingFor: 'conversation', retryAt: endedAt + confirmMs } : undefined;
  }

  /** Everything that holds back a new press in this account. */
  waitIn(account: string, model: string | undefined): Wait | undefined {
    const paced = this.pacing.waitIn(account, model);
    if (paced) return paced;
    const { minGapMs, maxGenerating } = this.base.settings.config.pacing;
    const takers = new Set([...this.admitted].flatMap(([key, turn]) => (turn.account === account ? key : [])));
    // One that is on its way to a press has its gap too, or two would be typed and one of them refused.
    const retryAt = Math.min(this.lastAdmittedAt.get(account) ?? 0, Date.now()) + minGapMs;
    if (takers.size > 0 && retryAt > Date.now()) return { waitingFor: 'pacing', retryAt };
    let isOneOnItsWay = takers.size > 0;
    for (const { key, state, owner } of this.started.values()) {
      const takesSlot = state !== 'unknown' && !this.progressStore.find(key)?.isQuiet;
      if (!takesSlot || this.accounts.nameOf(owner) !== account) continue;
      takers.add(key);
      isOneOnItsWay ||= state === 'sending';
    }
    if (isOneOnItsWay && this.pacing.isUnproven(account, model)) return { waitingFor: 'pacing' };
    return takers.size >= maxGenerating ? { waitingFor: 'pacing' } : undefined;
  }
}
