import { describeError, type ErrorInfo, toErrorInfo } from '../../../shared/errors.js';
import { needsSignIn, ruleFor } from '../../../shared/troubles.js';
import type { DocumentState } from '../../../shared/wire/page-reports.js';
import type { TabReport } from '../../../shared/wire/provider/provider.js';
import { isSettled } from '../../../shared/wire/turn.js';
import type { Base } from '../base.js';
import type { Registry } from '../providers/registry.js';
import { TabTrouble } from '../providers/tab-trouble.js';
import { isClear } from '../providers/tabs.js';
import { TOPICS } from '../signals.js';
import type { Wait } from '../turns/wait.js';
import type { Pacing } from './pacing.js';
import { CLOCK_SLACK_MS } from './rests.js';

export interface Hold extends Wait {
  retryAt: number;
  /** The same moment on the clock that nobody can set back. */
  dueAt: number;
  placedAt: number;
  error: ErrorInfo;
  /** How often in a row this code has come. */
  repeats: number;
  /** Mishaps of the browser in a row, whatever their codes; for any other trouble, its repeats. */
  streak: number;
  isProviderWide: boolean;
  providerId: string;
  tabId?: number;
  documentId?: string;
  /** Documents that looked fine even then. Any other that does is a sign that the cause has gone. */
  clearBefore: Set<string>;
}

/** Shorter than a turn's own, so that two turns with trouble of their own cannot take every try. */
const LONGEST_PROVIDER_PAUSE = 12;

