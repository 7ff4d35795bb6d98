import { describeError, type ErrorInfo, TabtetherError, toErrorInfo } from '../../../shared/errors.js';
import { targetIdOf, urlOf } from '../../../shared/identity.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Base } from '../base.js';
import { isInForce, waitForAny, waitingForOf, waitOf } from '../blocks/block.js';
import type { Blocks } from '../blocks/blocks.js';
import type { Pacing } from '../blocks/pacing.js';
import type { TurnRecord } from '../journal/records.js';
import type { ProgressStore } from '../live/progress.js';
import type { Slots } from '../live/slots.js';
import type { Accounts } from '../providers/accounts.js';
import { noBrowser } from '../providers/no-browser.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { tabsOf } from '../providers/tabs.js';
import type { NewChats } from '../targets/new-chats.js';
import type { Targets } from '../targets/targets.js';
import { conversationOf, pageSharedWith } from '../turns/destination.js';
import { isFromPort } from '../turns/origin.js';
import { isLive } from '../turns/phases.js';
import { isResendable, newestResendOf } from '../turns/resends.js';
import { OTHER_ACCOUNT, type Wait } from '../turns/wait.js';
import { openingFor } from './opening.js';
import {
  BEHIND_ANOTHER,
  cannotSteer,
  predecessorFailed,
  verdictOnStops,
  waitBehind,
  waitForResend,
} from './predecessors.js';

const FORGOTTEN: ErrorInfo = {
  ...describeError('account_changed', 'The browser profile for which the turn was accepted is forgotten.'),
  fix: '`tabtether resend KEY` sends it in the account that is connected now.',
};
const BY_HAND: Wait = { waitingFor: 'draft' };

/** A queued turn, or a `prepare` of the target port, which wants the slot for one. */
export type Candidate = Pick<TurnRecord, 'key' | 'request' | 'identity' | 'owner' | 'fingerprint' | 'createdAt'>;

export interface Route {
  provider: Provider;
  account: string;
  identity: Identity;
}

/** Go by this route, wait, or end `not_sent`. */
export type Verdict = { route: Route } | { wait: Wait } | { error: ErrorInfo };

export interface RouteParts extends Base {
  registry: Registry;
  accounts: Accounts;
  targets: Targets;
  progressStore: ProgressStore;
  pacing: Pacing;
  blocks: Blocks;
  slots: Slots;
  newChats: NewChats;
}

/** Decides for each candidate, in the queue's order, whether it can go now and where. It lasts for one pass. */
export class Routes {
  /** The targets that a turn has, or that an earlier turn in the queue waits for. */
  private taken?: Set<string>;
  /** By provider: the saved draft that all its new chats show. */
  private readonly sharedDrafts = new Map<string, Wait>();
  /** By account and what is wanted: why no further turn can start. */
  private readonly full = new Map<string, Wait>();

  /** By provider and address: the new chats for which no idle tab is left. */
  private readonly needLoad = new Set<string>();

  constructor(private readonly parts: RouteParts) {}

  /** Once one new chat has met a person's draft, the later ones wait without opening a tab. */
  noteSharedDraft({ key, identity }: Candidate): void {
    const block = this.parts.blocks.ofTurn(key);
    if (!block?.providerId || waitingForOf(block) !== 'draft' || identity?.namespace !== 'chatgpt.bootstrap') return;
    this.sharedDrafts.set(block.providerId, { waitingFor: 'draft', error: block.error });
  }

  verdictOn(turn: Candidate): Verdict {
    const { journal, progressStore, pacing, targets } = this.parts;
    const { turns } = journal;
    const { request } = turn;
    if (request.manual) return { wait: BY_HAND };
    if (request.steers !== undefined) return this.verdictOnSteer(turn, turns.get(request.steers));

    const stopping = verdictOnStops(
      (request.interrupts ?? []).map((key) => turns.get(key)),
      this.parts.settings.config.timing.silenceMs,
    );
    if (stopping) return stopping;
    const before = request.after === undefined ? undefined : newestResendOf(turns, turns.get(request.after));
    if (before && isLive(before)) return { wait: waitBehind(before.key, progressStore) };
    const resendWait = before && isResendable(before) && waitForResend(before);
    if (resendWait) return { wait: resendWait };
    const isInterrupted = request.interrupt && before?.state === 'stopped';
    if (before && before.state !== 'done' && !isInterrupted) return { error: predecessorFailed(before) };
    const destination = turn.identity ?? (before && conversationOf(before));
    if (!destination) {
      return { error: describeError('predecessor_failed', `The turn ${request.after} has no conversation.`) };
    }
    if (pacing.isPaused) return { wait: { waitingFor: 'resume' } };

    // Only the target port hands out bootstrap keys, and it adds no marker.
    const identity = request.marker ? destination : targets.directory.resolve(destination);
    const owner = turn.owner ?? before?.owner;
    return this.verdictAt(identity, { ...turn, owner, fingerprint: turn.fingerprint ?? before?.fingerprint });
  }

