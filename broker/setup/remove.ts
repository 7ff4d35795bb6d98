import { existsSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { type Home, locateHome } from '../home.js';
import { BROWSERS } from '../platform/browsers.js';
import { putJson } from '../platform/files.js';
import { platformOf } from '../platform/index.js';
import type { Platform } from '../platform/platform.js';
import { namedRegistrations, type SetupOptions } from './choose.js';
import { copiesFor, copyExtension, extensionFolder, FAMILIES } from './extension-copy.js';
import { explainingFileErrors } from './install.js';
import { desktopOf, readRecord, recordPath, servedBy, wrapperPath } from './registration.js';
import { uninstallServices } from './service.js';

export interface RemovalResult {
  /** The registrations, files and folders that were deleted. */
  removed: string[];
  steps: string[];
  notes: string[];
}

function installedPaths(platform: Platform, home: Home, registrations: string[]): string[] {
  const folders = registrations.map((registration) => desktopOf(platform, registration).folderFor(home));
  const manifests = readdirSync(home.dir).filter((name) => /^host-(chromium|firefox)-[\da-f]{8}\.json$/.test(name));
  return [
    ...new Set(folders.filter((folder) => folder !== home.dir)),
    ...FAMILIES.map((family) => extensionFolder(platform.desktop, home, family)),
    ...manifests.map((name) => join(home.dir, name)),
    wrapperPath(platform, home),
    home.runtime,
    recordPath(home),
  ].filter((path) => existsSync(path));
}

/** Undoes `setup`. The journal, the settings and the registrations of other homes stay. */
export async function removeSetup(options: SetupOptions = {}, platform = platformOf()): Promise<RemovalResult> {
  const home = locateHome(options.home);
  return explainingFileErrors(() => {
    const record = readRecord(home);
    const named = namedRegistrations(platform, options);
    const usual = platform.desktops.flatMap((desktop) => BROWSERS.flatMap((one) => desktop.registrationsOf(one)));
    const known = [...new Set([...(record?.registrations ?? []), ...usual, ...(named ?? [])])];
    const ours = known.filter((registration) => servedBy(platform, registration, home)?.isOurs);
    const kept = ours.filter((registration) => named && !named.includes(registration));
    const removed = ours.filter((registration) => !kept.includes(registration));
    for (const registration of removed) desktopOf(platform, registration).unregister(registration);

    // A folder named `extension` is only known to be ours in a home that was set up.
    const wasSetUp = record !== undefined || (ours.length > 0 && existsSync(home.dir));
    if (wasSetUp && kept.length === 0) {
      const paths = installedPaths(platform, home, [...ours, ...(record?.registrations ?? [])]);
      // A service runs from the copy that is about to go.
      removed.push(...uninstallServices(options, platform).removed, ...paths);
      for (const path of paths) rmSync(path, { recursive: true, force: true });
    } else if (record) {
      putJson(recordPath(home), { ...record, registrations: kept });
      copiesFor(platform, home, kept).forEach(copyExtension);
    }

    if (removed.length === 0) return { removed, steps: [], notes: ['There was nothing to remove.'] };
    return {
      removed,
      steps: ["Remove tabtether on the browser's extensions page."],
      notes: [`The journal, the settings and any managed profile are still in ${home.dir}`],
    };
  });
}
