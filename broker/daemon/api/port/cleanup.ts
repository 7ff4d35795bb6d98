import { targetIdOf } from '../../../../shared/identity.js';
import type { Params } from '../../../../shared/wire/methods.js';
import { currentIdentity } from '../../targets/directory.js';
import { tabsOf } from '../../targets/opener.js';
import { targetIdsOf } from '../../targets/tabs.js';
import { targetIdsOfTurn } from '../../turns/destination.js';
import { DEFAULT_CLIENT } from '../../turns/keys.js';
import type { Services } from '../services.js';

type Uses = Pick<Services, 'journal' | 'registry' | 'targets'>;

/** Supervisors call this every second, so it works from heartbeats and writes nothing to the journal. */
export async function cleanUp(uses: Uses, { keep, account, clientId = DEFAULT_CLIENT }: Params<'target_cleanup'>) {
  const { registry, targets, journal } = uses;
  const kept = new Set(keep);
  const claimed = registry
    .connected(account)
    .flatMap((provider) =>
      provider.tabs.filter((tab) => tab.clients.includes(clientId)).map((tab) => ({ provider, tab })),
    );
  const unnamed = claimed.filter(({ tab }) => !targetIdsOf(tab).some((targetId) => kept.has(targetId)));
  for (const claim of claimed) if (!unnamed.includes(claim)) targets.pool.touch(claim.tab);
  if (unnamed.length === 0) return;

  const aliases = keep.flatMap((targetId) => targets.directory.find(targetId)?.alias ?? []).map(targetIdOf);
  const spared = new Set([...aliases, ...journal.turns.unsettled().flatMap(targetIdsOfTurn)]);
  const isSpared = (targetId: string): boolean => spared.has(targetId) || targets.isBusy(targetId);
  const unused = unnamed.filter(({ tab }) => !targetIdsOf(tab).some(isSpared));
  // What fails here is tried again by the next call.
  await Promise.allSettled(unused.map(({ provider, tab }) => targets.pool.release(provider, tab, clientId)));
}

export async function release({ registry, targets }: Uses, params: Params<'target_release'>): Promise<void> {
  const { targetId, clientId = DEFAULT_CLIENT } = params;
  const target = targets.directory.find(targetId);
  if (!target) return;
  const identity = currentIdentity(target);
  await targets.awaitIdle(targetIdOf(identity));
  for (const provider of registry.connected()) {
    for (const tab of tabsOf(provider, identity)) await targets.pool.release(provider, tab, clientId);
  }
}
