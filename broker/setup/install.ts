import { TabtetherError } from '../../shared/errors.js';
import { createHome, type Home, locateHome } from '../home.js';
import { inPackage } from '../package-root.js';
import { codeOf } from '../platform/files.js';
import { platformOf } from '../platform/index.js';
import type { Platform } from '../platform/platform.js';
import { chooseDestinations, type SetupOptions } from './choose.js';
import { handOver } from './hand-over.js';
import { protectedPaths } from './obstacles.js';
import { installBuild, readRecord, register } from './registration.js';
import { stepsFor } from './steps.js';

export interface SetupResult {
  /** The folder to load into the browser. It stays the same through upgrades. */
  extensionDir: string;
  /** The skill that teaches a coding agent to use tabtether. */
  skillDir: string;
  /** The names of the browsers that can now reach this home. */
  browsers: string[];
  /** What the person does next, in order. */
  steps: string[];
  notes: string[];
}

export function explainingFileErrors<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new TabtetherError('home_invalid', `Set-up cannot use a file: ${error.message}.`, {
      fix: 'Make sure that the path is a folder of yours with free space, then run the command again.',
    });
  }
}

function install(options: SetupOptions, home: Home, platform: Platform): SetupResult {
  return explainingFileErrors(() => {
    const { desktop, destinations, notes } = chooseDestinations(platform, options);
    // It throws if the desktop is out of reach, and nothing must be recorded then.
    desktop.folderFor(home);
    createHome(home);
    const wanted = destinations.flatMap(({ registrations }) => registrations);
    const record = installBuild(platform, home, wanted);

    const refusals: unknown[] = [];
    const registered = destinations.filter(({ browser, registrations }) => {
      try {
        const other = registrations
          .map((one) => desktop.servedBy(one, home))
          .find((served) => served?.isOurs === false);
        for (const registration of registrations) register(desktop, registration, home, browser.family);
        if (other) notes.push(`${browser.title} served the home ${other.folder}. Reload the extension to switch.`);
        return true;
      } catch (error) {
        // One browser's closed folder must not keep the others from being set up.
        if (!['EPERM', 'EACCES'].includes(codeOf(error)) || refusals.push(error) === destinations.length) throw error;
        notes.push(`${browser.title} is not registered: ${(error as Error).message}.`);
        return false;
      }
    });

    const browsers = registered.map(({ browser }) => browser);
    const left = stepsFor(desktop, home, browsers);
    return {
      extensionDir: left.extensionDir,
      skillDir: inPackage('skills/tabtether'),
      browsers: browsers.map(({ name }) => name),
      steps: left.steps,
      notes: [
        ...notes,
        ...protectedPaths(platform, home, record).map(({ detail, fix }) => `${detail} ${fix}`),
        ...left.notes,
      ],
    };
  });
}

/**
 * Puts the extension, the host and the broker in the home, registers the host, and has this build take over from
 * another that runs. Harmless to repeat.
 */
export async function setup(options: SetupOptions = {}, platform = platformOf()): Promise<SetupResult> {
  const home = locateHome(options.home);
  const countRegistrations = () => explainingFileErrors(() => readRecord(home)?.registrations.length);
  const registeredBefore = countRegistrations();
  const installed = install(options, home, platform);
  const { hadBrowser, steps, notes } = await handOver(home);
  const isOnlyUpgrade = hadBrowser && countRegistrations() === registeredBefore;
  return {
    ...installed,
    steps: isOnlyUpgrade ? steps : [...steps, ...installed.steps],
    notes: [...notes, ...installed.notes],
  };
}
