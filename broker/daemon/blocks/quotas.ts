import { describeError } from '../../../shared/errors.js';
import { isOfModel, levelOf, versionOf } from '../../../shared/model-names.js';
import type { Quota } from '../../../shared/wire/quota.js';
import type { Usage } from '../../../shared/wire/usage.js';
import type { Base } from '../base.js';
import type { QuotaRecord } from '../journal/records.js';
import type { Registry } from '../providers/registry.js';
import { TOPICS } from '../signals.js';
import type { Wait } from '../turns/wait.js';
import type { Wanted } from './block.js';

/** The news comes with every answer, and its writing must not hold up the next turn. */
const SAVE_AFTER_MS = 1000;
const FEATURE_OF_TOOL: Record<string, string | undefined> = { research: 'deep_research', image: 'image_gen' };

/** ChatGPT's name for whatever a turn needs and is used up, with the time at which it is back. */
function lacking({ features, usedUpModels, usualModel }: Quota, wanted: Wanted): { name: string; resetsAt?: string }[] {
  const level = levelOf(wanted);
  const needed = [FEATURE_OF_TOOL[wanted.tool ?? ''], level === 'thinking' && 'reason'];
  const isUsedUp = ({ name }: { name: string }): boolean => {
    if (!Number.isNaN(versionOf(wanted.model ?? ''))) return isOfModel(name, wanted);
    // With no version named, the turn gets the usual one, which is the newest.
    const isOlder = versionOf(name) < Math.floor(versionOf(usualModel ?? ''));
    return level !== undefined && levelOf({ model: name }) === level && !isOlder && !/mini|nano/.test(name);
  };
  return [
    ...features.filter(({ name, remaining }) => remaining <= 0 && needed.includes(name)),
    ...usedUpModels.filter(isUsedUp),
  ];
}

/** What ChatGPT last said is left in each account. A turn that needs something used up would get a lesser model. */
export class Quotas {
  private readonly byAccount: Map<string, QuotaRecord>;
  private isSaveDue = false;

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
  ) {
    this.byAccount = new Map(base.journal.quotas.entries());
    base.signals.on(TOPICS.providers, () => this.readPages());
  }

  waitIn(account: string, wanted: Wanted): Wait | undefined {
    const known = this.byAccount.get(account);
    if (!known || known.isLifted) return undefined;
    const { rateLimitMs } = this.base.settings.config.timing;
    for (const { name, resetsAt } of lacking(known, wanted)) {
      const retryAt = Date.parse(resetsAt ?? '') || known.at + rateLimitMs;
      const error = describeError('usage_cap', `ChatGPT says that ${name} is used up.`);
      if (retryAt > Date.now()) return { waitingFor: 'limit', retryAt, error };
    }
    return undefined;
  }

  /** A person says that it no longer holds. The next news counts again. */
  liftAll(): void {
    for (const [account, known] of this.byAccount) this.set(account, { ...known, isLifted: true });
  }

  describe(): Usage['left'] {
    const isAhead = ({ resetsAt }: { resetsAt?: string }): boolean => !(Date.parse(resetsAt ?? '') <= Date.now());
    return [...this.byAccount].map(([account, { at, features, usedUpModels, usualModel }]) => ({
      account,
      heardAt: new Date(at).toISOString(),
      features,
      usedUpModels: usedUpModels.filter(isAhead),
      usualModel,
    }));
  }

  /** Takes a page's word, if that is the newest, and is about the account that its browser is signed in to. */
  note(providerId: string, quota: Quota, fingerprint: string | undefined): void {
    const account = this.registry.accountOfProvider(providerId);
    const knownAt = this.byAccount.get(account)?.at ?? 0;
    // A time in the future is from before the clock was set back.
    const latest = Date.now() + 1000;
    const isNews = quota.at <= latest && (quota.at > knownAt || knownAt > latest);
    if (isNews && !this.registry.contradicts(providerId, fingerprint)) this.set(account, { ...quota, fingerprint });
  }

  private readPages(): void {
    for (const { id, tabs } of this.registry.connected()) {
      const account = this.registry.accountOfProvider(id);
      // The browser is signed in to someone else now.
      if (this.registry.contradicts(id, this.byAccount.get(account)?.fingerprint)) this.byAccount.delete(account);
      for (const { document } of tabs) if (document?.quota) this.note(id, document.quota, document.fingerprint);
    }
  }

  private set(account: string, record: QuotaRecord): void {
    const { signals, journal, log } = this.base;
    const isEmpty = (one?: Quota): boolean => !one?.features.length && !one?.usedUpModels.length;
    const before = this.byAccount.get(account);
    this.byAccount.set(account, record);
    if (isEmpty(before) && isEmpty(record)) return;
    signals.fire(TOPICS.queue);
    if (this.isSaveDue) return;
    this.isSaveDue = true;
    signals.after(SAVE_AFTER_MS, () => {
      this.isSaveDue = false;
      try {
        for (const [name, known] of this.byAccount) journal.quotas.set(name, known);
      } catch (error) {
        log.fault('noting what is left', error);
      }
    });
  }
}
