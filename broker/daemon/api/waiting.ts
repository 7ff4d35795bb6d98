import type { Params, Result } from '../../../shared/wire/methods.js';
import type { Turn } from '../../../shared/wire/turn.js';
import { TOPICS } from '../signals.js';
import { findOrAddTombstone } from '../turns/keys.js';
import type { Parts } from '../turns/parts.js';
import { isLive } from '../turns/phases.js';
import { outlineOf, viewOf } from './views.js';

const NO_TEXT = { offset: 0, text: '' };

export const topicsOf = (key: string): string[] => [TOPICS.turn(key), TOPICS.news(key)];

/** An `unknown` turn that is being looked for at this moment is worth waiting for. */
function isWaitOver({ journal, progressStore }: Parts, key: string): boolean {
  const turn = journal.turns.findUnsettled(key);
  return !turn || !isLive(turn) || (turn.state === 'unknown' && progressStore.find(key)?.wait !== undefined);
}

export async function awaitEnd(parts: Parts, { key, timeoutMs }: Params<'wait'>, signal?: AbortSignal): Promise<Turn> {
  findOrAddTombstone(parts.journal, key);
  await parts.signals.until(topicsOf(key), () => isWaitOver(parts, key), { timeoutMs, signal });
  return viewOf(parts, parts.journal.turns.get(key));
}

/** Gives what is new since `position`, as soon as there is something. */
export async function readProgress(
  parts: Parts,
  params: Params<'progress'>,
  signal?: AbortSignal,
): Promise<Result<'progress'>> {
  const { key, timeoutMs } = params;
  const { journal, progressStore } = parts;
  findOrAddTombstone(journal, key);
  const progress = progressStore.find(key);
  const positionNow = (): string => {
    const { waitingFor, retryAt } = progress?.wait ?? {};
    const mark = [journal.turns.findUnsettled(key)?.revision, waitingFor, retryAt].join();
    return [progress?.answer.position, progress?.thoughts.position, mark].join(' ');
  };
  const hasNews = (): boolean => isWaitOver(parts, key) || positionNow() !== params.position;
  await parts.signals.until(topicsOf(key), hasNews, { timeoutMs, signal });

  const [textAt, thoughtsAt] = params.position?.split(' ') ?? [];
  const ended = isWaitOver(parts, key);
  const turn = (ended ? viewOf : outlineOf)(parts, journal.turns.get(key));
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
