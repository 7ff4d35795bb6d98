import { describeError, type ErrorInfo, TabtetherError, toErrorInfo } from '../../../shared/errors.js';
import { targetIdOf } from '../../../shared/identity.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Base } from '../base.js';
import { isInForce, waitingForOf, waitOf } from '../blocks/block.js';
import type { Blocks } from '../blocks/blocks.js';
import type { Pacing } from '../blocks/pacing.js';
import type { TurnRecord } from '../journal/records.js';
import type { ProgressStore } from '../live/progress.js';
import type { Slots } from '../live/slots.js';
import type { Accounts } from '../providers/accounts.js';
import { noBrowser } from '../providers/no-browser.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { TOPICS } from '../signals.js';
import type { Targets } from '../targets/targets.js';
import { conversationOf, pageSharedWith } from '../turns/destination.js';
import { isLive } from '../turns/phases.js';
import { isResendable, newestResendOf } from '../turns/resends.js';
import { endUnsent, sendByPassed } from '../turns/transitions.js';
import type { Wait } from '../turns/wait.js';
import { OTHER_ACCOUNT } from '../turns/wait.js';
import { BEHIND_ANOTHER, cannotSteer, predecessorFailed, waitBehind, waitForResend } from './predecessors.js';
import type { Sender } from './sender.js';

/** A pass over a very long queue is followed by a rest, so that the broker never spends all its time on passes. */
const LONG_QUEUE = 500;
const REST_PER_PASS_MS = 5;

const FORGOTTEN: ErrorInfo = {
  ...describeError('account_changed', 'The browser profile for which the turn was accepted is forgotten.'),
  fix: '`tabtether retry KEY` sends it in the account that is connected now.',
};
const BY_HAND: Wait = { waitingFor: 'draft' };

/** A resend keeps the place of its first send. */
const placeOf = ({ seq, request }: TurnRecord): number => request.resend?.seq ?? seq;

