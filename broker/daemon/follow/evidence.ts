// What a sighting proves. Every verdict after the press is reached here, or by the follower for want of one.

import { randomUUID } from 'node:crypto';
import { describeError, type ErrorInfo } from '../../../shared/errors.js';
import { conversationUrlOf, isProvisionalId, placeOf } from '../../../shared/place.js';
import { mayLookAlike } from '../../../shared/same-text.js';
import { blocksOthers } from '../../../shared/troubles.js';
import type { Sighting } from '../../../shared/wire/page-reports.js';
import type { Receipt } from '../../../shared/wire/provider/replies.js';
import type { Blocks } from '../blocks/blocks.js';
import type { Step } from '../journal/event-store.js';
import type { Journal } from '../journal/journal.js';
import { attemptIdOf, type TurnRecord } from '../journal/records.js';
import type { TurnChanges } from '../journal/turn-store.js';
import type { ProgressStore } from '../live/progress.js';
import type { Accounts } from '../providers/accounts.js';
import { Binding } from '../providers/binding.js';
import type { Provider } from '../providers/provider.js';
import { TabTrouble } from '../providers/tab-trouble.js';
import type { Leftovers } from '../sends/leftovers.js';
import { typedText } from '../sends/message.js';
import type { Directory } from '../targets/directory.js';
import { addChore, addChoresOf } from '../turns/chores.js';
import { destinationOf, isNewChat } from '../turns/destination.js';
import { isIn, isPressed, isStopAsked } from '../turns/phases.js';
import { newestResendOf, resendIfAsked } from '../turns/resends.js';
import { breakOff, confirm, finish } from '../turns/transitions.js';
import { againstRequest, withUnseenSteer } from './as-asked.js';
import { withEarlierError } from './broken-answer.js';

const SETTLED: Receipt = { isSettled: true, needsWholeText: false };

type SoFar = Parameters<typeof breakOff>[3];

/** Whatever the cause, the key has had its press. */
export function failureOf(code: string, message: string): ErrorInfo {
  const error = describeError(code, message);
  if (!error.retryable) return error;
  return {
    ...error,
    retryable: false,
    fix: 'Once the cause has gone, `tabtether resend KEY` reads it again. To ask again, use a new key.',
  };
}

/** A person may have sent a manual turn from any page, so its project is not known. */
function urlOfNewChat(turn: TurnRecord, conversationId: string): string {
  const destination = destinationOf(turn);
  if (destination.kind !== 'new_chat' || turn.request.manual) return conversationUrlOf(conversationId);
  return `${destination.projectUrl.replace(/\/(project)?$/, '')}/c/${conversationId}`;
}

export class Evidence {
  constructor(
    private readonly journal: Journal,
    private readonly accounts: Accounts,
    private readonly directory: Directory,
    private readonly leftovers: Leftovers,
    private readonly progressStore: ProgressStore,
    private readonly blocks: Blocks,
  ) {}

  /** With `vouched`, a person has said where the prompt is, and so decided between keys with the same text. */
  apply(provider: Provider, given: Sighting, { vouched = false, isAsked = false } = {}): Receipt {
    const { journal, progressStore } = this;
    const watched = journal.turns.ofAttempt(given.attemptId);
    // A person may press the page's Retry on a refused prompt. Until its resend has a permit, that message is the resend's.
    const turn = watched && newestResendOf(journal.turns, watched);
    if (!turn || turn.state === 'done' || (turn !== watched && (turn.permit || !turn.request.marker))) return SETTLED;
    // Only a look that a person asks for brings back a turn that they gave up.
    if (turn.error?.code === 'abandoned' && !isAsked) return SETTLED;
    const isOfThisAttempt = isPressed(turn) && attemptIdOf(turn) === given.attemptId;
    if (!isOfThisAttempt && !turn.request.marker) return SETTLED;

    const progress = progressStore.find(turn.key);
    if (progress && !progress.isNews(given)) return { isSettled: false, needsWholeText: true };
    const { attemptId, documentId, sequence } = given;
    const sighting: Sighting = this.isThisKeys(turn, given, vouched)
      ? this.withSoundConversation(turn, withEarlierError(journal, turn, progress, given))
      : { attemptId, documentId, sequence, status: 'unseen', delivered: false };
    const page = new Binding(provider, documentId);
    if (sighting.status !== 'unseen') journal.db.transaction(() => this.advance(turn, sighting, page));
    const fits = progressStore.find(turn.key)?.note(sighting, page);
    return { isSettled: sighting.status === 'done', needsWholeText: !fits };
  }

