import type { Trouble } from '../../../shared/wire/answer.js';
import type { DocumentState } from '../../../shared/wire/page-reports.js';
import type { Base } from '../base.js';
import type { Step } from '../journal/event-store.js';
import type { PaceRecord, Rest, TurnRecord } from '../journal/records.js';
import { TabTrouble } from '../providers/tab-trouble.js';
import { isClear } from '../providers/tabs.js';
import { TOPICS } from '../signals.js';
import type { Wait } from '../turns/wait.js';
import {
  CLOCK_SLACK_MS,
  capOn,
  isResting,
  moveBack,
  restAfter,
  restFor,
  restsIn,
  waitForRest,
  withEachRest,
  withRest,
} from './rests.js';

/** When an account may next press Send: the pause switch, the gap between presses, and ChatGPT's own limits. */
export class Pacing {
  isPaused: boolean;
  private clockOffset = Date.now() - performance.now();
  private readonly paces: Map<string, PaceRecord>;

  constructor(private readonly base: Base) {
    this.isPaused = base.journal.switches.get('paused') ?? false;
    this.paces = new Map(base.journal.paces.entries());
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

  waitIn(account: string, model: string | undefined): Wait | undefined {
    if (this.isPaused) return { waitingFor: 'resume' };
    const error = this.base.journal.custody.fault();
    if (error) return { waitingFor: 'resume', error };
    const pace = this.paceOf(account);
    const rest = [pace.rateLimit, pace.signIn, capOn(pace, model)].find(isResting);
    if (rest || pace.lastPressAt === undefined) return waitForRest(rest);
    const retryAt = pace.lastPressAt + this.base.settings.config.pacing.minGapMs;
    return retryAt > Date.now() ? { waitingFor: 'pacing', retryAt } : undefined;
  }

  /** It holds back page loads too. */
  rateLimit(account: string): Wait | undefined {
    return waitForRest(this.paceOf(account).rateLimit);
  }

  /** Those in force, of one account or of all. */
  rests(account?: string): Rest[] {
    const accounts = account === undefined ? [...this.paces.keys()] : [account];
    return accounts.flatMap((name) => restsIn(this.paceOf(name))).filter(isResting);
  }

  /** No prompt has got through since the last refusal or limit, so one turn goes first, alone. */
  isUnproven(account: string, model: string | undefined): boolean {
    const pace = this.paceOf(account);
    return Boolean(pace.rateLimit ?? pace.signIn ?? capOn(pace, model));
  }

  refusedAt(account: string): number {
    return Math.max(0, ...restsIn(this.paceOf(account)).map(({ since = 0, count }) => (count ? since : 0)));
  }

  notePress(account: string): void {
    this.save(account, { ...this.paceOf(account), lastPressAt: Date.now() });
  }

  /** A limit that a page shows: a rate limit rests the account, and a cap that model. */
  noteLimit(trouble: Trouble, account: string, model: string | undefined, since = Date.now()): void {
    const { code } = trouble;
    const pace = this.paceOf(account);
    const before = restFor(pace, code, model);
    const isNews =
      code === 'usage_cap' || (code === 'rate_limit' && !isResting(before) && since >= (pace.liftedAt ?? 0));
    const rest = restAfter(trouble, since, 1, this.base.settings.config.timing.rateLimitMs);
    const where = trouble instanceof TabTrouble && { providerId: trouble.providerId, tabId: trouble.tabId };
    const shownAt = code === 'usage_cap' ? since : undefined;
    if (isNews && isResting(rest)) this.begin(account, model, { ...rest, ...where, shownAt, count: before?.count });
  }

  /** The server refused a send for a cause that every later one would meet too. */
  noteRefusal(trouble: Trouble, account: string, turn: TurnRecord, where: Pick<Rest, 'providerId' | 'tabId'>): void {
    const { model } = turn.request;
    const before = restFor(this.paceOf(account), trouble.code, model);
    // A press that was made before the last refusal was known says nothing new.
    const count = (before?.count ?? 0) + Number(!before?.count || (turn.sentAt ?? 0) >= (before.since ?? 0));
    const rest = restAfter(trouble, Date.now(), count, this.base.settings.config.timing.rateLimitMs);
    this.begin(account, model, { ...rest, ...where });
  }

  /** A prompt has got through, which disproves the rests that had ended before its press. */
  noteDelivery(account: string, { request: { model }, sentAt = 0 }: TurnRecord): void {
    const before = this.paceOf(account);
    let pace = before;
    for (const code of ['rate_limit', 'signed_out', 'usage_cap']) {
      if ((restFor(pace, code, model)?.until ?? Infinity) <= sentAt) pace = withRest(pace, code, model, undefined);
    }
    if (pace !== before) this.save(account, pace);
  }

  /** Where a load has shown the cause of a rest, a later one that is clear shows that it has gone. */
  notePage(account: string, document: DocumentState): void {
    for (const rest of this.rests(account)) {
      const { since = 0, shownAt, error } = rest;
      if (error.code === 'rate_limit' || document.loadedAt <= (shownAt ?? since)) continue;
      if (document.blocker?.code === error.code) this.change(account, rest, { shownAt: document.loadedAt });
      else if (shownAt !== undefined && isClear(document)) this.change(account, rest, { until: Date.now() });
    }
  }

  /** A person says that the causes have gone. */
  endRests(): void {
    for (const account of this.paces.keys())
      for (const rest of this.rests(account)) this.change(account, rest, { until: Date.now() });
  }

  private begin(account: string, model: string | undefined, rest: Rest): void {
    const { code } = rest.error;
    const detail = { account, code, model, until: new Date(rest.until).toISOString() };
    this.save(account, withRest(this.paceOf(account), code, model, rest), { type: 'limited', detail });
  }

  private change(account: string, rest: Rest, changes: Partial<Rest>): void {
    const pace = withEachRest(this.paceOf(account), (one) => (one === rest ? { ...one, ...changes } : one));
    const step = changes.until ? { type: 'limit_lifted', detail: { account, code: rest.error.code } } : undefined;
    this.save(account, { ...pace, liftedAt: changes.until ?? pace.liftedAt }, step);
  }

  /** A clock that was set back must not lengthen a gap or a rest. */
  private paceOf(account: string): PaceRecord {
    const now = Date.now();
    const setBackMs = this.clockOffset - (now - performance.now());
    this.clockOffset -= setBackMs;
    if (setBackMs > CLOCK_SLACK_MS)
      for (const rest of [...this.paces.values()].flatMap(restsIn)) moveBack(rest, Math.round(setBackMs));
    const pace = this.paces.get(account) ?? {};
    // It may also have been set back while no broker ran.
    for (const rest of restsIn(pace)) moveBack(rest, Math.max((rest.since ?? 0) - now, 0));
    if (pace.lastPressAt !== undefined) pace.lastPressAt = Math.min(pace.lastPressAt, now);
    return pace;
  }

  private save(account: string, pace: PaceRecord, step?: Step): void {
    const { db, paces, events } = this.base.journal;
    db.transaction(() => {
      paces.set(account, pace);
      db.afterCommit(() => {
        this.paces.set(account, pace);
        this.base.signals.fire(TOPICS.queue);
      });
      if (step) events.append(step);
    });
  }
}
