import type { Snapshot } from '../../../shared/wire/screens.js';

interface Power {
  requestKeepAwake(level: 'system'): void;
  releaseKeepAwake(): void;
}

/** A request outlives the worker, so every snapshot renews or releases it. Firefox has no such API. */
export function keepAwake(snapshot: Snapshot): void {
  const power = (globalThis as { chrome?: { power?: Power } }).chrome?.power;
  if (snapshot.connected && snapshot.status.keepAwake) power?.requestKeepAwake('system');
  else power?.releaseKeepAwake();
}
