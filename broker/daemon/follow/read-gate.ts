import type { Trouble } from '../../../shared/wire/answer.js';
import type { TurnRecord } from '../journal/records.js';
import type { Binding } from '../providers/binding.js';
import type { Provider } from '../providers/provider.js';
import type { Wait } from '../turns/wait.js';

export type Reader = { provider: Provider; wait?: undefined } | { provider?: undefined; wait: Wait };

/** What following a turn asks of the queue, and tells it. */
export interface ReadGate {
  /** Where a sent turn can be read now: in the browser that sent it, or else in any other of its account. */
  readerFor(turn: TurnRecord, fresh: boolean): Reader;
  isPageInUse(targetId: string, exceptKey: string): boolean;
  noteReadStart(providerId: string): void;
  noteRead(turn: TurnRecord, providerId: string): void;
  /** Gives how often in a row this has happened. */
  noteFailedRead(turn: TurnRecord, providerId: string, cause: unknown): number;
  noteFailedTurn(turn: TurnRecord, page: Binding, trouble: Trouble): void;
  noteDelivery(turn: TurnRecord, providerId: string): void;
}
