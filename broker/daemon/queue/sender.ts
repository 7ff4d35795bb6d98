import { hasCode, TabtetherError, toErrorInfo } from '../../../shared/errors.js';
import { MAX_TYPED_CHARACTERS } from '../../../shared/limits.js';
import { isLimit, ruleFor } from '../../../shared/troubles.js';
import type { Identity } from '../../../shared/wire/identity.js';
import type { Base } from '../base.js';
import type { Blocks } from '../blocks/blocks.js';
import type { ResendProof } from '../follow/resend-proof.js';
import type { Search } from '../follow/search.js';
import type { Block, TurnRecord } from '../journal/records.js';
import type { Reservations } from '../live/reservations.js';
import type { Binding } from '../providers/binding.js';
import type { Provider } from '../providers/provider.js';
import type { Registry } from '../providers/registry.js';
import { TabTrouble } from '../providers/tab-trouble.js';
import { storePromptFile, typedText } from '../sends/message.js';
import { mayPark } from '../sends/persons-draft.js';
import type { Sends } from '../sends/sends.js';
import { TOPICS } from '../signals.js';
import type { NewChats } from '../targets/new-chats.js';
import type { Opening } from '../targets/opener.js';
import type { Targets } from '../targets/targets.js';
import { isNewChat, pageSharedWith } from '../turns/destination.js';
import { keptTool } from '../turns/kept-options.js';
import { isFromPort } from '../turns/origin.js';
import { newestResendOf } from '../turns/resends.js';
import { endUnsent } from '../turns/transitions.js';
import { openingFor } from './opening.js';
import { portOpening } from './port-page.js';
import type { Route } from './routes.js';

/** In units of `retryMs`. */
const DRAFT_RETURN_PAUSES = 5;

/** Spares the journal an attempt for each try while a person is still typing, or an answer is still running. */
function refuseIfUnchanged(block: Block | undefined, { tab, provider, documentId }: Binding): void {
  if (block?.documentId !== documentId || !tab?.document) return;
  const { code } = block.error;
  const { hasDraft, isGenerating } = tab.document;
  const isUnchanged = (code === 'composer_not_empty' && hasDraft) || (code === 'provider_busy' && isGenerating);
  if (isUnchanged) throw new TabTrouble(block.error, provider, tab);
}

/** Makes one try at sending a queued turn. */
export class Sender {
  constructor(
    private readonly base: Base,
    private readonly registry: Registry,
    private readonly targets: Targets,
    private readonly sends: Sends,
    private readonly search: Search,
    private readonly blocks: Blocks,
    private readonly reservations: Reservations,
    private readonly resendProof: ResendProof,
    private readonly newChats: NewChats,
  ) {}

  /** Takes one queued turn as far as its permit, or decides when it is tried again. It never throws. */
  async sendQueued(key: string, route: Route): Promise<void> {
    const { provider, identity } = route;
    try {
      const turn = this.base.journal.turns.get(key);
      await (isFromPort(turn) ? this.sendForPort(turn, route) : this.send(turn, provider, identity));
      this.blocks.clearTurn(key);
      this.blocks.clearBrowser(provider.id, 'sent');
    } catch (error) {
      const providerId = error instanceof TabTrouble ? error.providerId : provider.id;
      await this.decide(key, providerId, error).catch((failure: unknown) => {
        this.base.log.fault('putting a turn back', failure);
        this.blocks.noteFailedTry(key, providerId, failure);
      });
    }
  }

  /** The caller waits, so each browser of the account is tried at once. */
  private async sendForPort(turn: TurnRecord, route: Route): Promise<void> {
    const { account, identity } = route;
    const how = await portOpening(this.targets, turn, route, this.reservations.takePage(turn.key));
    return this.targets.useAny(account, identity, how, (page) => {
      this.blocks.clearBrowser(page.provider.id, 'opened');
      return this.dispatch(turn.key, page, identity);
    });
  }

  private async send(turn: TurnRecord, provider: Provider, identity: Identity): Promise<void> {
    const { blocks } = this;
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

    const block = blocks.ofTurn(key);
    await this.newChats.use(provider, identity, openingFor(turn), async (binding) => {
      blocks.clearBrowser(provider.id, 'opened');
      await this.awaitSavedDraft(block, binding);
      const isParkable = block?.error.code === 'composer_not_empty' && mayPark(turn, provider, identity);
      if (!isParkable) refuseIfUnchanged(block, binding);
      await this.dispatch(key, binding, identity);
    });
  }

  private dispatch(key: string, binding: Binding, identity: Identity): Promise<void> {
    return this.sends.dispatch(key, binding, identity).catch(async (error: unknown) => {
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

  /** After a reload, an empty composer does not show that the draft is gone: it can come back seconds late. */
  private async awaitSavedDraft(block: Block | undefined, binding: Binding): Promise<void> {
    if (block?.error.code !== 'composer_not_empty' || block.documentId === binding.documentId) return;
    const deadlineMs = this.base.settings.config.timing.retryMs * DRAFT_RETURN_PAUSES;
    await this.base.signals.until([TOPICS.providers], () => !binding.tab || binding.tab.document?.hasDraft, {
      deadlineMs,
    });
  }

  /** After a failed try: blocks what the trouble's row says, and ends the turn if it is not to be tried again. */
  private async decide(key: string, providerId: string, cause: unknown): Promise<void> {
    const { blocks, registry } = this;
    const { journal } = this.base;
    const turn = journal.turns.get(key);
    if (turn.state !== 'queued') return;
    const error = toErrorInfo(cause);
    const { tries, waitingFor } = ruleFor(error.code);
    const mayWait = isFromPort(turn)
      ? error.code === 'paced'
      : error.code !== 'composer_not_empty' || turn.request.draft !== 'fail';
    if (error.code === 'internal_error') this.base.log.fault('sending', cause);
    const isTooLong = (): boolean =>
      error.code === 'send_button_disabled' && typedText(journal, turn).length > MAX_TYPED_CHARACTERS + 64;
    if ((error.code === 'prompt_became_attachment' || isTooLong()) && mayWait && !turn.promptFile)
      return this.attachPrompt(turn);
    if (cause instanceof TabTrouble && isLimit(error.code)) {
      blocks.noteLimit(cause, registry.accountOfProvider(providerId), turn.request.model);
      return mayWait ? undefined : endUnsent(journal, turn, error);
    }
    const { count } = blocks.noteFailedTry(key, providerId, cause);
    if (!mayWait || count >= tries) endUnsent(journal, turn, error);
    else if (count === 1 && waitingFor !== 'browser' && waitingFor !== 'pacing') {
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
