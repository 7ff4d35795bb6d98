import { TabtetherError } from '../../../shared/errors.js';
import { targetIdOf } from '../../../shared/identity.js';
import { placeOf } from '../../../shared/place.js';
import { needsSignIn } from '../../../shared/troubles.js';
import type { Identity } from '../../../shared/wire/identity.js';
import { COMMANDS } from '../../../shared/wire/provider/commands.js';
import type { TabReport } from '../../../shared/wire/provider/provider.js';
import { isSettled } from '../../../shared/wire/turn.js';
import type { Base } from '../base.js';
import { Lanes } from '../lanes.js';
import { CutOff, type Order, type Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { conversationIn, isOursToChange, targetIdsOf } from '../providers/tabs.js';
import { TOPICS } from '../signals.js';
import { targetsWithFilesOwed } from '../turns/chores.js';
import { targetIdsOfTurn } from '../turns/destination.js';
import { isFromPort } from '../turns/origin.js';
import { isPressed } from '../turns/phases.js';
import { GRIP, Kept } from './kept.js';

const SWEEP_EVERY_MS = 30_000;
const SOON_MS = 1000;
/** Beyond one for each generating turn: for reading, and for a search. */
const SPARE_TABS = 2;
/** Each open tab asks ChatGPT for the list of chats whenever any turn of the account ends. */
const MOST_IDLE_TABS = 2;
const TEMPORARY_IDLE_MS = 24 * 60 * 60_000;

/** Closing such a tab ends its chat for good, while any other chat can be loaded again. */
const holdsTemporaryChat = ({ url, document }: TabReport): boolean =>
  placeOf(url).kind === 'temporary' && (!document || Boolean(document.lastTurnId));

/** Opens, loads and closes tabs, and keeps the owned ones within their bound and idle time. */
export class Pool {
  readonly kept = new Kept();
  private readonly openings = new Lanes();
  /** By owner token. A released tab has 0, and goes as soon as nothing needs it. */
  private readonly usedAt = new Map<string, number>();
  /** Owned tabs that the person has looked at, and may have made their own use of. */
  private readonly visited = new Set<string>();
  private isSweepDue = false;
  private cancelSweep = (): void => {};

  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    /** Tells the targets that a command or an unfinished answer needs. Their tabs are never closed for room. */
    private readonly findNeeded: () => (targetId: string) => boolean,
    /** One for each target. Whoever wants a tab that is being closed waits there, and then opens another. */
    private readonly lanes: Lanes,
  ) {
    base.signals.on(TOPICS.config, () => this.sweep());
    base.signals.on(TOPICS.providers, () => this.noteVisits());
    base.journal.turns.onChange((turn) => {
      if (!isSettled(turn)) return;
      queueMicrotask(() => this.sweepReleased());
      this.sweepSoon();
    });
    this.sweep();
  }

  touch({ ownerToken }: TabReport): void {
    if (ownerToken) this.usedAt.set(ownerToken, Date.now());
    if (ownerToken) this.sweepSoon();
  }

  /** Our tabs that nobody has a use for, the most lately used first. A new chat can start in one with no load. */
  idleTabs(provider: Provider): TabReport[] {
    const { turns, targets } = this.base.journal;
    const unsettled = turns.unsettled();
    const followed = unsettled.flatMap(({ request }) => (request.after === undefined ? [] : turns.get(request.after)));
    const awaited = new Set([
      ...[...unsettled, ...followed].flatMap(targetIdsOfTurn),
      ...targetsWithFilesOwed(this.base.journal),
    ]);
    // The target port has handed such a target out, and its caller expects the tab to stay until it lets go.
    const isWanted = (targetId: string): boolean => awaited.has(targetId) || targets.get(targetId) !== undefined;
    const isIdle = (tab: TabReport): boolean =>
      !holdsTemporaryChat(tab) && !needsSignIn(tab.document?.blocker?.code) && !targetIdsOf(tab).some(isWanted);
    return this.closable(provider)
      .filter(isIdle)
      .sort((one, other) => this.lastUse(other) - this.lastUse(one));
  }

  /** Gives the new tab's id. */
  open(provider: Provider, identity: Identity, clientId?: string): Promise<number> {
    return this.openings.run(provider.id, async () => {
      await this.makeRoom(provider, targetIdOf(identity));
      return (await this.change(provider, { kind: 'ensure', identity, clientId })).tabId;
    });
  }

  async claim(provider: Provider, tab: TabReport, order: Omit<Order<'ensure'>, 'kind'>): Promise<void> {
    await this.change(provider, { kind: 'ensure', ...order }, tab);
  }

  async close(provider: Provider, tab: TabReport, how: { clientId?: string; keepTab?: boolean } = {}): Promise<void> {
    await this.change(provider, { kind: 'close', identity: conversationIn(tab) ?? tab.openedFor, ...how }, tab);
  }

  /** Ends one client's use of a tab. An owned tab that no other client uses is closed, now or once it is free. */
  async release(provider: Provider, tab: TabReport, clientId: string): Promise<void> {
    const isShared = tab.clients.some((other) => other !== clientId);
    if (tab.ownerToken && !isShared) this.usedAt.set(tab.ownerToken, 0);
    const keepTab = isShared || !this.closable(provider).some(({ tabId }) => tabId === tab.tabId);
    await this.close(provider, tab, { clientId, keepTab });
  }

  sweep(): void {
    const {
      tabs: { idleMs, prewarm },
      timing,
    } = this.base.settings.config;
    const providers = this.registry.connected();
    this.noteVisits();
    const present = new Set(providers.flatMap(({ tabs }) => tabs.map((tab) => tab.ownerToken)));
    for (const known of [this.usedAt, this.visited]) {
      for (const token of known.keys()) if (!present.has(token)) known.delete(token);
    }
    for (const provider of providers) {
      // After `freshMs`, a conversation's tab would be loaded again before its next use anyway.
      const surplus = this.idleTabs(provider).slice(prewarm ? MOST_IDLE_TABS : 0);
      for (const tab of this.closable(provider)) {
        const usualMs = surplus.includes(tab) ? Math.min(idleMs, timing.freshMs) : idleMs;
        const allowedMs = holdsTemporaryChat(tab) ? Math.max(idleMs, TEMPORARY_IDLE_MS) : usualMs;
        const seenAt = Math.max(this.lastUse(tab), surplus.includes(tab) ? (tab.document?.answeredAt ?? 0) : 0);
        if (this.lastUse(tab) !== 0 && Date.now() - seenAt < allowedMs) {
          if (surplus.includes(tab)) this.sweepSoon();
          continue;
        }
        this.lanes
          .run(targetIdsOf(tab)[0] ?? tab.ownerToken, () => this.close(provider, tab))
          .catch((error: unknown) => this.base.log.fault('closing an idle tab', error));
      }
    }
    this.cancelSweep();
    this.cancelSweep = this.base.signals.after(Math.min(SWEEP_EVERY_MS, Math.max(idleMs / 2, 50)), () => this.sweep());
  }

  private sweepSoon(): void {
    if (this.isSweepDue) return;
    this.isSweepDue = true;
    this.base.signals.after(SOON_MS, () => {
      this.isSweepDue = false;
      this.sweep();
    });
  }

  private sweepReleased(): void {
    if ([...this.usedAt.values()].includes(0)) this.sweep();
  }

  private noteVisits(): void {
    for (const tab of this.registry.connected().flatMap(({ tabs }) => tabs)) {
      if (!tab.active || !tab.ownerToken) continue;
      this.visited.add(tab.ownerToken);
      if (this.usedAt.get(tab.ownerToken) !== 0) this.usedAt.set(tab.ownerToken, Date.now());
    }
  }

  private lastUse(tab: TabReport): number {
    if (!this.usedAt.has(tab.ownerToken)) this.touch(tab);
    return this.usedAt.get(tab.ownerToken) ?? 0;
  }

  private closable(provider: Provider): TabReport[] {
    const isNeeded = this.findNeeded();
    const isPersons = ({ ownerToken, document }: TabReport): boolean =>
      this.visited.has(ownerToken) && Boolean(document?.hasDraft || document?.isGenerating);
    const hasOnlyCopyOfFiles = (tab: TabReport): boolean =>
      holdsTemporaryChat(tab) && targetsWithFilesOwed(this.base.journal).some((id) => targetIdsOf(tab).includes(id));
    return provider.tabs.filter(
      (tab) => isOursToChange(tab) && !isPersons(tab) && !targetIdsOf(tab).some(isNeeded) && !hasOnlyCopyOfFiles(tab),
    );
  }

  private get bound(): number {
    const { tabs, pacing } = this.base.settings.config;
    return Math.max(tabs.max, pacing.maxGenerating + SPARE_TABS);
  }

  /** The highest `GRIP` of a tab that may be closed for this target. Kept tabs that evicted each other would load without end. */
  private strengthOf(targetId: string): number {
    const isOwed = this.base.journal.turns.unsettled().some((turn) => {
      return (!isFromPort(turn) || isPressed(turn)) && targetIdsOfTurn(turn).includes(targetId);
    });
    return isOwed ? GRIP.kept : GRIP.kept - this.kept.gripOn(targetId);
  }

  private async makeRoom(provider: Provider, targetId: string): Promise<void> {
    const gripOn = (tab: TabReport): number =>
      Math.max(GRIP.none, ...targetIdsOf(tab).map((id) => this.kept.gripOn(id)));
    const hasDraft = (tab: TabReport): number => Number(tab.document?.hasDraft ?? false);
    const isOnlyCopy = (tab: TabReport): number => Number(holdsTemporaryChat(tab));
    // Reasons to keep a tab, the weightiest first.
    const worths = [isOnlyCopy, gripOn, hasDraft, (tab: TabReport) => this.lastUse(tab)];
    while (provider.tabs.filter((tab) => tab.ownerToken).length >= this.bound) {
      const strength = this.strengthOf(targetId);
      const [least] = this.closable(provider)
        .filter((tab) => gripOn(tab) <= strength)
        .sort((one, other) => worths.map((worth) => worth(one) - worth(other)).find(Boolean) ?? 0);
      if (!least) throw new TabtetherError('tab_pool_full', `All ${this.bound} of tabtether's tabs are in use.`);
      await this.close(provider, least);
    }
  }

  /** Resolves once a heartbeat shows the change, so that nobody acts on the tabs as they were. */
  private async change<Kind extends 'ensure' | 'close'>(provider: Provider, order: Order<Kind>, tab?: TabReport) {
    const result = await provider.run(order, tab);
    const { sequence } = result as { sequence: number };
    const isShown = (): boolean => provider.isGone || provider.sequence >= sequence;
    const inTime = await this.base.signals.until([TOPICS.providers], isShown, COMMANDS[order.kind]);
    if (provider.isGone) throw new CutOff();
    if (!inTime) throw new TabtetherError('command_timeout', 'The browser did not report its tabs in time.');
    return result;
  }
}
