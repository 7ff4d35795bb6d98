import type { Params, Result } from '../../../shared/wire/methods.js';
import type { Turn } from '../../../shared/wire/turn.js';
import { topicsOf } from '../signals.js';
import { findOrAddTombstone } from '../turns/keys.js';
import { isLive } from '../turns/phases.js';
import type { Services } from './services.js';

type Uses = Pick<Services, 'journal' | 'signals' | 'progressStore' | 'views'>;

const NO_TEXT = { offset: 0, text: '' };

/** An `unknown` turn that is being looked for at this moment is worth waiting for. */
function isWaitOver({ journal, progressStore }: Uses, key: string): boolean {
  const turn = journal.turns.findUnsettled(key);
  return !turn || !isLive(turn) || (turn.state === 'unknown' && progressStore.find(key)?.wait !== undefined);
}

export async function awaitEnd(uses: Uses, { key, timeoutMs }: Params<'wait'>, signal?: AbortSignal): Promise<Turn> {
  findOrAddTombstone(uses.journal, key);
  await uses.signals.until(topicsOf(key), () => isWaitOver(uses, key), { timeoutMs, signal });
  return uses.views.whole(uses.journal.turns.get(key));
}

/** Gives what is new since `position`, as soon as there is something. */
export async function readProgress(
  uses: Uses,
  params: Params<'progress'>,
  signal?: AbortSignal,
): Promise<Result<'progress'>> {
  const { key, timeoutMs } = params;
  const { journal, progressStore } = uses;
  findOrAddTombstone(journal, key);
  const progress = progressStore.find(key);
  const positionNow = (): string => {
    const { waitingFor, retryAt } = progress?.wait ?? {};
    const mark = [journal.turns.findUnsettled(key)?.revision, waitingFor, retryAt].join();
    return [progress?.answer.position, progress?.thoughts.position, mark].join(' ');
  };
  const hasNews = (): boolean => isWaitOver(uses, key) || positionNow() !== params.position;
  await uses.signals.until(topicsOf(key), hasNews, { timeoutMs, signal });

  const [textAt, thoughtsAt] = params.position?.split(' ') ?? [];
  const ended = isWaitOver(uses, key);
  const turn = uses.views[ended ? 'whole' : 'outline'](journal.turns.get(key));
  const text = ended
    ? { offset: 0, text: turn.answer?.markdown ?? turn.partial ?? '' }
    : progress?.answer.since(textAt);
  return {
    turn,
    ended,
    position: positionNow(),
    text: text ?? NO_TEXT,
    thoughts: progress?.thoughts.since(thoughtsAt) ?? NO_TEXT,
  };
}
