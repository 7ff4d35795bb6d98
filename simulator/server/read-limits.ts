import type { Settings } from '../settings.js';

/** The site's limit on reading history, which is one for all of an account's tabs. */
export class ReadLimits {
  /** When each lock-out began. */
  readonly lockouts: { account: string; at: number }[] = [];
  /** By account and kind: when its bucket is full again. */
  readonly #fullAt = new Map<string, number>();

  /** Counts one read, and gives whether it is served. */
  allow({ readLimits }: Settings, account: string, kind: 'chats' | 'lists'): boolean {
    if (!readLimits) return true;
    const now = performance.now();
    if (this.lockouts.some((one) => one.account === account && now < one.at + readLimits.lockMs)) return false;
    const { burst, refillMs } = readLimits[kind];
    const fullAt = Math.max(this.#fullAt.get(`${account} ${kind}`) ?? 0, now) + refillMs;
    const isAllowed = fullAt - now <= burst * refillMs;
    if (isAllowed) this.#fullAt.set(`${account} ${kind}`, fullAt);
    else this.lockouts.push({ account, at: now });
    return isAllowed;
  }

  reset(): void {
    this.lockouts.length = 0;
    this.#fullAt.clear();
  }
}
