import { describeError, hasCode, ruleOf, toErrorInfo } from '../../../shared/errors.js';
import type { Base } from '../base.js';
import type { TurnRecord } from '../journal/records.js';
import type { Progress, ProgressStore } from '../live/progress.js';
import { type Accounts, RETURN_GRACE_MS } from '../providers/accounts.js';
import { Binding, hasPageGone } from '../providers/binding.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { watchOf } from '../sends/message.js';
import { TOPICS, topicsOf } from '../signals.js';
import { addChoresOf } from '../turns/chores.js';
import { isIn, isStopAsked, MAX_SEARCHES } from '../turns/phases.js';
import { breakOff, declareUnknown } from '../turns/transitions.js';
import { failureOf } from './evidence.js';
import { patienceMs, stallLimitMs } from './patience.js';
import type { Readers } from './readers.js';
import type { Search } from './search.js';

/**
 * Rereads that bring nothing new before a turn has failed. A page that merely shows no sign gets twice as many,
 * and a turn that ChatGPT itself called failed gets half.
 */
const MAX_FRUITLESS_REREADS = 4;
const REREADS_BEFORE_TRUSTING_PAGE = 2;
const MAX_FAILED_LOADS = 9;

export function isToBeFollowed(turn: TurnRecord): boolean {
  return isIn(turn, 'permitted', 'generating', 'unsearched', 'searching');
}

