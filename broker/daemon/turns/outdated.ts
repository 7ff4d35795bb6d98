// A journal that has gone backwards lacks the presses that came after it, so its word that a turn is unsent is void.

import { describeError } from '../../../shared/errors.js';
import type { Journal } from '../journal/journal.js';
import { MAX_SEARCHES } from './phases.js';
import { presumePressed } from './transitions.js';

const MAY_BE_SENT = {
  ...describeError('journal_lost', 'The journal went back to an older copy, and this turn may have been sent since.'),
  fix: '`tabtether resend KEY` looks for it. If it is not in ChatGPT, ask under a new key.',
};

/** Counts every turn that is not known to be delivered as pressed, so that none is queued, retried or resent. */
export function presumeSent(journal: Journal): void {
  journal.db.transaction(() => {
    for (const turn of journal.turns.undelivered()) {
      const noPage = { nonce: '', providerId: turn.owner?.providerId ?? '', documentId: '' };
      presumePressed(journal, turn, {
        // Without a baseline, no load can prove that the prompt is lost.
        permit: { ...(turn.permit ?? noPage), baseline: undefined },
        offer: undefined,
        refused: undefined,
        searches: turn.permit ? turn.searches : MAX_SEARCHES,
        sentAt: turn.sentAt ?? turn.createdAt,
        endedAt: turn.endedAt ?? Date.now(),
        error: MAY_BE_SENT,
      });
    }
  });
}