  private isThisKeys(turn: TurnRecord, sighting: Sighting, vouched: boolean): boolean {
    const { userMessageId, conversationId, link } = sighting;
    if (sighting.status === 'unseen') return false;
    if (!isNewChat(turn) && conversationId && turn.conversationId && conversationId !== turn.conversationId)
      return false;
    if (userMessageId && userMessageId === turn.userMessageId) return true;
    if (userMessageId && turn.userMessageId && (turn.confirmedAt !== undefined || link !== 'marker')) return false;
    if (userMessageId && this.journal.turns.claiming(userMessageId)) return false;
    if (link !== 'text' || vouched) return true;
    const isRival = (other: TurnRecord): boolean =>
      other.key !== turn.key &&
      other.permit !== undefined &&
      other.userMessageId === undefined &&
      (other.conversationId ?? conversationId) === conversationId &&
      mayLookAlike(typedText(this.journal, other), typedText(this.journal, turn), sighting.source === 'page');
    return !this.journal.turns.unsettled().some(isRival);
  }

  /** The address bar can be wrong: a new chat's tab has been seen to land on another new chat's conversation. */
  private withSoundConversation(turn: TurnRecord, sighting: Sighting): Sighting {
    const { conversationId, source, status } = sighting;
    // Its id names nothing that can be loaded.
    if (turn.request.temporary) return { ...sighting, conversationId: undefined };
    if (!conversationId || !isNewChat(turn) || conversationId === turn.conversationId) return sighting;
    // The person may have clicked on another chat, and the address changes before the turns do.
    const hasMoved = source === 'page' && turn.conversationId && sighting.documentId === turn.permit?.documentId;
    if (hasMoved) return { ...sighting, conversationId: turn.conversationId };
    const first =
      source === 'page' && !turn.request.manual ? this.journal.turns.sentIn(conversationId, 'first') : undefined;
    const isUnsound = isProvisionalId(conversationId) || (first && isNewChat(first));
    return isUnsound
      ? { ...sighting, conversationId: undefined, status: status === 'done' ? 'stalled' : status }
      : sighting;
  }

  private advance(before: TurnRecord, sighting: Sighting, page: Binding): void {
    const { status, delivered, source, answer } = sighting;
    if (!delivered && !isPressed(before)) return;
    const turn = this.identify(before, sighting, page.provider);
    const progress = this.progressStore.find(turn.key);
    const text = answer?.markdown ?? (sighting.partial?.offset === 0 ? sighting.partial.text : '');
    const sofar = { partial: text || progress?.partial, lastActivityAt: progress?.lastActivityAt };
    // After Stop, some layouts show a cut answer exactly as they show a whole one.
    const isCutShort = source === 'page' && (isStopAsked(turn) || turn.state === 'stopped');
    const hasGoneStill = progress?.stopPressedIn && status === 'stalled' && !sighting.isLive && delivered;
    const hasStopped = (status === 'stopped' && !sighting.isStopUnconfirmed) || (status === 'done' && isCutShort);

    if (status === 'done' && answer && delivered && !isCutShort) {
      const isKept = placeOf(page.tab?.url ?? '').kind === 'conversation';
      finish(
        this.journal,
        turn,
        againstRequest(withUnseenSteer(turn, sighting, answer), turn.request, isKept, sighting.toolUses ?? []),
      );
      addChoresOf(this.journal, turn, answer);
    } else if (isIn(turn, 'stopped', 'failed')) this.updateEnded(turn, sighting, text);
    else if (hasStopped || hasGoneStill) this.stop(turn, sighting, sofar);
    else if (status === 'failed') this.fail(turn, sighting, page, sofar);
  }

