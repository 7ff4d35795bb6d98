import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { TabtetherError } from '../../shared/errors.js';
import { BROWSERS, browserNamed, type KnownBrowser } from './browsers.js';
import { findSandbox, hostFolders, isInstalled } from './detect.js';
import { registrationIn } from './registration.js';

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

export const usualDestination = (browser: KnownBrowser): Destination => ({
  browser,
  registrations: hostFolders(browser).map(registrationIn),
});

/** The one place that the options name, if they name any. */
export function namedDestination({ browser: name, userDataDir }: SetupOptions): Destination | undefined {
  if (userDataDir === undefined) return name === undefined ? undefined : usualDestination(browserNamed(name));
  if (userDataDir.trim() === '') throw new TabtetherError('invalid_request', 'The user data folder is empty text.');
  const browser = browserNamed(name ?? 'chromium');
  if (browser.family === 'firefox') {
    throw new TabtetherError('invalid_request', 'Firefox does not look for a native host in a profile.', {
      fix: 'Leave out --user-data-dir: one registration serves every Firefox profile.',
    });
  }
  const folder = resolve(userDataDir.replace(/^~(?=\/|$)/, homedir));
  return { browser, registrations: [registrationIn(join(folder, 'NativeMessagingHosts'))] };
}

export function sandboxNotes(browsers: KnownBrowser[]): string[] {
  return browsers.flatMap((browser) => {
    const sandbox = findSandbox(browser);
    return sandbox ? [`${browser.title} as a ${sandbox} is not supported yet: its sandbox hides the native host.`] : [];
  });
}

export function chooseDestinations(options: SetupOptions): { destinations: Destination[]; notes: string[] } {
  const named = namedDestination(options);
  if (named && options.userDataDir !== undefined) return { destinations: [named], notes: [] };
  const candidates = named ? [named.browser] : BROWSERS;
  const found = candidates.filter(isInstalled);
  const notes = sandboxNotes(candidates);
  if (found.length > 0) return { destinations: found.map(usualDestination), notes };
  if (notes.length > 0) throw new TabtetherError('platform_unsupported', notes.join(' '));
  if (!named) throw new TabtetherError('browser_missing', 'No supported browser was found.');
  return { destinations: [named], notes: [`${named.browser.title} was not found, and is registered all the same.`] };
}
