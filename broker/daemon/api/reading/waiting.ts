import type { Params, Result } from '../../../../shared/wire/methods.js';
import type { Turn } from '../../../../shared/wire/turn.js';
import { isSettled } from '../../../../shared/wire/turn.js';
import type { TurnRecord } from '../../journal/records.js';
import { topicsOf } from '../../signals.js';
import { findOrAddTombstone } from '../../turns/keys.js';
import { isLive } from '../../turns/phases.js';
import { standInFor } from '../../turns/resends.js';
import type { Services } from '../services.js';

type Uses = Pick<Services, 'journal' | 'signals' | 'progressStore' | 'chores' | 'views'>;

const NO_TEXT = { offset: 0, text: '' };

/** An `unknown` turn that is being looked for at this moment is worth waiting for, and so are a turn's chores. */
function isOver({ progressStore, chores }: Uses, turn: TurnRecord): boolean {
  if (isSettled(turn)) return !chores.isBusyWith(turn);
  return !isLive(turn) || (turn.state === 'unknown' && progressStore.find(turn.key)?.wait !== undefined);
}

/** Waits on the turn that stands for the key, which a resend may change meanwhile. Gives that turn. */
async function awaitTurn(
  uses: Uses,
  key: string,
  isReady: (turn: TurnRecord) => boolean,
  timeoutMs?: number,
  signal?: AbortSignal,
): Promise<TurnRecord> {
  const { turns } = uses.journal;
  findOrAddTombstone(uses.journal, key);
  const current = (): TurnRecord => standInFor(turns, turns.get(key));
  const endAt = performance.now() + (timeoutMs ?? Infinity);
  for (let turn = current(); ; turn = current()) {
    const watched = turn.key;
    const hasNews = (): boolean => isReady(turns.get(watched));
    const leftMs = timeoutMs === undefined ? undefined : Math.max(0, Math.ceil(endAt - performance.now()));
    await uses.signals.until(topicsOf(watched), hasNews, { timeoutMs: leftMs, signal });
    if (current().key === watched) return current();
  }
}

export async function awaitEnd(uses: Uses, { key, timeoutMs }: Params<'wait'>, signal?: AbortSignal): Promise<Turn> {
  return uses.views.whole(await awaitTurn(uses, key, (turn) => isOver(uses, turn), timeoutMs, signal));
}

/** Gives what is new since `position`, as soon as there is something. */
export async function readProgress(
  uses: Uses,
  params: Params<'progress'>,
  signal?: AbortSignal,
): Promise<Result<'progress'>> {
  const positionOf = ({ key, revision }: TurnRecord): string => {
    const progress = uses.progressStore.find(key);
    const { waitingFor, retryAt, error } = progress?.shownWait ?? {};
    const steps = progress?.toolUses?.map(({ isDone }) => Number(isDone)).join('');
    const mark = [revision, waitingFor, retryAt, error?.code, progress?.pendingWork, steps].join();
    return [progress?.answer.position, progress?.thoughts.position, mark].join(' ');
  };
  const before = uses.progressStore.find(params.key);
  const hasNews = (turn: TurnRecord): boolean => isOver(uses, turn) || positionOf(turn) !== params.position;
  const record = await awaitTurn(uses, params.key, hasNews, params.timeoutMs, signal);

  const progress = uses.progressStore.find(record.key) ?? before;
  const [textAt, thoughtsAt] = params.position?.split(' ') ?? [];
  const ended = isOver(uses, record);
  const turn = uses.views[ended ? 'whole' : 'outline'](record);
  const text = ended
    ? { offset: 0, text: turn.answer?.markdown ?? turn.partial ?? '' }
    : progress?.answer.since(textAt);
  return {
    turn,
    ended,
    position: positionOf(record),
    text: text ?? NO_TEXT,
    thoughts: progress?.thoughts.since(thoughtsAt) ?? NO_TEXT,
  };
}
