import { isSettled } from '../../../shared/wire/turn.js';
import type { Journal } from '../journal/journal.js';
import type { TurnRecord } from '../journal/records.js';
import type { ProgressStore } from '../live/progress.js';
import { type Follower, isToBeFollowed } from './follower.js';

/** Gives every pressed turn one follower, now and whenever one is journaled. */
export function keepFollowing(
  { turns }: Journal,
  progressStore: ProgressStore,
  followerFor: (turn: TurnRecord) => Follower,
): void {
  /** By key, the nonce of the permit that is being followed. */
  const followed = new Map<string, string | undefined>();

  function tend(turn: TurnRecord): void {
    const { key, permit } = turn;
    if (isSettled(turn)) progressStore.drop(key);
    else progressStore.of(key);
    if (!isToBeFollowed(turn)) followed.delete(key);
    else if (!followed.has(key) || followed.get(key) !== permit?.nonce) {
      followed.set(key, permit?.nonce);
      void followerFor(turn).run();
    }
  }

  turns.onChange(tend);
  turns.unsettled().forEach(tend);
}
