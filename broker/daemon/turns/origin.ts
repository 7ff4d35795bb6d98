import type { TurnRecord } from '../journal/records.js';

/** How long a call of the target port waits for pacing before it is refused. */
export const PORT_WAIT_MS = 10_000;

/** A turn of the target port has a caller who waits, so it is sent within moments or not at all. */
export const isFromPort = ({ request }: Pick<TurnRecord, 'request'>): boolean => request.origin === 'port';

/** The time limit that a turn keeps when it is queued again. The port's own limit was only for the caller who waited. */
export function remainingSendBy(turn: TurnRecord): number | undefined {
  return !isFromPort(turn) && (turn.sendBy ?? 0) > Date.now() ? turn.sendBy : undefined;
}