  /** A page stops drawing at the press, while the server writes on until it hears of it. Only a load has that text. */
  private stop(turn: TurnRecord, { status, source, documentId }: Sighting, sofar: SoFar): void {
    const isPressingPage = this.progressStore.find(turn.key)?.stopPressedIn === documentId;
    const stopUnconfirmed = (isPressingPage && (source === 'page' || status !== 'stopped')) || undefined;
    breakOff(this.journal, turn, describeError('stopped', 'The answer was stopped before its end.'), sofar, {
      stopUnconfirmed,
    });
    if (isPressingPage && !turn.request.temporary)
      addChore(this.journal, { id: randomUUID(), kind: 'partial', key: turn.key });
    addChoresOf(this.journal, turn);
  }

  private fail(turn: TurnRecord, { trouble, isRefused }: Sighting, page: Binding, sofar: SoFar): void {
    const { code = 'turn_failed', message = 'ChatGPT reported that the turn failed.' } = trouble ?? {};
    const refused =
      (isRefused && turn.confirmedAt === undefined && page.documentId === turn.permit?.documentId) || undefined;
    const failed = breakOff(this.journal, turn, failureOf(code, message), sofar, { refused });
    if (trouble && blocksOthers(code)) {
      const { account } = this.accounts.ownerFor(page.provider.id);
      this.blocks.noteRefusal(new TabTrouble(trouble, page.provider, page.tab), account, turn);
      resendIfAsked(this.journal, failed);
    }
    addChoresOf(this.journal, turn);
  }

  private updateEnded(
    turn: TurnRecord,
    { status, source, isLive, isStopUnconfirmed, documentId }: Sighting,
    text: string,
  ): void {
    const { texts, turns } = this.journal;
    if (!turn.pruned && text.length > (texts.get(turn, 'partial') ?? '').length) texts.set(turn, 'partial', text);
    const isServersWord =
      source === 'stream' ? status === 'stopped' : !isLive && documentId !== turn.permit?.documentId;
    if (turn.stopUnconfirmed && isServersWord && !isStopUnconfirmed)
      turns.change(turn, { stopUnconfirmed: undefined }, { type: 'stop_confirmed' });
  }

  /** After a reload, the page alone may draw a steer as it draws any later prompt. */
  private markSteered({ request }: TurnRecord, { source }: Sighting): void {
    const running =
      source === 'page' && request.steers !== undefined && this.journal.turns.findUnsettled(request.steers);
    if (running && !running.steered) this.journal.turns.change(running, { steered: true });
  }

  /** Journals the message's ids, and the server's word that it has it. */
  private identify(turn: TurnRecord, sighting: Sighting, provider: Provider): TurnRecord {
    const { userMessageId, conversationId, delivered, link, source } = sighting;
    const changes: TurnChanges = {};
    let step: Step | undefined;
    // The id of a bubble that the server has not confirmed may be a stand-in.
    const isRealId = delivered || source === 'stream';
    if (userMessageId && isRealId && userMessageId !== turn.userMessageId) changes.userMessageId = userMessageId;
    if (sighting.isSteered && !turn.steered) changes.steered = true;
    if (conversationId && delivered && conversationId !== turn.conversationId) {
      const canonicalUrl = urlOfNewChat(turn, conversationId);
      Object.assign(changes, { conversationId, conversationUrl: canonicalUrl });
      step = { type: 'promoted', detail: { conversationId } };
      const alias = { namespace: 'chatgpt.conversation', conversationId, canonicalUrl } as const;
      if (turn.identity && isNewChat(turn)) this.directory.link(turn.identity, alias);
    }
    if (delivered && turn.confirmedAt === undefined) {
      changes.owner = turn.permit ? turn.owner : this.accounts.ownerFor(provider.id);
      // Marked text is nobody else's, and another attempt or page may have left a copy.
      const isFromOtherPage = turn.permit !== undefined && turn.permit.documentId !== sighting.documentId;
      const mayBeLeft = turn.request.marker !== undefined || turn.attempt > 1 || isFromOtherPage;
      if (turn.identity && turn.textPrint && !mayBeLeft)
        this.leftovers.noteSent(turn.identity, turn.textPrint, provider.registration.providerInstanceId);
      this.markSteered(turn, sighting);
      this.blocks.noteDelivery(this.accounts.ownerFor(provider.id).account, turn);
      return confirm(this.journal, turn, changes, { link, source, userMessageId, conversationId });
    }
    return Object.keys(changes).length > 0 ? this.journal.turns.change(turn, changes, step) : turn;
  }
}
