// Looks for a message that may have been sent. Not seeing it here proves nothing: absence.ts gives such proof.

import { ruleOf } from '../../../shared/errors.js';
import { conversationTarget, urlOf } from '../../../shared/identity.js';
import { CHATGPT_HOME, conversationUrlOf } from '../../../shared/place.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Sighting } from '../../../shared/wire/page-reports.js';
import type { Watch } from '../../../shared/wire/provider/command-parts.js';
import type { Base } from '../base.js';
import type { TurnRecord } from '../journal/records.js';
import type { ProgressStore } from '../live/progress.js';
import type { Accounts } from '../providers/accounts.js';
import { Binding } from '../providers/binding.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { conversationIn, tabsOf } from '../providers/tabs.js';
import { watchOf } from '../sends/message.js';
import { TOPICS } from '../signals.js';
import { isAmong, type Pages } from '../targets/freshness.js';
import { type Opening, SCRIPT_DEADLINE_MS } from '../targets/opener.js';
import type { Targets } from '../targets/targets.js';
import { conversationOf, destinationOf, isNewChat } from '../turns/destination.js';
import { isFromPort } from '../turns/origin.js';
import { isAnothersChat, newestIdsFirst } from './chat-list.js';
import type { Evidence } from './evidence.js';

export const NEWEST_CHATS = 5;
const SEARCHER = 'tabtether.search';

export interface Look {
  /** Load the conversation anew, rather than ask the page that is open. */
  fresh: boolean;
  trustPage?: boolean;
  /** Where a person says that the prompt is. */
  vouchedIn?: Identity;
}

export interface Finding {
  binding?: Binding;
  status: Sighting['status'];
  /** It rests on what the server holds now. */
  isFresh?: boolean;
}

type InPage<Value> = (page: Binding, identity: Identity) => Promise<Value>;

export class Search {
  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly accounts: Accounts,
    private readonly targets: Targets,
    private readonly progressStore: ProgressStore,
    private readonly evidence: Evidence,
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

  /** The account's open tabs that show the message. One that does not answer is passed over. */
  async inOpenTabs(turn: TurnRecord): Promise<Finding[]> {
    const destination = destinationOf(turn);
    const conversationId = destination.kind === 'conversation' ? destination.conversationId : undefined;
    const couldHold = ({ tab, documentId }: Binding): boolean => {
      const shown = tab && conversationIn(tab)?.conversationId;
      if (conversationId) return shown === conversationId;
      return !shown || !isAnothersChat(this.base.journal, turn, shown) || documentId === turn.permit?.documentId;
    };
    const bindings = this.registry.connected(this.accounts.nameOf(turn.owner)).flatMap(Binding.allIn).filter(couldHold);
    const findings = await Promise.allSettled(
      bindings.map((binding) => this.watchIn(turn.key, binding, { conversationId, stay: false })),
    );
    return findings.flatMap((one) => (one.status === 'fulfilled' && one.value.status !== 'unseen' ? one.value : []));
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
    const overrides = {
      conversationId: known.conversationId,
      trustPage: how.trustPage,
      vouched: how.vouchedIn && true,
    };
    const finding = await this.inConversation(turn, provider, known, how.fresh, async (page, isFresh) => ({
      ...(await this.watchIn(key, page, { ...overrides, stay: true })),
      isFresh,
    }));
    // A new chat's address can have named another chat.
    const mayBeMisled = isNewChat(turn) && finding.isFresh && !how.vouchedIn;
    if (finding.status !== 'unseen' || !mayBeMisled) return finding;
    const elsewhere = await this.inNewestChats(turn, provider);
    return elsewhere.binding ? elsewhere : finding;
  }

  /** With `fresh` the page is loaded anew, unless another turn is using it. `work` is told which. */
  inConversation<Value>(
    turn: TurnRecord,
    provider: Provider,
    identity: Identity,
    fresh: boolean,
    work: (page: Binding, isFresh: boolean) => Promise<Value>,
  ): Promise<Value> {
    const { key, request, permit } = turn;
    const followed = this.progressStore.find(key)?.binding?.documentId ?? permit?.documentId;
    const earlier = this.targets.freshness.pagesNow();
    const how: Opening = {
      need: 'read',
      create: true,
      ownedOnly: !isFromPort(turn) && !request.manual,
      clientId: request.clientId,
      preferredDocumentId: fresh ? undefined : followed,
      urgency: 'search',
      purpose: fresh ? { to: 'prove', key, earlier } : { to: 'follow', key, turn, followed },
    };
    return this.targets.use(provider, identity, how, (page) =>
      work(page, fresh && !isAmong(earlier, page.tab?.document)),
    );
  }

