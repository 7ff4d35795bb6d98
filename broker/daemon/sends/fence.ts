// What the page checks at the click. A kind of destination that has no case here does not compile.
import type { Fence, PageFence } from '../../../shared/wire/provider/command-parts.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord } from '../journal/records.js';
import { destinationOf } from '../turns/destination.js';
import { newestResendOf } from '../turns/resends.js';
import { watchOf } from './message.js';

type Fenced = Pick<TurnRecord, 'request' | 'identity' | 'fingerprint'>;

function pageFenceOf(journal: Journal, turn: Fenced): PageFence {
  const destination = destinationOf(turn);
  const watchOn = (key: string) => watchOf(journal, newestResendOf(journal.turns, journal.turns.get(key)));
  switch (destination.kind) {
    case 'new_chat':
    case 'new_temporary_chat':
      return { shows: 'empty_chat' };
    case 'conversation':
      return { shows: 'conversation', lastPromptId: turn.request.resend?.baseline };
    case 'temporary_follow_up':
      return { shows: 'temporary_chat', holding: watchOn(destination.earlierKey) };
    case 'steer':
      return { shows: 'running_turn', turn: watchOn(destination.earlierKey) };
  }
}

export function fenceOf(journal: Journal, turn: Fenced): Fence {
  return { fingerprint: turn.fingerprint ?? null, page: pageFenceOf(journal, turn) };
}
