import { isSettled } from '../../../shared/wire/turn.js';
import type { TurnRecord } from '../journal/records.js';
import { Scheduler } from '../queue/scheduler.js';
import type { Parts } from '../turns/parts.js';
import { isIn } from '../turns/phases.js';
import { Follower, isToBeFollowed } from './follower.js';
import { ManualWatch } from './manual.js';

/** Sets every unsettled turn going, now and whenever one is journaled. */
export function startTurns(parts: Parts): void {
  const { journal, targets, slots, progressStore, holds } = parts;
  /** By key, the nonce of the permit that is being followed. */
  const followed = new Map<string, string | undefined>();
  const manual = new ManualWatch(parts);

  function tend(turn: TurnRecord): void {
    const { key, permit } = turn;
    if (!isSettled(turn)) progressStore.of(key);
    else {
      progressStore.drop(key);
      holds.byTurn.delete(key);
      queueMicrotask(() => targets.pool.sweepReleased());
    }
    if (!isToBeFollowed(turn)) followed.delete(key);
    else if (!followed.has(key) || followed.get(key) !== permit?.nonce) {
      followed.set(key, permit?.nonce);
      void new Follower(parts, turn).run();
    }
    manual.note(turn);
  }

  targets.pool.findNeeded = () => {
    const taken = slots.takenTargets();
    return (targetId) => taken.has(targetId) || targets.lanes.isBusy(targetId);
  };
  journal.turns.onChange(tend);
  for (const turn of journal.turns.unsettled()) {
    tend(turn);
    if (isIn(turn, 'filling')) void parts.sends.revokeStranded(turn.key);
  }
  new Scheduler(parts);
}