  private async forNewChat(turn: TurnRecord, provider: Provider, how: Look): Promise<Finding> {
    const { key, identity, permit } = turn;
    const ownTab = () => identity && tabsOf(provider, identity)[0];
    const isHeard = (): boolean => ownTab()?.status !== 'loaded' || ownTab()?.document !== undefined;
    await this.base.signals.until([TOPICS.providers], isHeard, { deadlineMs: SCRIPT_DEADLINE_MS });
    const [open] = await this.inOpenTabs(turn);
    if (open && !how.fresh) return open;
    if (this.base.journal.turns.get(key).conversationId) return this.look(key, provider, how);
    const presser = permit && new Binding(provider, permit.documentId);
    const fallback: Finding = open ?? { binding: presser?.tab && presser, status: 'unseen' };
    if (fallback.binding && !how.fresh) return fallback;
    const listed = await this.inNewestChats(turn, provider);
    return { ...(listed.binding ? listed : fallback), isFresh: true };
  }

  /** A chat that died on its provisional address can be found only by opening the newest of the account's list. */
  private async inNewestChats(turn: TurnRecord, provider: Provider): Promise<Finding> {
    const { key, request, userMessageId } = turn;
    if (!request.marker && !userMessageId) return { status: 'unseen' };
    const progress = this.progressStore.find(key);
    const lastShown = this.shownInOwnTab(turn, provider);
    const { chats } = await this.inList(turn, provider, (page, identity) => page.run({ kind: 'list_chats', identity }));
    const isCandidate = (id: string): boolean => !isAnothersChat(this.base.journal, turn, id);
    const ids = new Set([...lastShown, ...newestIdsFirst(chats)]);
    for (const conversationId of [...ids].filter(isCandidate).slice(0, NEWEST_CHATS)) {
      if (progress?.isRuledOut(conversationId) || !isCandidate(conversationId)) continue;
      const finding = await this.inChat(turn, provider, conversationId, (page) =>
        this.watchIn(key, page, { conversationId, baseline: undefined, stay: false }),
      );
      if (finding?.status === 'unseen') progress?.ruleOut(conversationId);
      else if (finding) return { ...finding, isFresh: true };
    }
    return { status: 'unseen' };
  }

  /** The conversation that a new chat's own tab has come to, which the list may not have yet. */
  shownInOwnTab({ identity }: TurnRecord, provider: Provider): string[] {
    return identity ? tabsOf(provider, identity).flatMap((tab) => conversationIn(tab)?.conversationId ?? []) : [];
  }

  /** In a fresh load of the page on which the turn's chat was to start. */
  inList<Value>(turn: TurnRecord, provider: Provider, work: InPage<Value>): Promise<Value> {
    const projectUrl = turn.identity ? urlOf(turn.identity) : CHATGPT_HOME;
    const lister: Identity = { namespace: 'chatgpt.bootstrap', bootstrapKey: `${SEARCHER} ${projectUrl}`, projectUrl };
    return this.visit(turn, provider, lister, this.targets.freshness.pagesNow(), work);
  }

  /** For a page that is to load more of its list. */
  awaitLoad({ id }: Provider): Promise<void> {
    return this.targets.budget.take(this.registry.accountOfProvider(id), 'search');
  }

  /** Opens one chat of the list, after the pacing gap. Gives nothing if it does not load. */
  async inChat<Value>(turn: TurnRecord, provider: Provider, conversationId: string, work: InPage<Value>) {
    await this.base.signals.pause(this.base.settings.config.pacing.minGapMs);
    const chat = conversationTarget({ conversationId, conversationUrl: conversationUrlOf(conversationId) });
    // Only a fresh load shows that the server has what the pressing page shows.
    const presser: Pages = new Set(turn.permit ? [turn.permit.documentId] : []);
    return this.visit(turn, provider, chat, presser, work).catch((error: unknown) =>
      ruleOf(error).isUnopened ? undefined : Promise.reject(error),
    );
  }

  /** Runs `work` in a page that is none of the `earlier` ones. Its tab is closed as soon as no turn needs it. */
  private async visit<Value>(
    { key }: TurnRecord,
    provider: Provider,
    identity: Identity,
    earlier: Pages,
    work: InPage<Value>,
  ) {
    const purpose = { to: 'prove', key, earlier } as const;
    const how: Opening = {
      need: 'read',
      create: true,
      ownedOnly: true,
      clientId: SEARCHER,
      purpose,
      urgency: 'search',
    };
    const [value, { tab }] = await this.targets.use(
      provider,
      identity,
      how,
      async (binding) => [await work(binding, identity), binding] as const,
    );
    if (tab) await this.targets.pool.release(provider, tab, SEARCHER);
    return value;
  }
}
