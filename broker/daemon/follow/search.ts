// Looking for a message that may have been sent. Finding nothing proves nothing.

import { hasCode } from '../../../shared/errors.js';
import { conversationTarget, targetIdOf } from '../../../shared/identity.js';
import { CHATGPT_HOME, conversationUrlOf } from '../../../shared/place.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { DocumentState, Sighting } from '../../../shared/wire/page-reports.js';
import type { Watch } from '../../../shared/wire/provider/command-parts.js';
import type { Base } from '../base.js';
import type { TurnRecord } from '../journal/records.js';
import type { Accounts } from '../providers/accounts.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { watchOf } from '../sends/message.js';
import { TOPICS } from '../signals.js';
import { Binding } from '../targets/binding.js';
import { type Opening, SCRIPT_DEADLINE_MS, tabsOf } from '../targets/opener.js';
import { UNAVAILABLE } from '../targets/readiness.js';
import { conversationIn } from '../targets/tabs.js';
import type { Targets } from '../targets/targets.js';
import { conversationOf } from '../turns/destination.js';
import { type ChatList, idsOlderThan, listBackTo } from './chat-list.js';
import type { Evidence } from './evidence.js';
import type { ProgressStore } from './progress.js';
import type { ReadGate } from './read-gate.js';

const NEWEST_CHATS = 5;
const NEWEST_CHATS_FOR_RESEND = 20;
/** A shorter sidebar is the whole list. */
const LIST_PAGE = 20;
/** How far the server's clock may be behind this machine's. */
const CLOCK_SKEW_MS = 10 * 60_000;
const SEARCHER = 'tabtether.search';

export interface Look {
  /** Load the conversation anew, rather than ask the page that is open. */
  fresh: boolean;
  trustPage?: boolean;
  /** Where a person says that the prompt is. */
  vouchedIn?: Identity;
  /** Finding nothing will be acted on, so every new chat since the press is read. */
  isForResend?: boolean;
}

export interface Finding {
  binding?: Binding;
  status: Sighting['status'];
  /** It rests on what the server holds now. */
  isFresh?: boolean;
  /** For a new chat: the list reached back to the press, and each chat since then was read. */
  isThorough?: boolean;
}

