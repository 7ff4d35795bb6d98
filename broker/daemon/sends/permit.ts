import { describeError, TabtetherError } from '../../../shared/errors.js';
import type { ResultOf } from '../../../shared/wire/provider/commands.js';
import type { ProviderParams } from '../../../shared/wire/provider/provider.js';
import type { Blocks } from '../blocks/blocks.js';
import type { Pacing } from '../blocks/pacing.js';
import type { Journal } from '../journal/journal.js';
import { attemptIdOf } from '../journal/records.js';
import type { Registry } from '../providers/registry.js';
import type { Freshness } from '../targets/freshness.js';
import { pageSharedWith } from '../turns/destination.js';
import { isFromPort } from '../turns/origin.js';
import { endUnsent, sendByPassed, takePermitBack } from '../turns/transitions.js';
import { errorOf } from '../turns/wait.js';

/** Grants permits and takes them back. Whether a prompt can be sent twice is decided in this file. */
export class Permits {
  constructor(
    private readonly journal: Journal,
    private readonly registry: Registry,
    private readonly blocks: Blocks,
    private readonly pacing: Pacing,
    private readonly freshness: Freshness,
  ) {}

  /** Grants the attempt's only permit. It is on disk before the reply: a crash may lose this send, but not repeat it. */
  arm(providerId: string, { attemptId, documentId, nonce, baseline, quota }: ProviderParams<'arm'>): { nonce: string } {
    const { db, turns } = this.journal;
    const turn = turns.ofAttempt(attemptId);
    const isLive = turn?.state === 'sending' && attemptIdOf(turn) === attemptId;
    if (isLive && turn.permit?.nonce === nonce) return { nonce };
    if (!isLive || turn.permit || turn.offer?.documentId !== documentId || turn.offer.providerId !== providerId) {
      throw new TabtetherError('permit_refused', 'The attempt is no longer the live one.');
    }
    if (turn.sendBy !== undefined && Date.now() > turn.sendBy) throw TabtetherError.from(sendByPassed());
    const account = this.registry.accountOfProvider(providerId);
    if (quota) this.pacing.quotas.note(providerId, quota, turn.fingerprint);
    const wait = this.pacing.waitIn(account, turn.request);
    if (wait) throw new TabtetherError(wait.waitingFor === 'resume' ? 'paused' : 'paced', errorOf(wait).message);
    const { document, tabId } = this.registry.connection(providerId)?.tabShowing(documentId) ?? {};
    // A steer or a temporary follow-up cannot have its page loaded again, so it only waits for a sign-in.
    const hasAged =
      pageSharedWith(turn) === undefined
        ? this.freshness.hasAged(document, turn.identity)
        : this.blocks.ofSignIn(providerId) !== undefined;
    if (turn.offer.isStale || hasAged) {
      throw new TabtetherError('paced', 'The page may be out of date, so it is loaded again first.');
    }
    if (turn.request.resend && turn.request.resend.baseline !== baseline) {
      throw new TabtetherError('conversation_moved', 'The conversation has moved on since the first send.');
    }
    db.transaction(() => {
      const permit = { nonce, providerId, documentId, baseline, loadedAt: document?.loadedAt, tabId };
      const changes = { permit, offer: undefined, sentAt: Date.now(), draftLeft: undefined };
      this.pacing.notePress(account);
      const fingerprint = turn.fingerprint ?? document?.fingerprint;
      turns.change(turn, { ...changes, fingerprint }, { type: 'armed', detail: { providerId, baseline } });
    });
    return { nonce };
  }

  /** Journals a page's report that it pressed Send or gave its permit up, however late that comes. */
  settle({ attemptId, nonce, mutation, refusal }: ResultOf<'dispatch'>): void {
    const { db, turns } = this.journal;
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
      db.transaction(() => {
        takePermitBack(this.journal, turn, cause, draftLeft);
        // The port's caller may have been told `attempted`, and gone on to another prompt.
        if (isFromPort(turn)) endUnsent(this.journal, turns.get(turn.key), cause);
      });
    }
  }
}
