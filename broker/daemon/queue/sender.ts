import { hasCode, TabtetherError, toErrorInfo } from '../../../shared/errors.js';
import { isLimit, ruleFor } from '../../../shared/troubles.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { DocumentState } from '../../../shared/wire/page-reports.js';
import type { Base } from '../base.js';
import type { Hold, Holds } from '../blocks/holds.js';
import type { Pacing } from '../blocks/pacing.js';
import type { ResendProof } from '../follow/resend-proof.js';
import type { Search } from '../follow/search.js';
import type { TurnRecord } from '../journal/records.js';
import type { Binding } from '../providers/binding.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { TabTrouble } from '../providers/tab-trouble.js';
import { storePromptFile } from '../sends/message.js';
import type { Sends } from '../sends/sends.js';
import { TOPICS } from '../signals.js';
import type { Opening } from '../targets/opener.js';
import type { Targets } from '../targets/targets.js';
import { isNewChat, pageSharedWith } from '../turns/destination.js';
import { keptTool } from '../turns/kept-options.js';
import { newestResendOf } from '../turns/resends.js';
import { endUnsent } from '../turns/transitions.js';
import type { Prewarm } from './prewarm.js';

/** A page that has refused this often may only be out of date. */
const REPEATS_BEFORE_RELOAD = 3;
/** In units of `retryMs`. */
const DRAFT_RETURN_PAUSES = 5;

/** Spares the journal an attempt for each try while a person is still typing, or an answer is still running. */
function refuseIfUnchanged(hold: Hold | undefined, { tab, provider, documentId }: Binding): void {
  if (hold?.documentId !== documentId || !tab?.document) return;
  const { code } = hold.error;
  const { hasDraft, isGenerating } = tab.document;
  const isUnchanged = (code === 'composer_not_empty' && hasDraft) || (code === 'provider_busy' && isGenerating);
  if (isUnchanged) throw new TabTrouble(hold.error, provider, tab);
}

