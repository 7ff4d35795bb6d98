import { isUnderWay, type Turn, type TurnEvent, type TurnState } from '../../../shared/wire/turn.js';

export const PHASES = ['queued', 'sending', 'generating'] as const;

/** A stretch of time in one state, in milliseconds since the turn was queued. */
export interface Span {
  state: TurnState;
  from: number;
  to: number;
}

interface Entry {
  state: TurnState;
  at: string | undefined;
}

/** All that is known without the timeline. It counts the time spent filling the composer as queued. */
function entriesFromTimes(turn: Turn): Entry[] {
  const entries: Entry[] = [
    { state: 'sending', at: turn.sentAt },
    { state: 'generating', at: turn.confirmedAt },
  ];
  const end = turn.endedAt ?? turn.lastActivityAt ?? turn.confirmedAt ?? turn.sentAt ?? turn.createdAt;
  return isUnderWay(turn.state) ? entries : [...entries, { state: turn.state, at: end }];
}

/** When the turn was last queued again after `not_sent`. Its time counts from then. */
export function lastRetryAt(timeline: TurnEvent[]): string | undefined {
  const states = timeline.filter(({ state }) => state);
  return states.findLast(({ state }, index) => state === 'queued' && states[index - 1]?.state === 'not_sent')?.at;
}

/** A turn can pass through a phase more than once, and only its timeline shows that. */
export function spansOf(turn: Turn, timeline: TurnEvent[], retriedAt = lastRetryAt(timeline)): Span[] {
  const recorded = timeline.flatMap(({ state, at }) => (state && at >= (retriedAt ?? '') ? [{ state, at }] : []));
  const start = Date.parse(retriedAt ?? turn.createdAt);
  const spans: Span[] = [];
  let open: Omit<Span, 'to'> = { state: 'queued', from: 0 };
  const closeAt = (time: number): number => {
    // The clock may have been set back between two events.
    const to = Math.max(open.from, time - start);
    if (isUnderWay(open.state)) spans.push({ ...open, to });
    return to;
  };
  for (const { state, at } of recorded.length > 0 ? recorded : entriesFromTimes(turn)) {
    if (at && state !== open.state) open = { state, from: closeAt(Date.parse(at)) };
  }
  closeAt(Date.now());
  return spans;
}

export function lengthOf(spans: Span[]): number {
  return spans.reduce((sum, { from, to }) => sum + to - from, 0);
}
