import type { Sighting } from '../../../shared/wire/page-reports.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord } from '../journal/records.js';
import type { Progress } from '../live/progress.js';

const MAY_BE_CUT = 'ChatGPT showed an error while it wrote this answer, so its end may be missing.';

function noticeOf(journal: Journal, turn: TurnRecord, progress: Progress | undefined): Progress['notice'] {
  if (turn.state !== 'failed') return progress?.notice;
  return turn.error && { ...turn.error, partial: journal.texts.get(turn, 'partial') ?? '' };
}

/** After a reload, the page draws an answer that broke off exactly as it draws a whole one. */
export function withEarlierError(
  journal: Journal,
  turn: TurnRecord,
  progress: Progress | undefined,
  sighting: Sighting,
): Sighting {
  const { status, source, answer } = sighting;
  if (status !== 'done' || source !== 'page' || !answer) return sighting;
  const notice = noticeOf(journal, turn, progress);
  if (!notice?.partial) return sighting;
  const { code, message, partial } = notice;
  const hasGrown = answer.markdown !== partial;
  if (code === 'turn_failed' && !hasGrown) return { ...sighting, status: 'failed', trouble: { code, message } };
  // When only the connection was lost, the server went on: more text shows that.
  const isDoubtful = code === 'turn_failed' || (code === 'interrupted' && !hasGrown);
  return isDoubtful ? { ...sighting, answer: { ...answer, lossy: answer.lossy ?? MAY_BE_CUT } } : sighting;
}