export class Search {
  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly accounts: Accounts,
    private readonly targets: Targets,
    private readonly progressStore: ProgressStore,
    private readonly evidence: Evidence,
    private readonly gate: ReadGate,
  ) {}

  async watchIn(
    key: string,
    binding: Binding,
    { stay, ...overrides }: Partial<Watch> & { stay: boolean },
  ): Promise<Finding> {
    const watch = { ...watchOf(this.base.journal, this.base.journal.turns.get(key)), ...overrides };
    const { sighting } = await binding.run({ kind: 'watch', watch, stay });
    this.evidence.apply(binding.provider, sighting, { vouched: watch.vouched, isAsked: true });
    return { binding, status: sighting.status };
  }

  /** The account's open tabs that could hold the message. One that does not answer is passed over. */
  async inOpenTabs(turn: TurnRecord): Promise<Finding | undefined> {
    const couldHold = ({ tab }: Binding): boolean => {
      const shown = tab && conversationIn(tab)?.conversationId;
      if (turn.identity?.namespace === 'chatgpt.conversation') return shown === turn.identity.conversationId;
      return !shown || !this.isAnothers(turn, shown) || tab?.document?.documentId === turn.permit?.documentId;
    };
    const bindings = this.registry.connected(this.accounts.nameOf(turn.owner)).flatMap(Binding.allIn).filter(couldHold);
    const conversationId = turn.identity?.namespace === 'chatgpt.conversation' ? turn.conversationId : undefined;
    const findings = await Promise.allSettled(
      bindings.map((binding) => this.watchIn(turn.key, binding, { conversationId, stay: false })),
    );
    return findings.flatMap((one) => (one.status === 'fulfilled' && one.value.status !== 'absent' ? one.value : []))[0];
  }

  async look(key: string, provider: Provider, how: Look): Promise<Finding> {
    const turn = this.base.journal.turns.get(key);
    const { identity } = turn;
    if (turn.request.temporary) {
      const page = await this.targets.temporaryChatOf(turn);
      return { ...(await this.watchIn(key, page, { stay: true, trustPage: how.trustPage })), isFresh: true };
    }
    const known = how.vouchedIn ?? conversationOf(turn) ?? (identity && this.targets.directory.resolve(identity));
    if (known?.namespace !== 'chatgpt.conversation') return this.forNewChat(turn, provider, how);
    const finding = await this.inConversation(turn, provider, known, how);
    const mayBeMisled = identity?.namespace === 'chatgpt.bootstrap' && finding.isFresh && !how.vouchedIn;
    if (finding.status !== 'absent' || !mayBeMisled) return finding;
    const elsewhere = await this.inNewestChats(turn, provider, how);
    return elsewhere.binding ? elsewhere : finding;
  }

  private inConversation(turn: TurnRecord, provider: Provider, identity: Identity, look: Look) {
    const { key, request, permit, sentAt = 0 } = turn;
    const followed = this.progressStore.find(key)?.binding?.documentId ?? permit?.documentId;
    const earlier = new Set(provider.tabs.map((tab) => tab.document?.documentId));
    const isStale = ({ documentId, loadedAt, isGenerating, lastTurnId }: DocumentState): boolean => {
      if (this.gate.isPageInUse(targetIdOf(identity), key)) return false;
      if (look.fresh) return earlier.has(documentId);
      return documentId !== followed && loadedAt < sentAt && !isGenerating && lastTurnId === permit?.baseline;
    };
    const how: Opening = {
      need: 'read',
      create: true,
      ownedOnly: request.origin === 'ask' && !request.manual,
      clientId: request.clientId,
      preferredDocumentId: look.fresh ? undefined : followed,
      isStale,
    };
    return this.targets.use(provider, identity, how, async (binding): Promise<Finding> => {
      const conversationId = identity.namespace === 'chatgpt.conversation' ? identity.conversationId : undefined;
      const overrides = { conversationId, trustPage: look.trustPage, vouched: look.vouchedIn && true, stay: true };
      return {
        ...(await this.watchIn(key, binding, overrides)),
        isFresh: look.fresh && !earlier.has(binding.documentId),
      };
    });
  }

  private async forNewChat(turn: TurnRecord, provider: Provider, how: Look): Promise<Finding> {
    const { key, identity, permit } = turn;
    const ownTab = () => identity && tabsOf(provider, identity)[0];
    const isHeard = (): boolean => ownTab()?.status !== 'loaded' || ownTab()?.document !== undefined;
    await this.base.signals.until([TOPICS.providers], isHeard, { deadlineMs: SCRIPT_DEADLINE_MS });
    const open = await this.inOpenTabs(turn);
    if (open && !how.fresh) return open;
    if (this.base.journal.turns.get(key).conversationId) return this.look(key, provider, how);
    const presser = permit && new Binding(provider, permit.documentId);
    const fallback: Finding = open ?? { binding: presser?.tab && presser, status: 'absent' };
    if (fallback.binding && !how.fresh) return fallback;
    const listed = await this.inNewestChats(turn, provider, how);
    return { ...(listed.binding ? listed : fallback), isThorough: listed.isThorough, isFresh: true };
  }

  private isAnothers(turn: TurnRecord, conversationId: string): boolean {
    const first = this.base.journal.turns.sentIn(conversationId, 'first');
    if (!first || first.key === turn.key) return false;
    return first.identity?.namespace === 'chatgpt.bootstrap' || (first.sentAt ?? 0) < (turn.sentAt ?? 0);
  }

  /** A chat that died on its provisional address can be found only by opening the newest of the account's list. */
  private async inNewestChats(turn: TurnRecord, provider: Provider, { isForResend }: Look): Promise<Finding> {
    const { key, identity, request, userMessageId } = turn;
    if (identity?.namespace !== 'chatgpt.bootstrap' || !(request.marker || userMessageId)) return { status: 'absent' };
    const progress = this.progressStore.find(key);
    const lastShown = tabsOf(provider, identity).flatMap((tab) => conversationIn(tab)?.conversationId ?? []);
    // Only a fresh load shows that the server has what the pressing page shows.
    const isUnproven = ({ documentId }: DocumentState): boolean => documentId === turn.permit?.documentId;
    const lister: Identity = { ...identity, bootstrapKey: `${SEARCHER} ${identity.projectUrl}` };
    const pressedAt = (turn.sentAt ?? 0) - CLOCK_SKEW_MS;
    // A refusal is proof by itself, so it is not worth many loads.
    const needsProof = isForResend && !turn.refused;
    const list = (): Promise<ChatList> =>
      this.visit(
        provider,
        lister,
        () => true,
        (binding) =>
          needsProof ? listBackTo(binding, lister, pressedAt) : binding.run({ kind: 'list_chats', identity: lister }),
      );
    const listed = await list();
    // A chat that moves in the list between two of its pages can be on neither.
    const again = listed.isPaged ? (await list()).conversationIds : [];
    const older = new Set(idsOlderThan(listed, pressedAt));
    const candidates = [...new Set([...lastShown, ...listed.conversationIds, ...again])].filter(
      (id) => !this.isAnothers(turn, id) && !(isForResend && older.has(id)),
    );
    const most = needsProof ? NEWEST_CHATS_FOR_RESEND : NEWEST_CHATS;
    const isShort =
      listed.hasMore === undefined && identity.projectUrl === CHATGPT_HOME && listed.conversationIds.length < LIST_PAGE;
    const reachesPress = listed.hasMore === false || older.size > 0 || isShort;
    let isThorough = listed.isListed === true && reachesPress && candidates.length <= most;
    for (const conversationId of candidates.slice(0, most)) {
      if (progress?.isRuledOut(conversationId) || this.isAnothers(turn, conversationId)) continue;
      await this.base.signals.pause(this.base.settings.config.pacing.minGapMs);
      const chat = conversationTarget({ conversationId, conversationUrl: conversationUrlOf(conversationId) });
      try {
        const finding = await this.visit(provider, chat, isUnproven, (binding) =>
          this.watchIn(key, binding, { conversationId, baseline: undefined, stay: false }),
        );
        if (finding.status !== 'absent') return { ...finding, isFresh: true };
        progress?.ruleOut(conversationId);
      } catch (error) {
        if (!hasCode(error, 'cannot_load', UNAVAILABLE)) throw error;
        isThorough = false;
      }
    }
    return { status: 'absent', isThorough };
  }

  /** In a tab that is closed again as soon as no turn needs it. */
  private async visit<Value>(
    provider: Provider,
    identity: Identity,
    isStale: Opening['isStale'],
    work: (binding: Binding) => Promise<Value>,
  ) {
    const how: Opening = { need: 'read', create: true, ownedOnly: true, clientId: SEARCHER, isStale };
    const [value, { tab }] = await this.targets.use(
      provider,
      identity,
      how,
      async (binding) => [await work(binding), binding] as const,
    );
    if (tab) await this.targets.pool.release(provider, tab, SEARCHER);
    return value;
  }
}
