// The running half of an upgrade: the broker is restarted, and each extension then finds itself refused and reloads.
import { existsSync, readFileSync } from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { TabtetherError } from '../../shared/errors.js';
import { BUILD_FILE } from '../../shared/version.js';
import { refusedIds, type Status } from '../../shared/wire/status.js';
import { Channel } from '../client/channel.js';
import { stopBroker } from '../client/client.js';
import { dialBroker } from '../client/reach-broker.js';
import type { Home } from '../home.js';
import { inPackage } from '../package-root.js';

/** A program or service of the earlier build may start its own broker in the gap. */
const MAX_RESTARTS = 3;
/** A refused extension tries again within 10 s, and only then looks whether its folder has changed. */
const RETURN_LIMIT_MS = 15_000;
const POLL_MS = 100;

export interface HandOver {
  /** A browser was using this home, so its extension is loaded already. */
  hadBrowser: boolean;
  /** One for each browser that did not come back by itself. */
  steps: string[];
  notes: string[];
}

const connectedIds = ({ providers }: Status): string[] =>
  providers.flatMap(({ id, connected }) => (connected ? id : []));

async function restartAs(build: string, channel: Channel): Promise<void> {
  for (let restarts = 0; restarts < MAX_RESTARTS; restarts++) {
    await stopBroker({ home: channel.home.dir });
    if ((await channel.call('status', {})).build === build) return;
  }
  throw new TabtetherError('version_mismatch', 'Another program keeps starting a broker of an earlier build.', {
    fix: 'End the programs that use an earlier tabtether, then run `tabtether setup` again.',
  });
}

/** Gives a step for each of these providers that is not connected in time. */
async function awaitReturn(ids: string[], channel: Channel): Promise<string[]> {
  for (const deadline = Date.now() + RETURN_LIMIT_MS; ; await pause(POLL_MS)) {
    const status = await channel.call('status', {});
    const missing = ids.filter((id) => !connectedIds(status).includes(id));
    if (missing.length > 0 && Date.now() < deadline) continue;
    return missing.map((id) => {
      const browser = status.providers.find((provider) => provider.id === id)?.browserProduct ?? id;
      return `Reload tabtether on the extensions page of ${browser}. Turns wait until then.`;
    });
  }
}

/** Has this package's build take over from whichever runs in the home. It starts no broker where none runs. */
export async function handOver(home: Home): Promise<HandOver> {
  // A socket with no lock beside it is forwarded from another machine, whose broker is not ours to restart.
  const isRunning = existsSync(home.lock) && (await dialBroker(home))?.destroy();
  if (!isRunning) return { hadBrowser: false, steps: [], notes: [] };
  const build = readFileSync(inPackage(BUILD_FILE), 'utf8');
  const channel = new Channel(home);
  try {
    const before = await channel.call('status', {});
    const isOtherBuild = before.build !== build;
    if (isOtherBuild) await restartAs(build, channel);
    const awaited = [...new Set([...(isOtherBuild ? connectedIds(before) : []), ...refusedIds(before)])];
    return {
      hadBrowser: awaited.length > 0,
      steps: await awaitReturn(awaited, channel),
      notes: isOtherBuild ? [`Upgraded from build ${before.build} to ${build}.`] : [],
    };
  } finally {
    channel.close();
  }
}
