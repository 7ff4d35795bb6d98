import { describeError, type ErrorInfo, TabtetherError } from '../../../shared/errors.js';
import { BUILD } from '../../../shared/version.js';
import type { Introduction } from '../../../shared/wire/provider/provider.js';
import type { Attention } from '../../../shared/wire/status.js';
import type { Base } from '../base.js';
import { TOPICS } from '../signals.js';

/** A refused extension tries again at least every 30 s, so one that is silent for this long has been closed. */
const REMEMBER_MS = 75_000;
const FIX = "Run `tabtether setup`. If you have done so, reload tabtether on the browser's extensions page.";

interface Refusal {
  providerId: string;
  error: ErrorInfo;
  cancelExpiry(): void;
}

/** Keeps out extensions of another build, which could drop a check that they do not know, and lists them. */
export class OtherBuilds {
  private readonly refused = new Map<string, Refusal>();

  constructor(private readonly base: Pick<Base, 'signals' | 'log'>) {}

  /** Throws `version_mismatch` unless the extension is of the broker's build. */
  check({ providerId, build, browserProduct }: Introduction): void {
    const { signals, log } = this.base;
    const earlier = this.refused.get(providerId);
    earlier?.cancelExpiry();
    this.refused.delete(providerId);
    if (build === BUILD) return;

    const message = `The extension in ${browserProduct} is build ${build}, and the broker is ${BUILD}.`;
    const error = { ...describeError('version_mismatch', message), fix: FIX };
    const cancelExpiry = signals.after(REMEMBER_MS, () => {
      this.refused.delete(providerId);
      signals.fire(TOPICS.providers);
    });
    this.refused.set(providerId, { providerId, error, cancelExpiry });
    if (earlier?.error.message !== message) {
      log.note('provider refused', { id: providerId, build, browserProduct });
      signals.fire(TOPICS.providers);
    }
    throw TabtetherError.from(error);
  }

  refusals(): Pick<Refusal, 'providerId' | 'error'>[] {
    return [...this.refused.values()];
  }

  attention(): Attention[] {
    return this.refusals().map(({ providerId, error: { code, message, fix } }) => ({ code, message, fix, providerId }));
  }
}
