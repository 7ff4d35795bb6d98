import { TabtetherError } from '../../shared/errors.js';
import { resolveTyped } from '../home.js';
import { BROWSERS, browserNamed, type KnownBrowser } from '../platform/browsers.js';
import { isThere } from '../platform/files.js';
import type { Desktop, Platform } from '../platform/platform.js';

export interface SetupOptions {
  /** The default is TABTETHER_HOME, or else ~/.tabtether. */
  home?: string;
  /** Only this browser, found or not. The default is every browser that is found. */
  browser?: string;
  /** Only this folder, for a browser that is started with `--user-data-dir`. */
  userDataDir?: string;
}

export interface Destination {
  browser: KnownBrowser;
  registrations: string[];
}

interface Choice {
  desktop: Desktop;
  destinations: Destination[];
  notes: string[];
}

/** A profile shows a browser whose program is somewhere unusual, unless it is left from before a move to a sandbox. */
export function isInstalled(desktop: Desktop, browser: KnownBrowser): boolean {
  if (desktop.findProgram(browser)) return true;
  const mark = desktop.profileMark(browser);
  return mark !== undefined && !desktop.findSandbox?.(browser) && isThere(mark);
}

function profileDestination({ desktop }: Platform, name: string | undefined, userDataDir: string): Destination {
  if (userDataDir.trim() === '') throw new TabtetherError('invalid_request', 'The user data folder is empty text.');
  const browser = browserNamed(name ?? 'chromium');
  if (browser.family === 'firefox') {
    throw new TabtetherError('invalid_request', 'Firefox does not look for a native host in a profile.', {
      fix: 'Leave out --user-data-dir: one registration serves every Firefox profile.',
    });
  }
  // Windows has one key for each browser, and an unnamed one may be any of them.
  const meant = name === undefined ? BROWSERS.filter(({ family }) => family === 'chromium') : [browser];
  const registrations = meant.flatMap((one) => desktop.registrationsOf(one, resolveTyped(userDataDir)));
  return { browser, registrations: [...new Set(registrations)] };
}

/** The registrations that the options name, if they name any. */
export function namedRegistrations(platform: Platform, { browser, userDataDir }: SetupOptions): string[] | undefined {
  if (userDataDir !== undefined) return profileDestination(platform, browser, userDataDir).registrations;
  if (browser === undefined) return undefined;
  return platform.desktops.flatMap((desktop) => desktop.registrationsOf(browserNamed(browser)));
}

export function sandboxNotes(desktop: Desktop, browsers: KnownBrowser[]): string[] {
  return browsers.flatMap((browser) => {
    const sandbox = desktop.findSandbox?.(browser);
    return sandbox ? [`${browser.title} as a ${sandbox} is not supported yet: its sandbox hides the native host.`] : [];
  });
}

export function chooseDestinations(platform: Platform, { browser: name, userDataDir }: SetupOptions): Choice {
  if (userDataDir !== undefined) {
    return { desktop: platform.desktop, destinations: [profileDestination(platform, name, userDataDir)], notes: [] };
  }
  const named = name === undefined ? undefined : browserNamed(name);
  const candidates = named ? [named] : BROWSERS;
  const choice = (desktop: Desktop, browsers: KnownBrowser[], notes: string[]): Choice => ({
    desktop,
    destinations: browsers.map((browser) => ({ browser, registrations: desktop.registrationsOf(browser) })),
    notes,
  });
  for (const desktop of platform.desktops) {
    const found = candidates.filter((browser) => isInstalled(desktop, browser));
    if (found.length > 0) return choice(desktop, found, sandboxNotes(desktop, candidates));
  }
  const notes = sandboxNotes(platform.desktop, candidates);
  if (notes.length > 0) throw new TabtetherError('platform_unsupported', notes.join(' '));
  if (!named) throw new TabtetherError('browser_missing', 'No supported browser was found.');
  const [likeliest = platform.desktop] = platform.desktops;
  if (!likeliest.profileMark(named))
    throw new TabtetherError('browser_missing', `tabtether does not know ${named.title} on ${likeliest.name}.`);
  return choice(likeliest, [named], [`${named.title} was not found, and is registered all the same.`]);
}
