import { describeError, toErrorInfo } from '../../../shared/errors.js';
import { isLimit, needsSignIn, ruleFor } from '../../../shared/troubles.js';
import type { Trouble } from '../../../shared/wire/answer.js';
import { isSettled } from '../../../shared/wire/turn.js';
import { backoff } from '../backoff.js';
import type { Base } from '../base.js';
import type { Block, TurnRecord } from '../journal/records.js';
import type { Registry } from '../providers/registry.js';
import { TabTrouble } from '../providers/tab-trouble.js';
import { TOPICS } from '../signals.js';
import type { Wait } from '../turns/wait.js';
import {
  type BlockName,
  isInForce,
  modelBlockName,
  toolBlockName,
  type Wanted,
  waitForAny,
  waitingForOf,
} from './block.js';
import { BlockStore } from './store.js';

/** Shorter than a turn's own longest pause, so that two turns with trouble of their own cannot take every try. */
const LONGEST_BROWSER_PAUSE = 12;
/** How much longer than `timing.rateLimitMs` repeated refusals can make a block. */
const LONGEST_REFUSAL_PAUSE = 16;
const FAILURES_OF_AN_OUTAGE = 3;
/** A limit that comes this long after the last has ended is a new one, and no relapse. */
const RELAPSE_MS = 4 * 60 * 60_000;
const SESSION_FIX = 'Send a message by hand in that tab, and do what ChatGPT asks. Then run `tabtether resume`.';

/** The block that a limit or a refusal puts on an account. */
function nameFor({ code, tool }: Trouble, account: string, model: string | undefined): BlockName {
  const { scope } = ruleFor(code);
  if (scope === 'model') return tool ? toolBlockName(account, tool) : modelBlockName(account, model);
  return { scope: scope === 'account' ? 'account' : 'session', subject: account };
}

/** How many limits in a row there have been, with one that is met at this time. */
function streakAfter(before: Block | undefined, time: number): number {
  if (!before || time > before.until + RELAPSE_MS) return 1;
  return (before.streak ?? Math.max(before.count, 1)) + Number(time >= before.until);
}

function whereMet(cause: unknown): Pick<Block, 'providerId' | 'tabId' | 'documentId' | 'isMissing'> {
  if (!(cause instanceof TabTrouble)) return {};
  return { providerId: cause.providerId, tabId: cause.tabId, documentId: cause.documentId, isMissing: cause.isMissing };
}