/** Decides which queued turns go now, and what each of the others waits for. */
export class Scheduler {
  private isPassDue = false;
  private restUntil = 0;
  private cancelAlarm = (): void => {};
  /** For one pass: the targets that a turn has, or that an earlier turn in the queue waits for. */
  private taken?: Set<string>;
  /** By provider, for one pass: the saved draft that all its new chats show. */
  private readonly sharedDrafts = new Map<string, Wait>();
  /** By account and model, for one pass. */
  private readonly full = new Map<string, Wait>();

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly accounts: Accounts,
    private readonly targets: Targets,
    private readonly progressStore: ProgressStore,
    private readonly pacing: Pacing,
    private readonly blocks: Blocks,
    private readonly slots: Slots,
    private readonly sender: Sender,
  ) {
    for (const topic of [TOPICS.queue, TOPICS.providers, TOPICS.config]) base.signals.on(topic, () => this.wake());
    this.wake();
  }

  private wake(): void {
    if (this.isPassDue) return;
    this.isPassDue = true;
    const restMs = this.restUntil - performance.now();
    if (restMs > 0) this.base.signals.after(restMs, () => this.pass());
    else queueMicrotask(() => this.pass());
  }

  private pass(): void {
    const { journal, signals, settings, log } = this.base;
    const startedAt = performance.now();
    this.isPassDue = false;
    this.cancelAlarm();
    const queue = journal.turns.unsettled().filter(({ state }) => state === 'queued');
    if (queue.length === 0) return;
    queue.sort((one, other) => other.request.priority - one.request.priority || placeOf(one) - placeOf(other));
    this.taken = undefined;
    this.full.clear();
    this.sharedDrafts.clear();
    let alarmAt = Infinity;
    for (const turn of queue) {
      try {
        const wait = this.consider(turn);
        if (wait) this.progressStore.of(turn.key).setWait(wait);
        alarmAt = Math.min(alarmAt, wait?.retryAt ?? Infinity, turn.sendBy ?? Infinity);
      } catch (error) {
        log.fault('scheduling', error);
        alarmAt = Math.min(alarmAt, Date.now() + settings.config.timing.retryMs);
      }
    }
    if (alarmAt < Infinity) this.cancelAlarm = signals.after(Math.max(alarmAt - Date.now(), 1), () => this.wake());
    const tookMs = performance.now() - startedAt;
    this.restUntil = queue.length > LONG_QUEUE ? performance.now() + tookMs * REST_PER_PASS_MS : 0;
  }

  /** Starts the turn, ends it, or says what it waits for. */
  private consider(turn: TurnRecord): Wait | undefined {
    const { slots, targets, accounts, pacing, blocks } = this;
    const { key, request } = turn;
    const { turns } = this.base.journal;
    if (turn.sendBy !== undefined && Date.now() >= turn.sendBy) return this.refuse(key, sendByPassed());
    this.noteSharedDraft(turn);
    if (slots.isAdmitted(key)) return undefined;
    if (request.manual) return BY_HAND;

    if (request.steers !== undefined) return this.considerSteer(turn, turns.get(request.steers));

    const before = request.after === undefined ? undefined : newestResendOf(turns, turns.get(request.after));
    if (before && isLive(before)) return waitBehind(before.key, this.progressStore);
    const resendWait = before && isResendable(before) && waitForResend(before);
    if (resendWait) return resendWait;
    if (before && before.state !== 'done') return this.refuse(key, predecessorFailed(before));
    const destination = turn.identity ?? (before && conversationOf(before));
    if (!destination)
      return this.refuse(key, describeError('predecessor_failed', `The turn ${request.after} has no conversation.`));
    if (pacing.isPaused) return { waitingFor: 'resume' };

    // Only the target port hands out bootstrap keys, and it adds no marker.
    const identity = request.marker ? destination : targets.directory.resolve(destination);
    const owner = turn.owner ?? before?.owner;
    const fingerprint = turn.fingerprint ?? before?.fingerprint;
    let account = accounts.nameOf(owner) ?? accounts.withFingerprint(fingerprint);
    if (account === undefined && owner) return fingerprint ? OTHER_ACCOUNT : this.refuse(key, FORGOTTEN);
    try {
      account ??= accounts.soleConnected()?.account;
    } catch (error) {
      if (error instanceof TabtetherError) return this.refuse(key, toErrorInfo(error));
      throw error;
    }
    const targetId = targetIdOf(identity);
    this.taken ??= slots.takenTargets();
    const isBehind = this.taken.has(targetId);
    // Whatever holds this turn back, those after it in its conversation keep their place.
    this.taken.add(targetId);
    const providers = account === undefined ? [] : targets.ranked(account, identity);
    if (account === undefined || providers.length === 0) return noBrowser(this.registry, account);

    const fitting = providers.filter(({ id }) => !this.registry.contradicts(id, fingerprint));
    if (fitting.length === 0) return OTHER_ACCOUNT;
    const provider = this.choose(key, fitting);
    const block = blocks.ofTurn(key);
    if (!provider) return fitting.flatMap(({ id }) => blocks.ofBrowser(id) ?? []).map(waitOf)[0];
    if (isBehind) return waitBehind(slots.keyAt(targetId), this.progressStore);
    const meetsSameDraft = !block && identity.namespace === 'chatgpt.bootstrap' && request.draft === 'wait';
    if (meetsSameDraft && this.sharedDrafts.has(provider.id)) return this.sharedDrafts.get(provider.id);
    const wait =
      this.waitForSignIn(turn, provider) ?? this.waitIn(account, request.model) ?? slots.waitForLatePrompt(identity);
    if (block && isInForce(block) && wait?.waitingFor !== 'limit') return waitOf(block);
    if (!wait) this.start(turn, provider, account, identity);
    return wait;
  }

  /** It goes into the running turn's own page, and takes no slot. */
  private considerSteer(turn: TurnRecord, running: TurnRecord): Wait | undefined {
    const error = cannotSteer(running);
    if (error) return this.refuse(turn.key, error);
    const identity = running.request.temporary ? running.identity : conversationOf(running);
    if (running.state !== 'generating' || !identity) return BEHIND_ANOTHER;
    const provider = this.progressStore.find(running.key)?.binding?.provider;
    if (!provider || provider.isGone)
      return { ...noBrowser(this.registry, undefined), retryAt: Date.now() + this.base.settings.config.timing.retryMs };
    const account = this.registry.accountOfProvider(provider.id);
    const block = this.blocks.ofTurn(turn.key);
    const wait =
      this.waitForSignIn(turn, provider) ??
      (block && isInForce(block) ? waitOf(block) : this.pacing.waitIn(account, running.request.model));
    if (!wait) this.start(turn, provider, account, identity);
    return wait;
  }

  /** A turn in another's page loads none, so it cannot find out whether the session is back. The lookout does. */
  private waitForSignIn(turn: TurnRecord, provider: Provider): Wait | undefined {
    const block = pageSharedWith(turn) === undefined ? undefined : this.blocks.ofSignIn(provider.id);
    return block && { ...waitOf(block), retryAt: isInForce(block) ? block.until : undefined };
  }

  private noteSharedDraft({ key, identity }: TurnRecord): void {
    const block = this.blocks.ofTurn(key);
    if (!block?.providerId || waitingForOf(block) !== 'draft' || identity?.namespace !== 'chatgpt.bootstrap') return;
    this.sharedDrafts.set(block.providerId, { waitingFor: 'draft', error: block.error });
  }

  private waitIn(account: string, model: string | undefined): Wait | undefined {
    const name = `${account}\n${model}`;
    const wait = this.full.get(name) ?? this.slots.waitIn(account, model);
    if (wait) this.full.set(name, wait);
    return wait;
  }

  /** Failover: a provider that is signed out, or has just failed this turn, gives way to another of its account. */
  private choose(key: string, providers: Provider[]): Provider | undefined {
    const { blocks } = this;
    const usable = providers.filter(({ id }) => !isInForce(blocks.ofBrowser(id)));
    const block = blocks.ofTurn(key);
    const hasFailed = ({ id }: Provider): boolean =>
      blocks.ofBrowser(id) !== undefined ||
      (block?.providerId === id && ['browser', 'layout'].includes(waitingForOf(block)));
    return usable.find((provider) => !hasFailed(provider)) ?? usable[0];
  }

  private start({ key }: TurnRecord, provider: Provider, account: string, identity: Identity): void {
    const { slots, blocks, progressStore } = this;
    // While it only tries again, a turn goes on saying what it waits for.
    const block = blocks.ofBrowser(provider.id) ?? blocks.ofTurn(key);
    progressStore.of(key).setWait(block && { waitingFor: waitingForOf(block), error: block.error });
    blocks.noteTry(provider.id);
    slots.admit(key, account, targetIdOf(identity));
    void this.sender.sendQueued(key, provider, identity).then(() => {
      // A try can fail without any waiting. Were the next to follow in the same task, nothing else would ever run.
      if (this.base.journal.turns.findUnsettled(key)?.state !== 'queued') slots.dismiss(key);
      else this.base.signals.after(0, () => slots.dismiss(key));
    });
  }

  private refuse(key: string, error: ErrorInfo): undefined {
    endUnsent(this.base.journal, this.base.journal.turns.get(key), error);
  }
}
