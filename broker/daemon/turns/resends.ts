import type { TurnRecord } from '../journal/records.js';
import type { TurnStore } from '../journal/turn-store.js';

export function newestResendOf(turns: TurnStore, turn: TurnRecord): TurnRecord {
  return turn.resentAs === undefined ? turn : newestResendOf(turns, turns.get(turn.resentAs));
}
