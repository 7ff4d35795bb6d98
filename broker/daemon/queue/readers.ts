import type { TurnRecord } from '../journal/records.js';
import type { Provider } from '../providers/provider.js';
import type { Parts } from '../turns/parts.js';
import { isInForce, noBrowser, toObstacle } from './holds.js';
import type { Obstacle } from './pacing.js';
import { targetIdsOfTurn } from './slots.js';

export type Reader = { provider: Provider; obstacle?: undefined } | { provider?: undefined; obstacle: Obstacle };

/** Where a sent turn can be read now: in the browser that sent it, or else in any other of its account. */
export function readerFor(parts: Parts, turn: TurnRecord, fresh: boolean): Reader {
  const { registry, accounts, holds, pacing, traffic } = parts;
  const account = accounts.nameOf(turn.owner);
  const presser = turn.permit && registry.connection(turn.permit.providerId);
  const providers = [presser ?? [], registry.connected(account)].flat();
  const provider = providers.find(({ id }) => !isInForce(holds.signInHold(id))) ?? providers[0];
  if (!provider) return { obstacle: noBrowser(account) };

  const needsNoLoad = !fresh && turn.permit && provider.tabShowing(turn.permit.documentId);
  const limit = needsNoLoad ? undefined : pacing.rateLimit(registry.accountOfProvider(provider.id));
  if (limit) return { obstacle: limit };
  const hold = [holds.signInHold(provider.id), holds.byTurn.get(turn.key)].find(isInForce);
  if (hold) return { obstacle: toObstacle(hold) };
  // A reload would cut off another turn's stream.
  const isInUse = fresh && targetIdsOfTurn(turn).some((targetId) => traffic.isPageInUse(targetId, turn.key));
  return isInUse ? { obstacle: { waitingFor: 'conversation' } } : { provider };
}
