import { describeError, toErrorInfo } from '../../../shared/errors.js';
import type { Reservations } from '../live/reservations.js';
import { disconnected } from '../providers/provider.js';
import { PORT_WAIT_MS } from '../turns/origin.js';
import { errorOf, type Wait } from '../turns/wait.js';
import type { Candidate, Verdict } from './routes.js';

/** The target port's caller waits out a short pacing gap. Any other wait refuses the call. */
export function verdictOnPortWait(turn: Candidate, wait: Wait, reservations: Reservations): Verdict {
  const { waitingFor } = wait;
  if (waitingFor === 'browser') return { error: toErrorInfo(disconnected()) };
  if (waitingFor === 'conversation') {
    const isLive = turn.request.mode === 'recover' && wait.retryAt === undefined;
    const code = isLive ? 'provider_recovery_stop_pending' : 'provider_busy';
    return { error: describeError(code, 'Another turn is under way in this conversation.') };
  }
  // A turn with a reservation is sure of its slot, so it may wait out one gap after another.
  const giveUpAt = (reservations.has(turn.key) ? Date.now() : turn.createdAt) + PORT_WAIT_MS;
  // A slot that is only reserved may come back soon. One in which an answer runs is not worth waiting for.
  const retryAt = wait.retryAt ?? (reservations.isEmpty ? Infinity : giveUpAt);
  const isShort = waitingFor === 'pacing' && retryAt <= giveUpAt && Date.now() < giveUpAt;
  return isShort ? { wait: { waitingFor, retryAt } } : { error: errorOf(wait) };
}
