import type { Config } from '../../../shared/config.js';
import { backoff } from '../backoff.js';
import type { TurnRecord } from '../journal/records.js';
import type { Progress } from '../live/progress.js';

/** In units of `silenceMs` and of `researchMs`: how long a turn may get no further before a person is asked to look. */
const STALL_SILENCES = 10;
const STALL_RESEARCH_PAUSES = 120;

export interface Standing {
  turn: TurnRecord;
  progress: Progress;
  rereads: number;
  /** Since following began, since the page was last read anew, and since the turn last got further. */
  followedMs: number;
  sinceReadMs: number;
  sinceGrowthMs: number;
}

/** Endless while the turn waits for a person's answer, which may take any time. */
export function stallLimitMs({ pendingWork }: Progress, { silenceMs, researchMs }: Config['timing']): number {
  if (pendingWork === 'research') return researchMs * STALL_RESEARCH_PAUSES;
  return pendingWork === 'approval' || pendingWork === 'choice' ? Infinity : silenceMs * STALL_SILENCES;
}

/** How long to wait for news of a pressed turn before its page is loaded again. */
export function patienceMs(standing: Standing, timing: Config['timing']): number {
  const { turn, progress, rereads, followedMs, sinceReadMs, sinceGrowthMs } = standing;
  const { confirmMs, silenceMs, retryMs, researchMs } = timing;
  const { status = 'unseen', source, isStopUnconfirmed } = progress.seen ?? {};
  if (turn.state === 'unknown' && turn.searches) return backoff(confirmMs, turn.searches - 1, Infinity, 6);
  if (progress.isStalled)
    return Math.max(silenceMs * 8, researchMs * Number(progress.pendingWork === 'research')) - sinceReadMs;
  // A research report shows only after a load.
  if (progress.pendingWork === 'research') return researchMs - sinceReadMs;
  if (isStopUnconfirmed) return confirmMs;
  if (status === 'generating' || status === 'pending') {
    const mostSilences = progress.pendingWork ? 4 : 8;
    const quietMs = silenceMs * backoff(1, rereads, mostSilences);
    // However short the silence may be, a reload would end a request that is not out yet.
    const unsentMs = turn.confirmedAt === undefined ? confirmMs - followedMs : -Infinity;
    return Math.max(Math.min(quietMs, stallLimitMs(progress, timing) - sinceGrowthMs), unsentMs);
  }
  const isOnlyUnclear = source === 'page' && !progress.notice;
  // With no error to be seen, the request may not be out yet, and a reload would be the end of it.
  if (turn.confirmedAt === undefined && (status === 'unseen' || isOnlyUnclear || rereads > 0)) {
    return Math.max(confirmMs - followedMs, rereads > 0 ? retryMs : 0);
  }
  return backoff(retryMs, rereads + Number(isOnlyUnclear), silenceMs * 2, 3);
}
