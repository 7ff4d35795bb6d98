import type { ServerParts } from './api/client-methods.js';
import { Session } from './api/session.js';
import type { Base } from './base.js';
import { startTurns } from './follow/followers.js';
import { ProgressStore } from './follow/progress.js';
import { prune } from './journal/prune.js';
import { Accounts } from './providers/accounts.js';
import { Registry } from './providers/registry.js';
import { Holds } from './queue/holds.js';
import { Pacing } from './queue/pacing.js';
import { Slots } from './queue/slots.js';
import { Sends } from './sends/sends.js';
import { TOPICS } from './signals.js';
import { Targets } from './targets/targets.js';

const FIRST_PRUNE_MS = 5000;
const PRUNE_EVERY_MS = 6 * 60 * 60_000;

function keepPruning(base: Base): void {
  let cancel = (): void => {};
  const pruneIn = (ms: number): void => {
    cancel();
    cancel = base.signals.after(ms, () => {
      prune(base).catch((error: unknown) => base.log.fault('pruning', error));
      pruneIn(PRUNE_EVERY_MS);
    });
  };
  pruneIn(FIRST_PRUNE_MS);
  base.signals.on(TOPICS.config, () => pruneIn(0));
}

/** The whole broker but for its socket and files. It takes up the journal's unsettled turns at once. */
export function startBroker(base: Base, shutDown: () => void): { openSession(): Session } {
  const registry = new Registry(base);
  const accounts = new Accounts(registry);
  const pacing = new Pacing(base);
  const progressStore = new ProgressStore(base.signals);
  const parts: ServerParts = {
    ...base,
    registry,
    accounts,
    pacing,
    progressStore,
    targets: new Targets(base, registry, accounts, pacing),
    sends: new Sends(base, registry, pacing),
    holds: new Holds(base, registry, pacing),
    slots: new Slots(base, accounts, pacing, progressStore),
    shutDown,
  };
  startTurns(parts);
  keepPruning(base);
  return { openSession: () => new Session(parts) };
}
