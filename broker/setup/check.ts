import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { BUILD, BUILD_VERSION } from '../../shared/version.js';
import type { Check } from '../../shared/wire/page-reports.js';
import { type Home, locateHome } from '../home.js';
import { holds, isProgram, readJson } from '../platform/files.js';
import { platformOf } from '../platform/index.js';
import type { Platform } from '../platform/platform.js';
import { copiesFor, type ExtensionCopy, outdatedFiles } from './extension-copy.js';
import { checkPolicies, protectedPaths } from './obstacles.js';
import { readRecord, type SetupRecord, servedBy, wrapperPath } from './registration.js';
import { buildFolderOf, damagedFiles } from './runtime.js';

export const RUN_SETUP = 'Run `tabtether setup`.';

const ok = (name: string, detail: string): Check => ({ name, status: 'ok', detail });
const broken = (name: string, detail: string, fix = RUN_SETUP): Check => ({ name, status: 'broken', detail, fix });

function checkRegistrations(platform: Platform, home: Home, { registrations }: SetupRecord): Check {
  const name = 'registration';
  const wrapper = wrapperPath(platform, home);
  if (!isProgram(wrapper)) return broken(name, `The native host ${wrapper} is missing or cannot be run.`);
  const faults: string[] = [];
  const working = registrations.filter((registration) => {
    const served = servedBy(platform, registration, home);
    if (served?.isOurs) return true;
    faults.push(`${registration} ${served ? `serves another home, ${served.folder}` : 'is missing or damaged'}.`);
    return false;
  });
  // One browser is enough: another may have been removed, or given to another home on purpose.
  if (working.length === 0) return broken(name, ['No browser can reach this home.', ...faults].join(' '));
  const places = working.map((one) => (one.endsWith('.json') ? dirname(one) : one));
  return ok(name, [`Registered in ${places.join(', ')}.`, ...faults].join(' '));
}

function checkNode(platform: Platform, home: Home, record: SetupRecord): Check {
  if (isProgram(record.node)) return ok('node', `The host runs ${record.node}.`);
  const moved = `Node has moved from ${record.node}.`;
  // Whether the search finds one shows when the host is started.
  const searches = holds(wrapperPath(platform, home), platform.launcher(home, 'host.js', record));
  return searches ? ok('node', `${moved} The host looks for another.`) : broken('node', moved);
}

function checkPackage(home: Home, { hostScript }: SetupRecord): Check {
  const name = 'package';
  if (!existsSync(hostScript)) return broken(name, `The host's package has moved: ${hostScript} is gone.`);
  const folder = buildFolderOf(hostScript);
  const damaged = damagedFiles(home, hostScript);
  if (damaged?.length === 0) return ok(name, `The host and the broker run from ${folder}.`);
  if (damaged) return broken(name, `The copy in ${folder} is damaged: ${damaged.slice(0, 3).join(', ')}.`);
  return broken(name, `The host is ${hostScript}, from another copy of tabtether than this one, ${BUILD}.`);
}

const readVersion = (path: string): string | undefined =>
  z.object({ version: z.string() }).safeParse(readJson(path)).data?.version;

function checkExtension(copy: ExtensionCopy): Check {
  const name = 'extension';
  const version = readVersion(join(copy.folder, 'manifest.json'));
  if (!version) return broken(name, `The extension is missing from ${copy.folder}.`);
  if (version !== BUILD_VERSION) {
    return broken(name, `The installed extension is version ${version}; this is ${BUILD_VERSION}.`);
  }
  const outdated = outdatedFiles(copy);
  if (outdated.length === 0) return ok(name, `Version ${version} is in ${copy.folder}.`);
  return broken(name, `The installed extension differs from this build in ${outdated.join(', ')}.`);
}

/** The checks that need neither a broker nor a browser. It changes nothing. */
export async function checkInstallation(
  { home: chosen, isConnected = false }: { home?: string; isConnected?: boolean } = {},
  platform = platformOf(),
): Promise<Check[]> {
  const home = locateHome(chosen);
  const record = readRecord(home);
  if (!record) return [broken('registration', `No native host is registered for ${home.dir}.`)];
  const copies = copiesFor(platform, home, record.registrations).map(checkExtension);
  const extension = copies.find(({ status }) => status === 'broken') ?? copies[0];
  return [
    checkRegistrations(platform, home, record),
    checkNode(platform, home, record),
    checkPackage(home, record),
    ...(extension ? [extension] : []),
    checkPolicies(platform, isConnected),
    // The person may have given the browser that folder.
    ...(isConnected ? [] : protectedPaths(platform, home, record)),
  ];
}