  private verdictAt(identity: Identity, turn: Candidate): Verdict {
    const { accounts, registry, targets, blocks, slots, progressStore } = this.parts;
    const { key, request, owner, fingerprint } = turn;
    let account = accounts.nameOf(owner) ?? accounts.withFingerprint(fingerprint);
    if (account === undefined && owner) return fingerprint ? { wait: OTHER_ACCOUNT } : { error: FORGOTTEN };
    try {
      account ??= accounts.soleConnected()?.account;
    } catch (error) {
      if (error instanceof TabtetherError) return { error: toErrorInfo(error) };
      throw error;
    }
    const targetId = targetIdOf(identity);
    const isBehind = this.takePlace(turn, targetId);
    const providers = account === undefined ? [] : targets.ranked(account, identity);
    if (account === undefined || providers.length === 0) return { wait: noBrowser(registry, account) };

    const fitting = providers.filter(({ id }) => !registry.contradicts(id, fingerprint));
    if (fitting.length === 0) return { wait: OTHER_ACCOUNT };
    const provider = this.choose(turn, fitting);
    if (!provider) return { wait: waitForAny(...fitting.map(({ id }) => blocks.ofBrowser(id))) ?? BEHIND_ANOTHER };
    if (isBehind) return { wait: waitBehind(slots.keyAt(targetId), progressStore) };
    const block = blocks.ofTurn(key);
    const meetsSameDraft = !block && identity.namespace === 'chatgpt.bootstrap' && request.draft === 'wait';
    const sharedDraft = meetsSameDraft && this.sharedDrafts.get(provider.id);
    if (sharedDraft) return { wait: sharedDraft };
    const others =
      this.waitForSignIn(turn, provider) ?? this.waitForSlot(turn, account) ?? slots.waitForLatePrompt(identity);
    const route = { provider, account, identity };
    const wait =
      others?.waitingFor === 'limit' ? others : (waitForAny(block) ?? others ?? this.waitForLoad(turn, route));
    return wait ? { wait } : { route };
  }

  /** A steer goes into the running turn's own page, and takes no slot. */
  private verdictOnSteer(turn: Candidate, running: TurnRecord): Verdict {
    const { progressStore, registry, blocks, pacing, settings } = this.parts;
    const error = cannotSteer(running);
    if (error) return { error };
    const identity = running.request.temporary ? running.identity : conversationOf(running);
    if (running.state !== 'generating' || !identity) return { wait: BEHIND_ANOTHER };
    const provider = progressStore.find(running.key)?.binding?.provider;
    if (!provider || provider.isGone) {
      return { wait: { ...noBrowser(registry, undefined), retryAt: Date.now() + settings.config.timing.retryMs } };
    }
    const account = registry.accountOfProvider(provider.id);
    const wait =
      this.waitForSignIn(turn, provider) ??
      waitForAny(blocks.ofTurn(turn.key)) ??
      pacing.waitIn(account, { model: running.request.model });
    return wait ? { wait } : { route: { provider, account, identity } };
  }

  /** Gives whether another turn is ahead in this target. Later turns then stay behind this one, whatever it waits for. */
  private takePlace(turn: Candidate, targetId: string): boolean {
    const { slots } = this.parts;
    this.taken ??= slots.takenTargets();
    // A supervisor may go on after a turn that has stalled, so only one that is still at work is in its way.
    const isBehind = isFromPort(turn)
      ? !slots.reservations.has(turn.key) && slots.isTaken(targetId)
      : this.taken.has(targetId);
    this.taken.add(targetId);
    return isBehind;
  }

  /** A provider that is blocked, or has just failed this turn, gives way to another of its account. */
  private choose(turn: Candidate, providers: Provider[]): Provider | undefined {
    const { blocks } = this.parts;
    const usable = providers.filter(({ id }) => !isInForce(blocks.ofBrowser(id)));
    const block = blocks.ofTurn(turn.key);
    const hasFailed = ({ id }: Provider): boolean =>
      blocks.ofBrowser(id) !== undefined ||
      (block?.providerId === id && ['browser', 'layout'].includes(waitingForOf(block)));
    // The port's caller decides when to try again, and is told what the page shows now.
    return (
      usable.find((provider) => !hasFailed(provider)) ?? usable[0] ?? (isFromPort(turn) ? providers[0] : undefined)
    );
  }

  /** A turn that goes into another's page loads none, so it cannot find out whether the sign-in is back. */
  private waitForSignIn(turn: Candidate, provider: Provider): Wait | undefined {
    const block = pageSharedWith(turn) === undefined ? undefined : this.parts.blocks.ofSignIn(provider.id);
    return block && { ...waitOf(block), retryAt: isInForce(block) ? block.until : undefined };
  }

  /** Such a turn waits here, so that it takes no slot from one that needs no load. The port's waits in its opening. */
  private waitForLoad(turn: Candidate, { provider, account, identity }: Route): Wait | undefined {
    const { targets, newChats } = this.parts;
    const wait = isFromPort(turn) || pageSharedWith(turn) !== undefined ? undefined : targets.budget.waitIn(account);
    // New chats without a tab are all alike, and a queue can hold thousands.
    const isAlike = identity.namespace === 'chatgpt.bootstrap' && tabsOf(provider, identity).length === 0;
    const name = `${provider.id} ${urlOf(identity)}`;
    if (!wait || (isAlike && this.needLoad.has(name))) return wait;
    if (!newChats.wouldLoad(provider, identity, openingFor(turn))) return undefined;
    if (isAlike) this.needLoad.add(name);
    return wait;
  }

  private waitForSlot({ key, request }: Candidate, account: string): Wait | undefined {
    const { slots } = this.parts;
    if (slots.reservations.has(key)) return slots.waitWithReservation(account, request);
    const name = [account, request.model, request.effort, request.tool].join('\n');
    const wait = this.full.get(name) ?? slots.waitIn(account, request);
    if (wait) this.full.set(name, wait);
    return wait;
  }
}
