import { Session } from './api/session.js';
import { Views } from './api/views.js';
import type { Base } from './base.js';
import { Evidence } from './follow/evidence.js';
import { Follower } from './follow/follower.js';
import { keepFollowing } from './follow/followers.js';
import { ManualWatch } from './follow/manual.js';
import { ProgressStore } from './follow/progress.js';
import { Search } from './follow/search.js';
import { keepPruning } from './journal/prune.js';
import { Accounts } from './providers/accounts.js';
import { Registry } from './providers/registry.js';
import { Holds } from './queue/holds.js';
import { Pacing } from './queue/pacing.js';
import { Readers } from './queue/readers.js';
import { Scheduler } from './queue/scheduler.js';
import { Sender } from './queue/sender.js';
import { Slots } from './queue/slots.js';
import { Sends } from './sends/sends.js';
import { Targets } from './targets/targets.js';
import { isIn } from './turns/phases.js';

/** The whole broker but for its socket and files. It takes up the journal's unsettled turns at once. */
export function startBroker(base: Base, shutDown: () => void): { openSession(): Session } {
  const registry = new Registry(base);
  const accounts = new Accounts(registry);
  const pacing = new Pacing(base);
  const progressStore = new ProgressStore(base.signals);
  const slots = new Slots(base, accounts, pacing, progressStore);
  const targets = new Targets(base, registry, accounts, {
    rateLimit: (account) => pacing.rateLimit(account),
    isOutdated: () => false,
    takenTargets: () => slots.takenTargets(),
  });
  const sends = new Sends(base, registry, pacing);
  const holds = new Holds(base, registry, pacing);
  const readers = new Readers(registry, accounts, holds, pacing, slots);
  const evidence = new Evidence(base.journal, accounts, targets.directory, sends.leftovers, progressStore, readers);
  const search = new Search(base, registry, accounts, targets, progressStore, evidence, readers);
  const sender = new Sender(base, registry, targets, sends, search, holds, pacing);

  keepFollowing(
    base.journal,
    progressStore,
    (turn) => new Follower(base, registry, accounts, search, readers, progressStore.of(turn.key), turn),
  );
  new ManualWatch(base, registry, accounts, search);
  for (const turn of base.journal.turns.unsettled()) if (isIn(turn, 'filling')) void sends.revokeStranded(turn.key);
  new Scheduler(base, accounts, targets, progressStore, pacing, holds, slots, sender);
  keepPruning(base);

  const views = new Views(base.journal, progressStore, accounts);
  const browsers = { registry, accounts, targets, sends };
  const turns = { progressStore, evidence, search, pacing, slots, holds, readers, views };
  return { openSession: () => new Session({ ...base, ...browsers, ...turns, shutDown }) };
}
