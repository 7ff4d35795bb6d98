import { describeError } from '../../../shared/errors.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import type { Base } from '../base.js';
import type { PaceRecord, Rest } from '../journal/records.js';
import { TOPICS } from '../signals.js';
import type { Wait } from '../turns/wait.js';

/** When an account may next press Send: the pause switch, the gap between presses, and ChatGPT's own limits. */
export class Pacing {
  isPaused: boolean;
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
    const pace = this.paces.get(account) ?? {};
    const cap = pace.caps?.find(([name]) => name === capName(model))?.[1];
    const limit = this.rateLimit(account) ?? waitForRest(cap);
    if (limit || pace.lastPressAt === undefined) return limit;
    // A clock that was set back must not lengthen the gap.
    pace.lastPressAt = Math.min(pace.lastPressAt, Date.now());
    const retryAt = pace.lastPressAt + this.base.settings.config.pacing.minGapMs;
    return retryAt > Date.now() ? { waitingFor: 'pacing', retryAt } : undefined;
  }

  /** It holds back page loads too. */
  rateLimit(account: string): Wait | undefined {
    return waitForRest(this.paces.get(account)?.rateLimit);
  }

  limits(): Rest[] {
    return [...this.paces.values()]
      .flatMap(({ rateLimit, caps = [] }) => [rateLimit, ...caps.map(([, rest]) => rest)])
      .filter((rest): rest is Rest => waitForRest(rest) !== undefined);
  }

  notePress(account: string): void {
    this.save(account, { lastPressAt: Date.now() });
  }

  /** A rate limit rests the account, and a cap that model. Any other trouble is none of pacing's business. */
  noteLimit(trouble: Trouble, account: string, model: string | undefined, since = Date.now()): void {
    const { code, message, retryAfterMs = this.base.settings.config.timing.rateLimitMs } = trouble;
    const rest = { until: since + retryAfterMs, error: describeError(code, message) };
    if (!waitForRest(rest) || !(code === 'usage_cap' || (code === 'rate_limit' && !this.rateLimit(account)))) return;
    const otherCaps = this.paces.get(account)?.caps?.filter(([name]) => name !== capName(model)) ?? [];
    this.base.journal.db.transaction(() => {
      this.save(
        account,
        code === 'rate_limit' ? { rateLimit: rest } : { caps: [...otherCaps, [capName(model), rest]] },
      );
      const until = new Date(rest.until).toISOString();
      this.base.journal.events.append({ type: 'limited', detail: { account, code, model, until } });
    });
    this.base.signals.fire(TOPICS.queue);
  }

  private save(account: string, changes: PaceRecord): void {
    const pace = { ...this.paces.get(account), ...changes };
    this.base.journal.paces.set(account, pace);
    this.base.journal.db.afterCommit(() => this.paces.set(account, pace));
  }
}

const capName = (model = ''): string => model.toLowerCase();

function waitForRest(rest: Rest | undefined): Wait | undefined {
  return rest && rest.until > Date.now() ? { waitingFor: 'limit', retryAt: rest.until, error: rest.error } : undefined;
}
