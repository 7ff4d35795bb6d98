import browser from 'webextension-polyfill';
import { BUILD, BUILD_FILE, IS_MANAGED } from '../../shared/version.js';
import type { BrokerAccess } from './link-status.js';
import { warn } from './real-tabs.js';

/** Stores the build that the last reload was meant to load. A browser disables an extension that reloads in a loop. */
const RELOADED_FOR = 'reloadedFor';

async function reloadIfFolderChanged(): Promise<void> {
  const inFolder = await (await fetch(browser.runtime.getURL(BUILD_FILE), { cache: 'no-store' })).text();
  const stored = await browser.storage.local.get([RELOADED_FOR, IS_MANAGED]);
  if (stored[IS_MANAGED] || inFolder === BUILD || inFolder === stored[RELOADED_FOR]) return;
  await browser.storage.local.set({ [RELOADED_FOR]: inFolder });
  browser.runtime.reload();
}

/** When the broker is of another build, `setup` may have put that build in the extension's folder too. */
export function reloadAfterUpgrade(broker: BrokerAccess): void {
  broker.onStatus((status) => {
    if (status.connected) browser.storage.local.remove(RELOADED_FOR).catch(warn);
    else if (status.problem?.code === 'version_mismatch') reloadIfFolderChanged().catch(warn);
  });
}
