import type { Params } from '../../../../shared/wire/methods.js';
import { type DispatchResult, reasonFor } from '../../../../shared/wire/target-port.js';
import type { TurnRecord } from '../../journal/records.js';
import { TOPICS } from '../../signals.js';
import { findOrAddTombstone } from '../../turns/keys.js';
import { isPressed } from '../../turns/phases.js';
import type { Services } from '../services.js';

type Uses = Pick<Services, 'journal' | 'signals' | 'accounts' | 'pacing'>;

const CONFIRMATION_WAIT_MS = 5000;

/** A trouble that blocks the account counts as passing, because the broker keeps checking whether it has gone. */
export function reasonIn({ pacing }: Uses, account: string | undefined, code: string): ReturnType<typeof reasonFor> {
  return reasonFor(code, account !== undefined && pacing.waitIn(account, {})?.error?.code === code);
}

/** The verdict on a key, for its first caller and for any that repeats the call or lost the reply. */
export async function settleDispatch(uses: Uses, { key }: Params<'target_settle'>): Promise<DispatchResult> {
  const { journal, signals, accounts } = uses;
  findOrAddTombstone(journal, key);
  const turn = (): TurnRecord => journal.turns.get(key);
  const topics = [TOPICS.turn(key)];
  do {
    await signals.until(topics, () => isPressed(turn()) || turn().state === 'not_sent');
    const timeoutMs = Math.min(
      Math.max((turn().sentAt ?? 0) + CONFIRMATION_WAIT_MS - Date.now(), 0),
      CONFIRMATION_WAIT_MS,
    );
    await signals.until(topics, () => turn().state !== 'sending', { timeoutMs });
  } while (!isPressed(turn()) && turn().state !== 'not_sent');
  const settled = turn();
  return isPressed(settled)
    ? { mutation: 'attempted', confirmed: settled.confirmedAt !== undefined, key }
    : {
        mutation: 'not_attempted',
        ...reasonIn(uses, accounts.nameOf(settled.owner), settled.error?.code ?? 'cancelled'),
        key,
      };
}
