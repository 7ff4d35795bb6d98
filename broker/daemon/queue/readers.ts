import type { TurnRecord } from '../journal/records.js';
import type { Provider } from '../providers/provider.js';
import type { Parts } from '../turns/parts.js';
import { isInForce, noBrowser, waitOf } from './holds.js';
import type { Wait } from './pacing.js';
import { targetIdsOfTurn } from './slots.js';

export type Reader = { provider: Provider; wait?: undefined } | { provider?: undefined; wait: Wait };

/** Where a sent turn can be read now: in the browser that sent it, or else in any other of its account. */
export function readerFor(parts: Parts, turn: TurnRecord, fresh: boolean): Reader {
  const { registry, accounts, holds, pacing, slots } = parts;
  const account = accounts.nameOf(turn.owner);
  const presser = turn.permit && registry.connection(turn.permit.providerId);
  const providers = [presser ?? [], registry.connected(account)].flat();
  const provider = providers.find(({ id }) => !isInForce(holds.signInHold(id))) ?? providers[0];
  if (!provider) return { wait: noBrowser(account) };

  const needsNoLoad = !fresh && turn.permit && provider.tabShowing(turn.permit.documentId);
  const limit = needsNoLoad ? undefined : pacing.rateLimit(registry.accountOfProvider(provider.id));
  if (limit) return { wait: limit };
  const hold = [holds.signInHold(provider.id), holds.byTurn.get(turn.key)].find(isInForce);
  if (hold) return { wait: waitOf(hold) };
  // A reload would cut off another turn's stream.
  const isInUse = fresh && targetIdsOfTurn(turn).some((targetId) => slots.isPageInUse(targetId, turn.key));
  return isInUse ? { wait: { waitingFor: 'conversation' } } : { provider };
}
