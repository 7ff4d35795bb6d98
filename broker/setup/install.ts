import { rmSync } from 'node:fs';
import { dirname } from 'node:path';
import { TabtetherError } from '../../shared/errors.js';
import { createHome, locateHome } from '../home.js';
import { inPackage } from '../package-root.js';
import { BROWSERS } from './browsers.js';
import { chooseDestinations, namedDestination, type SetupOptions, usualDestination } from './choose.js';
import { requireSupportedPlatform } from './detect.js';
import { copyExtension } from './extension-copy.js';
import { putJson, setupPaths } from './files.js';
import { readRecord, register, registeredProgram, writeWrapper } from './registration.js';
import { stepsFor } from './steps.js';

export interface SetupResult {
  /** The folder to load into the browser. It stays the same through upgrades. */
  extensionDir: string;
  /** The names of the browsers that can now reach this home. */
  browsers: string[];
  /** What the person does next, in order. */
  steps: string[];
  notes: string[];
}

export interface RemovalResult {
  /** The files and folders that were deleted. */
  removed: string[];
  steps: string[];
  notes: string[];
}

function explainingFileErrors<Result>(work: () => Result): Result {
  try {
    return work();
  } catch (error) {
    if (!(error instanceof Error && 'syscall' in error)) throw error;
    throw new TabtetherError('home_invalid', `Set-up cannot use a file: ${error.message}.`, {
      fix: 'Make sure that the path is a folder of yours with free space, then run the command again.',
    });
  }
}

/** Puts the extension in a stable folder and registers the native host for this home. Harmless to repeat. */
export async function setup(options: SetupOptions = {}): Promise<SetupResult> {
  requireSupportedPlatform();
  const home = locateHome(options.home);
  const { extension, wrapper } = setupPaths(home);
  return explainingFileErrors(() => {
    const { destinations, notes } = chooseDestinations(options);
    createHome(home);
    if (copyExtension(extension).updated) {
      notes.push('The extension was updated: reload it in the browser, and run `tabtether broker stop`.');
    }
    writeWrapper(
      home,
      destinations.flatMap(({ registrations }) => registrations),
    );
    for (const { browser, registrations } of destinations) {
      const earlier = registrations.map(registeredProgram).find((program) => program && program !== wrapper);
      if (earlier) notes.push(`${browser.title} served the home ${dirname(earlier)}. Reload the extension to switch.`);
      for (const registration of registrations) register(home, registration, browser.family);
    }
    if (inPackage().includes('/_npx/')) {
      notes.push("This copy of tabtether is in npx's cache, which may be emptied. Install it, and run set-up again.");
    }
    const browsers = destinations.map(({ browser }) => browser);
    const left = stepsFor(browsers, extension);
    return {
      extensionDir: extension,
      browsers: browsers.map(({ name }) => name),
      steps: left.steps,
      notes: [...notes, ...left.notes],
    };
  });
}

/** Undoes `setup`. The journal, the settings and the registrations of other homes stay. */
export async function removeSetup(options: SetupOptions = {}): Promise<RemovalResult> {
  requireSupportedPlatform();
  const home = locateHome(options.home);
  const paths = setupPaths(home);
  return explainingFileErrors(() => {
    const record = readRecord(home);
    const named = namedDestination(options)?.registrations;
    const usual = BROWSERS.flatMap((browser) => usualDestination(browser).registrations);
    const ours = [...new Set([...(record?.registrations ?? []), ...usual, ...(named ?? [])])].filter(
      (registration) => registeredProgram(registration) === paths.wrapper,
    );
    const kept = ours.filter((registration) => named && !named.includes(registration));
    const removed = ours.filter((registration) => !kept.includes(registration));
    // A folder named `extension` is only known to be ours in a home that was set up.
    const wasSetUp = record !== undefined || ours.length > 0;
    if (wasSetUp && kept.length === 0) removed.push(paths.extension, paths.wrapper, paths.record);
    else if (record) putJson(paths.record, { ...record, registrations: kept });
    for (const path of removed) rmSync(path, { recursive: true, force: true });

    if (removed.length === 0) return { removed, steps: [], notes: ['There was nothing to remove.'] };
    return {
      removed,
      steps: ["Remove tabtether on the browser's extensions page."],
      notes: [`The journal, the settings and any managed profile are still in ${home.dir}`],
    };
  });
}