export class Sender {
  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly targets: Targets,
    private readonly sends: Sends,
    private readonly search: Search,
    private readonly holds: Holds,
    private readonly pacing: Pacing,
    private readonly resendProof: ResendProof,
    private readonly prewarm: Prewarm,
  ) {}

  /** Takes one queued turn as far as its permit, or decides when it is tried again. It never throws. */
  async sendQueued(key: string, provider: Provider, identity: Identity): Promise<void> {
    try {
      await this.send(this.base.journal.turns.get(key), provider, identity);
      this.holds.clearTurn(key);
      this.holds.clearProvider(provider.id, 'sent');
      void this.prewarm.after(key, provider, identity);
    } catch (error) {
      await this.decide(key, provider, error).catch((failure: unknown) => {
        this.base.log.fault('putting a turn back', failure);
        this.holds.place(key, provider.id, failure);
      });
    }
  }

  private async send(turn: TurnRecord, provider: Provider, identity: Identity): Promise<void> {
    const { targets, holds } = this;
    const { key, request } = turn;
    if ((turn.isAttemptUsed || request.resend) && request.marker) {
      // A person may have pressed Send on the draft that an earlier attempt left.
      const status = (await this.search.inOpenTabs(turn))[0]?.status;
      if (this.base.journal.turns.get(key).state !== 'queued') return;
      if (status === 'pending') throw new TabtetherError('provider_busy', 'The prompt is being sent by hand.');
    }
    if (request.resend) await this.proveResend(turn, request.resend.of, provider);
    const tool = keptTool(this.base.journal, turn, identity);
    if (tool) this.base.journal.turns.change(this.base.journal.turns.get(key), { request: { ...request, tool } });
    const earlier = pageSharedWith(turn);
    if (earlier !== undefined) return this.sendInPageOf(earlier, turn, provider, identity);

    const hold = holds.ofTurn(key);
    const mayHaveMissed = (document: DocumentState): boolean =>
      (request.ifLastMessage !== undefined && document.loadedAt < turn.createdAt) ||
      targets.isStale(document, identity, turn.createdAt);
    let staleId: string | undefined;
    const isStale = (document: DocumentState): boolean => {
      // The notice may be about another model, or a rest that has ended. Only a fresh page can hold this turn.
      if (document.blocker) return true;
      // Not only the page that refused last, or two tabs of one target would take turns and neither be loaded.
      const isNoNewer =
        hold?.documentId && (hold.documentId === document.documentId || document.loadedAt < hold.placedAt);
      if (isNoNewer && this.mayBeOutOfDate(hold, document, identity)) return true;
      if (!mayHaveMissed(document)) return false;
      staleId = document.documentId;
      // A load could lose a person's draft, or cut off the answer that they are waiting for.
      return !document.hasDraft && (!document.isGenerating || targets.isBehind(document, identity));
    };
    await this.prewarm.take(provider, identity, request.clientId);
    const how: Opening = {
      need: 'write',
      create: true,
      ownedOnly: true,
      unused: true,
      clientId: request.clientId,
      isStale,
    };
    await targets.use(provider, identity, how, async (binding) => {
      holds.clearProvider(provider.id, 'opened');
      await this.awaitSavedDraft(hold, binding);
      refuseIfUnchanged(hold, binding);
      await this.dispatch(key, binding, identity, binding.documentId === staleId);
    });
  }

  private dispatch(key: string, binding: Binding, identity: Identity, isStale?: boolean): Promise<void> {
    return this.sends.dispatch(key, binding, identity, isStale).catch(async (error: unknown) => {
      if (hasCode(error, 'already_delivered')) await this.search.watchIn(key, binding, { stay: true });
      throw error;
    });
  }

  /** A conversation is fenced by its baseline at the click. A new chat has only this proof, so it must be recent. */
  private async proveResend(turn: TurnRecord, earlierKey: string, provider: Provider): Promise<void> {
    const { key, resendProvenAt } = turn;
    const { turns } = this.base.journal;
    const isProven = resendProvenAt !== undefined;
    const isOld = Math.abs(Date.now() - (resendProvenAt ?? 0)) > this.base.settings.config.timing.confirmMs;
    if (isProven && !(isOld && isNewChat(turn))) return;
    await this.resendProof.prove(turns.get(earlierKey), provider, isProven);
    turns.change(turns.get(key), { resendProvenAt: Date.now() }, { type: 'resend_proven' });
  }

  /** A running turn is steered in the page that shows it, and a temporary chat lives only in its own. */
  private async sendInPageOf(
    earlierKey: string,
    { key, request }: TurnRecord,
    provider: Provider,
    identity: Identity,
  ): Promise<void> {
    if (!request.temporary) {
      const how: Opening = {
        need: 'read',
        create: false,
        preferredDocumentId: this.base.journal.turns.get(earlierKey).permit?.documentId,
      };
      return this.targets.use(provider, identity, how, (binding) => this.dispatch(key, binding, identity));
    }
    const { turns } = this.base.journal;
    const page = await this.targets.temporaryChatOf(newestResendOf(turns, turns.get(earlierKey)));
    return this.targets.usePage(identity, () => this.dispatch(key, page, identity));
  }

  /** A person's draft and another's answer last long, so their pages are left alone for long. */
  private mayBeOutOfDate(hold: Hold, document: DocumentState, identity: Identity): boolean {
    const isOld = Date.now() - document.loadedAt >= this.base.settings.config.timing.silenceMs;
    if (hold.repeats < REPEATS_BEFORE_RELOAD) return false;
    if (hold.error.code === 'provider_busy') return isOld;
    if (hold.error.code !== 'composer_not_empty') return true;
    // A new chat shows only a copy of the draft, which the person may have cleared in another tab.
    return document.hasDraft && (isOld || identity.namespace === 'chatgpt.bootstrap');
  }

  /** After a reload, an empty composer does not show that the draft is gone: it can come back seconds late. */
  private async awaitSavedDraft(hold: Hold | undefined, binding: Binding): Promise<void> {
    if (hold?.error.code !== 'composer_not_empty' || hold.documentId === binding.documentId) return;
    const deadlineMs = this.base.settings.config.timing.retryMs * DRAFT_RETURN_PAUSES;
    await this.base.signals.until([TOPICS.providers], () => !binding.tab || binding.tab.document?.hasDraft, {
      deadlineMs,
    });
  }

  private async decide(key: string, provider: Provider, cause: unknown): Promise<void> {
    const { holds, pacing, registry } = this;
    const { journal } = this.base;
    const turn = journal.turns.get(key);
    if (turn.state !== 'queued') return;
    const error = toErrorInfo(cause);
    if (error.code === 'internal_error') this.base.log.fault('sending', cause);
    if (error.code === 'prompt_became_attachment' && !turn.promptFile) return this.attachPrompt(turn);
    if (cause instanceof TabTrouble && isLimit(error.code)) {
      return pacing.noteLimit(cause, registry.accountOfProvider(provider.id), turn.request.model);
    }
    const { repeats, waitingFor } = holds.place(key, provider.id, cause);
    const mayWait = error.code !== 'composer_not_empty' || turn.request.draft !== 'fail';
    if (!mayWait || repeats >= ruleFor(error.code).tries) endUnsent(journal, turn, error);
    else if (repeats === 1 && waitingFor !== 'browser' && waitingFor !== 'pacing') {
      journal.events.append({ type: 'waiting', detail: { waitingFor, code: error.code } }, turn);
    }
  }

  private async attachPrompt(turn: TurnRecord): Promise<void> {
    const promptFile = await storePromptFile(this.base.files, this.base.journal.texts.get(turn, 'prompt') ?? '');
    const now = this.base.journal.turns.get(turn.key);
    if (now.state !== 'queued') return;
    this.base.journal.db.transaction(() =>
      this.base.journal.texts.keepFiles(this.base.journal.turns.change(now, { promptFile }), [promptFile]),
    );
  }
}
