import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';
import * as z from 'zod/mini';
import { BUILD_VERSION } from '../../shared/version.js';
import type { Check } from '../../shared/wire/page-reports.js';
import { type Home, locateHome } from '../home.js';
import { inPackage } from '../package-root.js';
import { isProgram, requireSupportedPlatform } from './detect.js';
import { outdatedFiles } from './extension-copy.js';
import { readJson, setupPaths } from './files.js';
import { readRecord, registeredProgram, type SetupRecord } from './registration.js';

const RUN_SETUP = 'Run `tabtether setup`.';
const UPGRADE = 'Run `tabtether setup` and `tabtether broker stop`, then reload the extension.';

const ok = (name: string, detail: string): Check => ({ name, status: 'ok', detail });
const broken = (name: string, detail: string, fix = RUN_SETUP): Check => ({ name, status: 'broken', detail, fix });

function checkRegistrations(home: Home, { registrations }: SetupRecord): Check {
  const name = 'registration';
  const { wrapper } = setupPaths(home);
  if (!isProgram(wrapper)) return broken(name, `The native host ${wrapper} is missing or cannot be run.`);
  const faults = registrations.flatMap((registration) => {
    const program = registeredProgram(registration);
    if (program === wrapper) return [];
    return [`${registration} ${program ? `serves another home, ${dirname(program)}` : 'is missing or damaged'}.`];
  });
  // One browser is enough: another may have been removed, or given to another home on purpose.
  const working = registrations.filter((registration) => registeredProgram(registration) === wrapper);
  if (working.length === 0) return broken(name, ['No browser can reach this home.', ...faults].join(' '));
  return ok(name, [`Registered in ${working.map(dirname).join(', ')}.`, ...faults].join(' '));
}

function checkNode({ node }: SetupRecord): Check {
  return isProgram(node) ? ok('node', `The host runs ${node}.`) : broken('node', `Node has moved from ${node}.`);
}

function checkPackage({ hostScript }: SetupRecord): Check {
  if (!existsSync(hostScript)) return broken('package', `The package has moved: ${hostScript} is gone.`);
  if (hostScript === inPackage('dist/node/host.js')) return ok('package', `The host is ${hostScript}.`);
  const { version } = readVersion(join(hostScript, '../../../package.json'));
  const detail = `The host is ${hostScript}, from another copy of tabtether`;
  return version === BUILD_VERSION
    ? ok('package', `${detail} of the same version.`)
    : broken('package', `${detail}, version ${version ?? 'unknown'}; this is ${BUILD_VERSION}.`, UPGRADE);
}

function readVersion(path: string): { version?: string } {
  return z.object({ version: z.string() }).safeParse(readJson(path)).data ?? {};
}

function checkExtension(home: Home): Check {
  const name = 'extension';
  const { extension } = setupPaths(home);
  const { version } = readVersion(join(extension, 'manifest.json'));
  if (!version) return broken(name, `The extension is missing from ${extension}.`);
  if (version !== BUILD_VERSION) {
    return broken(name, `The installed extension is version ${version}; this is ${BUILD_VERSION}.`, UPGRADE);
  }
  const outdated = outdatedFiles(extension);
  if (outdated.length === 0) return ok(name, `Version ${version} is in ${extension}.`);
  return broken(name, `The installed extension differs from this build in ${outdated.join(', ')}.`, UPGRADE);
}

/** The checks that need neither a broker nor a browser. It changes nothing. */
export async function checkInstallation(options: { home?: string } = {}): Promise<Check[]> {
  requireSupportedPlatform();
  const home = locateHome(options.home);
  const record = readRecord(home);
  if (!record) return [broken('registration', `No native host is registered for ${home.dir}.`)];
  return [checkRegistrations(home, record), checkNode(record), checkPackage(record), checkExtension(home)];
}
