import { targetIdOf } from '../../../shared/identity.js';
import { ruleFor } from '../../../shared/troubles.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { DocumentState } from '../../../shared/wire/page-reports.js';
import { backoff } from '../backoff.js';
import type { Settings } from '../base.js';
import type { Provider } from '../providers/provider.js';
import { isClear } from '../providers/tabs.js';
import type { NotReady } from './readiness.js';

/** In units of `retryMs`. */
const LONGEST_PAUSE = 60;
const MAX_REMEMBERED = 200;

/**
 * A page goes on showing a trouble after its cause has gone, so in time it is worth loading again. But loads earn rate
 * limits, so each one in vain doubles the pause, for every tab with that trouble and however often callers ask.
 */
export class Reloads {
  private readonly inVain = new Map<string, { count: number; at: number }>();

  constructor(private readonly settings: Settings) {}

  isDue(provider: Provider, identity: Identity, document: DocumentState, trouble: NotReady): boolean {
    const { loadMs, retryMs, rateLimitMs } = this.settings.config.timing;
    const { scope, reloadAfter } = ruleFor(trouble.code);
    if (reloadAfter === 0) return true;
    const shownMs = Math.abs(Date.now() - ((trouble.isFinal && document.blockedAt) || document.loadedAt));
    if (scope === 'account') return shownMs >= (trouble.retryAfterMs ?? rateLimitMs);
    const leastMs = trouble.isFinal ? retryMs * reloadAfter : loadMs + retryMs;
    if (shownMs < leastMs && !trouble.isElsewhere) return false;
    const last = this.inVain.get(nameOf(provider, identity, trouble));
    if (!last) return true;
    const hasCleared = ({ document: other }: Provider['tabs'][number]): boolean =>
      !isTargetsOwn(trouble) && other !== undefined && isClear(other) && other.loadedAt > last.at;
    const pauseMs = retryMs * backoff(2, last.count, LONGEST_PAUSE);
    return Math.abs(Date.now() - last.at) >= pauseMs || provider.tabs.some(hasCleared);
  }

  note(provider: Provider, identity: Identity, trouble: NotReady): void {
    const name = nameOf(provider, identity, trouble);
    const last = this.inVain.get(name);
    const isSameSpell = last && Date.now() - last.at < 2 * LONGEST_PAUSE * this.settings.config.timing.retryMs;
    this.inVain.delete(name);
    this.inVain.set(name, { count: isSameSpell ? last.count + 1 : 1, at: Date.now() });
    if (this.inVain.size > MAX_REMEMBERED) this.inVain.delete(this.inVain.keys().next().value as string);
  }

  /** The reload worked, so the next trouble starts with a short pause again. */
  forget(provider: Provider, identity: Identity, trouble: NotReady): void {
    this.inVain.delete(nameOf(provider, identity, trouble));
  }
}

function isTargetsOwn({ code }: NotReady): boolean {
  return ruleFor(code).scope === 'target';
}

function nameOf(provider: Provider, identity: Identity, trouble: NotReady): string {
  return [provider.id, trouble.code, isTargetsOwn(trouble) && targetIdOf(identity)].join(' ');
}