/** Turns and providers that met trouble: each is tried again after a growing pause, or as soon as its page clears. */
export class Holds {
  private readonly byTurn = new Map<string, Hold>();
  private readonly byProvider = new Map<string, Hold>();

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly pacing: Pacing,
  ) {
    base.journal.turns.onChange((turn) => isSettled(turn) && this.clearTurn(turn.key));
    base.signals.on(TOPICS.providers, () => this.noticeTabs());
    base.signals.on(TOPICS.config, () => this.liftAll());
  }

  ofTurn(key: string): Hold | undefined {
    return this.byTurn.get(key);
  }

  ofProvider(providerId: string): Hold | undefined {
    return this.byProvider.get(providerId);
  }

  heldTurns(): [key: string, hold: Hold][] {
    return [...this.byTurn];
  }

  clearTurn(key: string): void {
    this.byTurn.delete(key);
  }

  place(key: string, providerId: string, cause: unknown): Hold {
    const { code } = toErrorInfo(cause);
    if (needsSignIn(code)) return this.put(this.byProvider, providerId, providerId, cause);
    const hasCompany = [...this.byTurn].some(
      ([other, hold]) => other !== key && hold.providerId === providerId && hold.error.code === code,
    );
    if (hasCompany && ruleFor(code).spreads) this.put(this.byProvider, providerId, providerId, cause);
    return this.put(this.byTurn, key, providerId, cause);
  }

  /** The provider's hold, if it keeps pages from being read too. */
  signInHold(providerId: string): Hold | undefined {
    const hold = this.byProvider.get(providerId);
    return hold && needsSignIn(hold.error.code) ? hold : undefined;
  }

  liftAll(): void {
    for (const hold of [...this.byTurn.values(), ...this.byProvider.values()]) this.lift(hold);
  }

  /** It was loaded before its account was refused, signed out or changed, and may not show that. */
  isOutdated({ documentId, loadedAt, fingerprint }: DocumentState): boolean {
    const provider = this.registry.connected().find((one) => one.tabShowing(documentId));
    if (!provider) return false;
    const isNewerBlock = ({ document }: TabReport): boolean => {
      const { blocker, blockedAt = 0 } = document ?? {};
      return (
        needsSignIn(blocker?.code) &&
        loadedAt < blockedAt &&
        blockedAt <= Date.now() &&
        document?.documentId !== documentId
      );
    };
    if (loadedAt < this.pacing.refusedAt(this.registry.accountOfProvider(provider.id))) return true;
    return provider.tabs.some(isNewerBlock) || this.registry.contradicts(provider.id, fingerprint);
  }

  /** Lets one turn try a held provider, and keeps the others back meanwhile. */
  probe(providerId: string): void {
    const hold = this.byProvider.get(providerId);
    if (hold) Object.assign(hold, dueIn(this.base.settings.config.timing.loadMs));
  }

  /** A page that opens disproves a sign-in hold. Any other takes a send. */
  clearProvider(providerId: string, proof: 'opened' | 'sent'): void {
    const hold = proof === 'sent' ? this.ofProvider(providerId) : this.signInHold(providerId);
    if (!hold) return;
    this.byProvider.delete(providerId);
    this.base.signals.fire(TOPICS.queue);
    this.tell('hold_cleared', hold);
  }

  private put(holds: Map<string, Hold>, name: string, providerId: string, cause: unknown): Hold {
    const error = toErrorInfo(cause);
    const before = holds.get(name);
    const { waitingFor, freeTries, longestPause } = ruleFor(error.code);
    const repeats = before?.error.code === error.code ? before.repeats + 1 : 1;
    const streak = waitingFor === 'browser' && before?.waitingFor === 'browser' ? before.streak + 1 : repeats;
    const isProviderWide = holds === this.byProvider;
    const units = streak <= freeTries ? 0 : 2 ** (streak - 1);
    const longest = isProviderWide ? Math.min(longestPause, LONGEST_PROVIDER_PAUSE) : longestPause;
    const due = dueIn(Math.min(units, longest) * this.base.settings.config.timing.retryMs);
    const { tabId, documentId }: Partial<TabTrouble> = cause instanceof TabTrouble ? cause : {};
    const where = { placedAt: Date.now(), providerId, isProviderWide, tabId, documentId };
    const hold: Hold = { waitingFor, ...due, error, repeats, streak, ...where, clearBefore: new Set() };
    hold.clearBefore = this.clearDocuments(hold);
    holds.set(name, hold);
    this.base.signals.fire(TOPICS.queue);
    if (isProviderWide && repeats === 1) this.tell('held', hold);
    return hold;
  }

  private tell(type: string, { providerId, error }: Hold): void {
    this.withoutFailing(() => this.base.journal.events.append({ type, detail: { providerId, code: error.code } }));
  }

  /** Holds go on working while the disk is full. */
  private withoutFailing(write: () => void): void {
    try {
      write();
    } catch (error) {
      this.base.log.fault('noting a hold', error);
    }
  }

  private clearDocuments({ providerId, tabId, isProviderWide }: Hold): Set<string> {
    const tabs = this.registry.connection(providerId)?.tabs ?? [];
    const relevant = tabs.filter((tab) => tab.tabId === tabId || isProviderWide);
    return new Set(relevant.flatMap(({ document }) => (document && isClear(document) ? document.documentId : [])));
  }

  private noticeTabs(): void {
    for (const hold of [...this.byTurn.values(), ...this.byProvider.values()]) {
      if (!isInForce(hold) || !this.registry.connection(hold.providerId)) continue;
      const before = hold.clearBefore;
      hold.clearBefore = this.clearDocuments(hold);
      if ([...hold.clearBefore].some((documentId) => !before.has(documentId))) this.lift(hold);
    }
    for (const { id, tabs } of this.registry.connected()) {
      const account = this.registry.accountOfProvider(id);
      const documents = tabs.flatMap(({ document }) => document ?? []);
      this.withoutFailing(() => {
        for (const document of documents) this.pacing.notePage(account, document);
        // The refused page draws its notice late, and that must not undo a `resume`.
        const refusedAt = this.pacing.refusedAt(account);
        const limited = documents.find(
          ({ blocker, loadedAt }) => blocker?.code === 'rate_limit' && loadedAt >= refusedAt,
        );
        if (limited?.blocker) this.pacing.noteLimit(limited.blocker, account, '', limited.blockedAt);
      });
    }
  }

  private lift(hold: Hold): void {
    Object.assign(hold, dueIn(0));
    this.base.signals.fire(TOPICS.queue);
  }
}

const dueIn = (ms: number): Pick<Hold, 'retryAt' | 'dueAt'> => ({
  retryAt: Date.now() + ms,
  dueAt: performance.now() + ms,
});

export function isInForce(hold: Hold | undefined): boolean {
  if (!hold) return false;
  const leftMs = hold.dueAt - performance.now();
  if (hold.retryAt - Date.now() > leftMs + CLOCK_SLACK_MS) hold.retryAt = Date.now() + Math.ceil(leftMs);
  return hold.retryAt > Date.now();
}

export function waitOf({ waitingFor, retryAt, error }: Hold): Wait {
  return { waitingFor, retryAt, error };
}

export function noBrowser(registry: Registry, account: string | undefined): Wait {
  const whose = account === undefined ? 'with the extension' : `of the account ${account}`;
  return {
    waitingFor: 'browser',
    error: registry.mismatchIn(account) ?? describeError('provider_disconnected', `No browser ${whose} is connected.`),
  };
}