/** Sees one pressed turn to its end, through any loss of tab, worker or browser. It only ever reads. */
export class Follower {
  private readonly topics: string[];
  private readonly progress: Progress;
  private readonly startedAt = performance.now();
  private isOverdue = false;
  private isInTouch = false;
  private rereads = 0;
  private fruitless = 0;
  private knownLength = 0;
  private readAt = performance.now();
  private growth = { mark: '', at: performance.now() };
  private toldNeed?: string;

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly accounts: Accounts,
    private readonly search: Search,
    private readonly readers: Readers,
    private readonly progressStore: ProgressStore,
    private readonly first: TurnRecord,
  ) {
    this.progress = progressStore.of(first.key);
    this.topics = [...topicsOf(first.key), TOPICS.providers];
    const presser = first.permit && registry.connection(first.permit.providerId);
    if (presser && first.permit) this.progress.binding = new Binding(presser, first.permit.documentId);
    this.isInTouch = this.progress.binding !== undefined || !first.permit;
    this.progress.setWait(undefined);
  }

  async run(): Promise<void> {
    const { signals, settings, log } = this.base;
    const cancel = signals.deadline(settings.config.timing.confirmMs, () => {
      this.isOverdue = true;
      signals.fire(TOPICS.news(this.first.key));
    });
    while (this.turn) {
      try {
        const reason = await this.awaitDoubt();
        if (this.turn) await this.reread(reason === 'doubt');
      } catch (error) {
        log.fault('following a turn', error);
        await signals.pause(settings.config.timing.retryMs);
      }
    }
    cancel();
  }

  /** Absent once there is nothing more to follow for this permit. */
  private get turn(): TurnRecord | undefined {
    const turn = this.base.journal.turns.findUnsettled(this.first.key);
    return turn && isToBeFollowed(turn) && turn.permit?.nonce === this.first.permit?.nonce ? turn : undefined;
  }

  private async awaitDoubt(): Promise<'doubt' | 'lost' | undefined> {
    const { progress } = this;
    for (let turn = this.turn; turn; turn = this.turn) {
      const { state } = turn;
      const wasStopAsked = isStopAsked(turn);
      if (wasStopAsked && progress.pendingWork === 'approval') return this.leaveRequest(turn);
      const isLost = (): boolean => !this.isInTouch || (progress.binding !== undefined && !progress.binding.tab);
      this.noteStanding(turn);
      // A parked turn that has lent its tab gets one back at its next reread, or when it is to be stopped.
      const isLeftAlone = isIn(turn, 'searching') || (progress.isParked && (!wasStopAsked || progress.isStalled));
      if (isLost() && !isLeftAlone) return 'lost';
      if (wasStopAsked) await this.pressStop(turn);
      const { seen } = progress;
      const isRunning = seen?.status === 'generating' || seen?.status === 'pending';
      // A running turn's every sign of life starts the wait anew. A stalled one's polling does not.
      const hasNews = (): boolean => (isRunning ? progress.seen !== seen : progress.seen?.status !== seen?.status);
      const hasChanged = (): boolean =>
        this.turn?.state !== state ||
        isStopAsked(this.turn) !== wasStopAsked ||
        (!isLeftAlone && isLost()) ||
        (!isIn(this.turn, 'searching') && hasNews());
      if (!(await this.base.signals.until(this.topics, hasChanged, { deadlineMs: this.patience(turn) })))
        return 'doubt';
    }
    return undefined;
  }

  /** Notes whether the turn has stalled or needs a person, and journals each such change once. */
  private noteStanding(turn: TurnRecord): void {
    const { progress } = this;
    if (progress.growth !== this.growth.mark) this.growth = { mark: progress.growth, at: performance.now() };
    const limitMs = stallLimitMs(progress, this.base.settings.config.timing);
    const isStalled = turn.state === 'generating' && performance.now() - this.growth.at >= limitMs - 1;
    if (isStalled !== progress.isStalled) progress.setStalled(isStalled);
    const { pendingWork, shownWait, wait } = progress;
    const isLongWait = pendingWork === 'research' || (shownWait?.waitingFor === 'approval' && this.rereads > 0);
    progress.isParked = isStalled || isLongWait;
    const need = (wait ? undefined : shownWait?.error?.code) ?? pendingWork;
    if (need !== this.toldNeed)
      this.base.journal.events.append(
        { type: need ? 'waiting' : 'going_on', detail: { waitingFor: shownWait?.waitingFor, code: need } },
        turn,
      );
    this.toldNeed = need;
  }

  private patience(turn: TurnRecord): number {
    const now = performance.now();
    const times = {
      followedMs: now - this.startedAt,
      sinceReadMs: now - this.readAt,
      sinceGrowthMs: now - this.growth.at,
    };
    return patienceMs(
      { turn, progress: this.progress, rereads: this.rereads, ...times },
      this.base.settings.config.timing,
    );
  }

  private timeToConfirm(): number {
    return this.base.settings.config.timing.confirmMs - (performance.now() - this.startedAt);
  }

  /** Nothing runs while ChatGPT waits for an approval, and the page has no Stop. The request is left unanswered. */
  private leaveRequest(turn: TurnRecord): undefined {
    const { journal } = this.base;
    journal.db.transaction(() => {
      const error = describeError('stopped', 'The turn was stopped while ChatGPT waited for an approval.');
      addChoresOf(journal, breakOff(journal, turn, error, this.progress));
      if (turn.userMessageId) journal.leftRequests.set(turn.userMessageId, Date.now());
    });
    this.registry.configurePages();
  }

  private async pressStop(turn: TurnRecord): Promise<void> {
    const { binding, seen } = this.progress;
    if (!binding?.tab || !seen?.isLive || this.progress.stopPressedIn === binding.documentId) return;
    // The page's report of the stop can come before its reply to the command.
    const before = this.progress.stopPressedIn;
    this.progress.stopPressedIn = binding.documentId;
    let pressed = false;
    try {
      ({ pressed } = await binding.run({ kind: 'stop', watch: watchOf(this.base.journal, turn) }));
    } finally {
      if (!pressed) this.progress.stopPressedIn = before;
    }
    if (!pressed) return;
    if (this.turn) this.base.journal.events.append({ type: 'stop_pressed' }, this.turn);
  }

  private async reread(fresh: boolean): Promise<void> {
    const { progress } = this;
    if (fresh && this.hasGivenUp()) return;
    if (fresh) progress.setQuiet(true);
    for (let turn = this.turn; turn; turn = this.turn) {
      const provider = await this.awaitProvider(turn, fresh);
      if (!provider) continue;
      const wasOverdue = this.isOverdue || this.timeToConfirm() <= 1;
      const trustPage = this.rereads + 1 >= REREADS_BEFORE_TRUSTING_PAGE;
      const finding = await this.search
        .look(turn.key, provider, { fresh, trustPage })
        .catch((error: unknown) => this.noteFailedRead(provider, error));
      if (!finding) continue;
      this.readers.noteRead(turn, provider.id);
      progress.binding = finding.binding;
      this.isInTouch = true;
      this.readAt = performance.now();
      if (fresh) this.rereads++;
      const isAtWork = progress.seen?.isLive && this.rereads <= MAX_FRUITLESS_REREADS;
      return this.conclude(finding.isFresh === true && wasOverdue && !isAtWork, fresh);
    }
  }

  /** Journals the look and, if that has been the last hope of a press with no trace, the verdict. */
  private conclude(isDecisive: boolean, fresh: boolean): void {
    const { turn, progress } = this;
    const { events, turns } = this.base.journal;
    progress.setWait(undefined);
    if (!turn) return;
    const presser = turn.permit && this.registry.connection(turn.permit.providerId);
    if (presser && turn.permit && hasPageGone(presser, turn.permit)) this.progressStore.notePageGone(turn.permit);
    if (turn.confirmedAt === undefined && isDecisive) declareUnknown(this.base.journal, turn, (turn.searches ?? 0) + 1);
    else if (turn.state === 'unknown' && turn.searches) turns.change(turn, { searches: turn.searches + 1 });
    else events.append({ type: 'reread', detail: { fresh, found: progress.seen?.status ?? 'unseen' } }, turn);
  }

  private hasGivenUp(): boolean {
    const { turn, progress } = this;
    if (turn?.state !== 'generating') return false;
    const { isLive, source, trouble = progress.notice } = progress.seen ?? {};
    const hasGrown = progress.partial.length > this.knownLength;
    this.knownLength = progress.partial.length;
    this.fruitless = hasGrown || isLive || progress.pendingWork ? 0 : this.fruitless + 1;
    const share = trouble?.code === 'turn_failed' ? 0.5 : source === 'page' && !trouble ? 2 : 1;
    if (this.fruitless <= MAX_FRUITLESS_REREADS * share) return false;
    const { code = 'interrupted', message = 'The answer broke off, and rereading did not bring its end.' } =
      trouble ?? {};
    breakOff(this.base.journal, turn, failureOf(code, message), progress);
    return true;
  }

  /** Gives a provider that may load pages now, or else waits for a change and gives none. */
  private async awaitProvider(turn: TurnRecord, fresh: boolean): Promise<Provider | undefined> {
    const { registry, accounts, readers } = this;
    const { signals, settings } = this.base;
    if (!(turn.permit && registry.connection(turn.permit.providerId))) {
      await registry.awaitReturns(RETURN_GRACE_MS, accounts.nameOf(turn.owner));
    }
    const { provider, wait } = readers.readerFor(turn, fresh);
    if (!wait) {
      if (this.progress.wait?.waitingFor === 'browser') this.progress.setWait(undefined);
      readers.noteReadStart(provider.id);
      return provider;
    }
    const isNewCause = this.progress.wait?.error?.code !== wait.error?.code;
    this.progress.setWait(wait);
    // The lookout loads pages for a turn that waits, and nothing else may happen to tell it of this one.
    if (isNewCause) signals.fire(TOPICS.queue);
    const isDue = (): boolean => this.isOverdue && this.turn?.state === 'sending';
    if (isDue() && this.turn) declareUnknown(this.base.journal, this.turn);
    const { waitingFor, retryAt } = wait;
    const pauseMs = waitingFor === 'browser' ? undefined : settings.config.timing.retryMs;
    const hasChanged = (): boolean =>
      !this.turn || isDue() || readers.readerFor(turn, fresh).wait?.waitingFor !== waitingFor;
    const timeoutMs = retryAt === undefined ? pauseMs : Math.max(retryAt - Date.now(), 1);
    await signals.until([...this.topics, TOPICS.queue], hasChanged, { timeoutMs });
    return undefined;
  }

  private noteFailedRead(provider: Provider, cause: unknown): undefined {
    const { turn } = this;
    if (!turn || (provider.isGone && hasCode(cause, 'provider_disconnected'))) return;
    const error = toErrorInfo(cause);
    if (error.code === 'internal_error') this.base.log.fault('rereading', cause);
    const repeats = this.readers.noteFailedRead(turn, provider.id, cause);
    const isLost = hasCode(cause, 'temporary_chat_lost');
    if (!isLost && (repeats < MAX_FAILED_LOADS || !ruleOf(cause).isUnopened)) return;
    if (turn.confirmedAt === undefined) declareUnknown(this.base.journal, turn, MAX_SEARCHES);
    else breakOff(this.base.journal, turn, failureOf(error.code, error.message), this.progress);
  }
}
