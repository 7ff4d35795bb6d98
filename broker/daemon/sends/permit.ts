import { describeError, TabtetherError } from '../../../shared/errors.js';
import { targetIdOf } from '../../../shared/identity.js';
import type { DocumentState } from '../../../shared/wire/page-reports.js';
import type { ResultOf } from '../../../shared/wire/provider/commands.js';
import type { ProviderParams } from '../../../shared/wire/provider/provider.js';
import type { Journal } from '../journal/journal.js';
import { attemptIdOf, type TurnRecord } from '../journal/records.js';
import type { Registry } from '../providers/registry.js';
import { pageSharedWith } from '../turns/destination.js';
import { sendByPassed, takePermitBack } from '../turns/transitions.js';
import type { Wait } from '../turns/wait.js';
import { errorOf } from '../turns/wait.js';

/** The queue's last word on whether an account may press now. */
export interface PressGate {
  waitIn(account: string, model: string | undefined): Wait | undefined;
  notePress(account: string): void;
  isOutdated(document: DocumentState): boolean;
  hasSleptSinceAdmission(targetId: string): boolean;
  awaitsSignIn(providerId: string): boolean;
  /** Another turn of the account has just been pressed, and the server has not yet taken or refused it. */
  isPressUnanswered(account: string, exceptAttemptId: string): boolean;
}

/** Grants permits and takes them back. Whether a prompt can be sent twice is decided in this file. */
export class Permits {
  constructor(
    private readonly journal: Journal,
    private readonly registry: Registry,
    private readonly gate: PressGate,
  ) {}

  /** Grants the attempt's only permit. It is on disk before the reply: a crash may lose this send, but not repeat it. */
  arm(providerId: string, { attemptId, documentId, nonce, baseline }: ProviderParams<'arm'>): { nonce: string } {
    const { db, turns } = this.journal;
    const turn = turns.ofAttempt(attemptId);
    const isLive = turn?.state === 'sending' && attemptIdOf(turn) === attemptId;
    if (isLive && turn.permit?.nonce === nonce) return { nonce };
    if (!isLive || turn.permit || turn.offer?.documentId !== documentId || turn.offer.providerId !== providerId) {
      throw new TabtetherError('permit_refused', 'The attempt is no longer the live one.');
    }
    if (turn.sendBy !== undefined && Date.now() > turn.sendBy) throw TabtetherError.from(sendByPassed());
    const account = this.registry.accountOfProvider(providerId);
    const wait = this.gate.waitIn(account, turn.request.model);
    if (wait) throw new TabtetherError(wait.waitingFor === 'resume' ? 'paused' : 'paced', errorOf(wait).message);
    const { document, tabId } = this.registry.connection(providerId)?.tabShowing(documentId) ?? {};
    if (turn.offer.isStale || this.hasAged(turn, providerId, document)) {
      throw new TabtetherError('paced', 'The page may be out of date, so it is loaded again first.');
    }
    if (turn.request.resend && turn.request.resend.baseline !== baseline) {
      throw new TabtetherError('conversation_moved', 'The conversation has moved on since the first send.');
    }
    db.transaction(() => {
      const permit = { nonce, providerId, documentId, baseline, loadedAt: document?.loadedAt, tabId };
      const changes = { permit, offer: undefined, sentAt: Date.now(), draftLeft: undefined };
      this.gate.notePress(account);
      const fingerprint = turn.fingerprint ?? document?.fingerprint;
      turns.change(turn, { ...changes, fingerprint }, { type: 'armed', detail: { providerId, baseline } });
    });
    return { nonce };
  }

  /** The page was fit when the attempt began. Meanwhile the account may have changed, or the machine slept. */
  private hasAged(turn: TurnRecord, providerId: string, document: DocumentState | undefined): boolean {
    if (pageSharedWith(turn) !== undefined) return this.gate.awaitsSignIn(providerId);
    if (document && this.gate.isOutdated(document)) return true;
    const { identity } = turn;
    return identity?.namespace === 'chatgpt.conversation' && this.gate.hasSleptSinceAdmission(targetIdOf(identity));
  }

  /** Takes a document's word on its attempt, however late it comes. */
  settle({ attemptId, nonce, mutation, refusal }: ResultOf<'dispatch'>): void {
    const { turns } = this.journal;
    const turn = turns.ofAttempt(attemptId);
    if (!turn || attemptIdOf(turn) !== attemptId) return;
    const draftLeft = refusal?.draftLeft || undefined;
    if (!turn.permit) {
      // A revocation without word from the page had to assume that the draft is still there.
      if (!turn.offer && turn.draftLeft && !draftLeft) turns.change(turn, { draftLeft });
      return;
    }
    if (turn.permit.nonce !== nonce || turn.pressed) return;
    if (mutation === 'attempted') {
      turns.change(turn, { pressed: true }, { type: turn.state === 'unknown' ? 'late_report' : 'pressed' });
    } else if (turn.confirmedAt === undefined && (turn.state === 'sending' || turn.state === 'unknown')) {
      const cause = describeError(refusal?.code ?? 'permit_expired', refusal?.message ?? '');
      takePermitBack(this.journal, turn, cause, draftLeft);
    }
  }
}