/** Turns each trouble into a block, by its row in shared/troubles.ts, and says what is blocked. */
export class Blocks {
  readonly store: BlockStore;

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
  ) {
    this.store = new BlockStore(base);
    base.journal.turns.onChange((turn) => isSettled(turn) && this.clearTurn(turn.key));
    base.signals.on(TOPICS.config, () => this.liftTurnsAndBrowsers());
  }

  ofTurn(key: string): Block | undefined {
    return this.store.get({ scope: 'turn', subject: key });
  }

  ofBrowser(providerId: string): Block | undefined {
    return this.store.get({ scope: 'browser', subject: providerId });
  }

  /** The browser's block, if it is one that keeps pages from being read too. */
  ofSignIn(providerId: string): Block | undefined {
    const block = this.ofBrowser(providerId);
    return needsSignIn(block?.error.code) ? block : undefined;
  }

  /** The account's blocks that bear on a send, ended ones too: no prompt has got through since those. */
  onSending(account: string, { model, tool }: Wanted): Block[] {
    const names: BlockName[] = [
      { scope: 'account', subject: account },
      { scope: 'session', subject: account },
      modelBlockName(account, model),
      ...(tool ? [toolBlockName(account, tool)] : []),
    ];
    return names.flatMap((name) => this.store.get(name) ?? []);
  }

  /** What keeps the account from loading pages, such as a rate limit. */
  waitToLoad(account: string): Wait | undefined {
    const block = this.store.get({ scope: 'account', subject: account });
    return ruleFor(block?.error.code).stopsLoads ? waitForAny(block) : undefined;
  }

  /** The blocks in force on one account, or on all. */
  onAccount(account?: string): Block[] {
    return this.store.ofAccount(account).filter(isInForce);
  }

  /** When ChatGPT last refused one of the account's sends, if no prompt has got through since. */
  refusedAt(account: string): number {
    return Math.max(0, ...this.store.ofAccount(account).map(({ since, count }) => (count ? since : 0)));
  }

  /** A try to send or read has failed. Blocks its turn or its browser until the next try, and gives that block. */
  noteFailedTry(key: string, providerId: string, cause: unknown): Block {
    const { code } = toErrorInfo(cause);
    if (ruleFor(code).scope === 'browser') return this.pause('browser', providerId, providerId, cause);
    const isSameTrouble = (other: Block): boolean =>
      other.subject !== key && other.providerId === providerId && other.error.code === code;
    if (ruleFor(code).spreads === 'browser' && this.store.ofScope('turn').some(isSameTrouble)) {
      this.pause('browser', providerId, providerId, cause);
    }
    const block = this.pause('turn', key, providerId, cause);
    if (ruleFor(code).spreads === 'account') this.noteOutage(block, this.registry.accountOfProvider(providerId));
    return block;
  }

  /** A page shows one of ChatGPT's limits. Any other trouble is ignored. */
  noteLimit(trouble: Trouble, account: string, model: string | undefined, since = Date.now()): void {
    if (!isLimit(trouble.code)) return;
    const name = nameFor(trouble, account, model);
    const before = this.store.get(name);
    const isOfModel = name.scope === 'model';
    const isNews = isOfModel || (!isInForce(before) && since >= this.store.liftedAt(account));
    const shownAt = isOfModel ? since : undefined;
    const streak = isOfModel ? 1 : streakAfter(before, since);
    const block = { ...this.accountBlock(name, trouble, since, streak), count: before?.count ?? 0, shownAt };
    if (isNews && isInForce(block)) this.begin(block, model);
  }

  /** ChatGPT refused a send for a cause that every later send would meet too. */
  noteRefusal(trouble: TabTrouble, account: string, { key, request, sentAt = 0 }: TurnRecord): void {
    const name = nameFor(trouble, account, request.model);
    const before = this.store.get(name);
    // A press that was made before the last refusal was known does not lengthen the block.
    const count = (before?.count ?? 0) + Number(!before?.count || sentAt >= before.since);
    const streak = Math.max(count, name.scope === 'account' ? streakAfter(before, sentAt) : 0);
    this.begin({ ...this.accountBlock(name, trouble, Date.now(), streak), count }, request.model);
    if (name.scope === 'session') this.noteFailedTry(key, trouble.providerId, trouble);
  }

  /** A prompt has got through, so the account's blocks that had ended before its press are forgotten. */
  noteDelivery(account: string, { request, sentAt = 0 }: TurnRecord): void {
    const ended = this.onSending(account, request).filter(({ until }) => until <= sentAt);
    if (ended.length > 0) this.store.removeFromAccount(account, ended, sentAt);
  }

  /** One turn is about to try a blocked browser. The others stay back until that try is over. */
  noteTry(providerId: string): void {
    const block = this.ofBrowser(providerId);
    if (block) this.store.put({ ...block, until: Date.now() + this.base.settings.config.timing.loadMs });
  }

  clearTurn(key: string): void {
    this.store.remove({ scope: 'turn', subject: key });
  }

  /** A page that opens shows that the browser is signed in. Any other block on it ends only with a send. */
  clearBrowser(providerId: string, proof: 'opened' | 'sent'): void {
    const block = proof === 'sent' ? this.ofBrowser(providerId) : this.ofSignIn(providerId);
    if (block) this.store.remove(block, { type: 'hold_cleared', detail: { providerId, code: block.error.code } });
  }

  /** A person says that every cause has gone. */
  liftAll(): void {
    for (const block of this.onAccount()) this.store.lift(block);
    this.liftTurnsAndBrowsers();
  }

  private liftTurnsAndBrowsers(): void {
    for (const block of [...this.store.ofScope('turn'), ...this.store.ofScope('browser')]) this.store.lift(block);
  }

  /** Throttling can look like chats that do not exist. When several fail to load, it is the likelier cause. */
  private noteOutage({ error }: Block, account: string): void {
    const lastEnd = this.store.get({ scope: 'account', subject: account })?.until ?? 0;
    const isFresh = (block: Block): boolean =>
      block.error.code === error.code &&
      block.since >= lastEnd &&
      !block.isMissing &&
      this.registry.accountOfProvider(block.providerId ?? '') === account;
    const tabs = new Set(
      this.store
        .ofScope('turn')
        .filter(isFresh)
        .map(({ tabId }) => tabId),
    );
    const message = 'Several conversations did not load, as happens when ChatGPT throttles an account.';
    if (tabs.size >= FAILURES_OF_AN_OUTAGE) this.noteLimit({ code: 'rate_limit', message }, account, undefined);
  }

  private pause(scope: 'turn' | 'browser', subject: string, providerId: string, cause: unknown): Block {
    const error = toErrorInfo(cause);
    const before = this.store.get({ scope, subject });
    const { waitingFor, freeTries, longestPause } = ruleFor(error.code);
    const count = before?.error.code === error.code ? before.count + 1 : 1;
    const isAnotherMishap = waitingFor === 'browser' && before && waitingForOf(before) === 'browser';
    const streak = isAnotherMishap ? (before.streak ?? 0) + 1 : count;
    const longest = Math.min(longestPause, scope === 'browser' ? LONGEST_BROWSER_PAUSE : Infinity);
    const pauseMs =
      streak <= freeTries ? 0 : backoff(1, streak - 1, longest) * this.base.settings.config.timing.retryMs;
    const since = Date.now();
    const block = {
      scope,
      subject,
      error,
      since,
      until: since + pauseMs,
      count,
      streak,
      ...whereMet(cause),
      providerId,
    };
    const isNew = scope === 'browser' && count === 1;
    this.store.put(block, isNew ? { type: 'held', detail: { providerId, code: error.code } } : undefined);
    return block;
  }

  /** It lasts as long as ChatGPT says, or else for a time that doubles with each relapse. */
  private accountBlock(name: BlockName, trouble: Trouble, since: number, streak: number): Omit<Block, 'count'> {
    const { code, message, retryAfterMs } = trouble;
    const steps = streak - 1 - ruleFor(code).freeRefusals;
    const units = steps < 0 ? 0 : backoff(1, steps, LONGEST_REFUSAL_PAUSE);
    const until = since + (retryAfterMs ?? units * this.base.settings.config.timing.rateLimitMs);
    const error = { ...describeError(code, message), ...(name.scope === 'session' && { fix: SESSION_FIX }) };
    return { ...name, ...whereMet(trouble), error, since, until, streak };
  }

  private begin(block: Block, model: string | undefined): void {
    const { subject: account, error, until } = block;
    const detail = { account, code: error.code, model, until: new Date(until).toISOString() };
    this.store.put(block, { type: 'limited', detail });
  }
}
