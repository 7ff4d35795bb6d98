import { targetIdOf } from '../../../../shared/identity.js';
import type { Params } from '../../../../shared/wire/methods.js';
import type { TabReport } from '../../../../shared/wire/provider/provider.js';
import { prepareKeyOf } from '../../live/reservations.js';
import type { Provider } from '../../providers/provider.js';
import { bootstrapOf, tabsOf, targetIdsOf } from '../../providers/tabs.js';
import { currentIdentity } from '../../targets/directory.js';
import { targetIdsOfTurn } from '../../turns/destination.js';
import { DEFAULT_CLIENT } from '../../turns/keys.js';
import type { Services } from '../services.js';

type Uses = Pick<Services, 'journal' | 'registry' | 'targets' | 'slots'>;

async function releaseTab({ targets }: Uses, provider: Provider, tab: TabReport, clientId: string): Promise<void> {
  if (tab.clients.every((other) => other === clientId)) targets.directory.release(bootstrapOf(tab));
  for (const targetId of targetIdsOf(tab)) targets.pool.kept.forget(targetId, clientId);
  await targets.pool.release(provider, tab, clientId);
}

/** Supervisors call this every second, so it works from heartbeats and writes only when it frees a bootstrap key. */
export async function cleanUp(uses: Uses, { keep, account, clientId = DEFAULT_CLIENT }: Params<'target_cleanup'>) {
  const { registry, targets, journal } = uses;
  const bootstraps = keep.flatMap(
    (key) => (key.startsWith('chatgpt.bootstrap:') && targets.directory.newest(key)) || [],
  );
  const ledTo = bootstraps.flatMap(({ identity, alias }) => [identity, alias ?? identity]).map(targetIdOf);
  // A key that is in use again no longer keeps the chat of its first use.
  const kept = new Set([...keep.filter((key) => !targets.directory.find(key)?.newestId), ...ledTo]);
  targets.pool.kept.noteNamed(clientId, kept);
  const claimed = registry
    .connected(account)
    .flatMap((provider) =>
      provider.tabs.filter((tab) => tab.clients.includes(clientId)).map((tab) => ({ provider, tab })),
    );
  const unnamed = claimed.filter(({ tab }) => !targetIdsOf(tab).some((targetId) => kept.has(targetId)));
  for (const claim of claimed) if (!unnamed.includes(claim)) targets.pool.touch(claim.tab);
  if (unnamed.length === 0) return;

  const spared = new Set(journal.turns.unsettled().flatMap(targetIdsOfTurn));
  const isSpared = (targetId: string): boolean => spared.has(targetId) || targets.isBusy(targetId);
  const unused = unnamed.filter(({ tab }) => !targetIdsOf(tab).some(isSpared));
  for (const targetId of unused.flatMap(({ tab }) => targetIdsOf(tab)))
    uses.slots.reservations.free(prepareKeyOf(targetId));
  // What fails here is tried again by the next call.
  await Promise.allSettled(unused.map(({ provider, tab }) => releaseTab(uses, provider, tab, clientId)));
}

export async function release(uses: Uses, params: Params<'target_release'>): Promise<void> {
  const { registry, targets } = uses;
  const { targetId, clientId = DEFAULT_CLIENT } = params;
  const target = targets.directory.find(targetId);
  if (!target) return;
  const identity = currentIdentity(target);
  await targets.awaitIdle(targetIdOf(identity));
  uses.slots.reservations.free(prepareKeyOf(targetIdOf(identity)));
  targets.directory.release(target.identity);
  for (const provider of registry.connected()) {
    for (const tab of tabsOf(provider, identity)) await releaseTab(uses, provider, tab, clientId);
  }
}
