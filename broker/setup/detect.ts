import { accessSync, constants, existsSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import { TabtetherError } from '../../shared/errors.js';
import type { KnownBrowser } from './browsers.js';

const MAX_LAUNCHER_BYTES = 64 * 1024;

export type Sandbox = 'snap' | 'Flatpak';

export function requireSupportedPlatform(): void {
  if (process.platform === 'linux' || process.platform === 'darwin') return;
  const name = process.platform === 'win32' ? 'Windows' : process.platform;
  throw new TabtetherError('platform_unsupported', `${name} is not supported yet.`);
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function sandboxOfProgram(path: string): Sandbox | undefined {
  const real = realpathSync(path);
  if (real.startsWith('/snap/') || basename(real) === 'snap') return 'snap';
  // Ubuntu's /usr/bin/firefox and /usr/bin/chromium-browser are scripts that start the snap.
  const script = statSync(real).size < MAX_LAUNCHER_BYTES ? readFileSync(real, 'utf8') : '';
  if (/exec\s+"?\/snap\/bin\//.test(script)) return 'snap';
  return /flatpak run/.test(script) ? 'Flatpak' : undefined;
}

function programsOf(browser: KnownBrowser): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const onPath = folders.flatMap((folder) => browser.commands.map((command) => join(folder, command)));
  const usual =
    process.platform === 'darwin'
      ? ['/Applications', join(homedir(), 'Applications')].map((folder) => join(folder, browser.mac.program))
      : browser.linux.programs;
  return [...onPath, ...usual].filter(isProgram);
}

/** The browser's program, if it is installed outside a sandbox. */
export function findProgram(browser: KnownBrowser): string | undefined {
  return programsOf(browser).find((program) => !sandboxOfProgram(program));
}

/** The sandbox of a copy of this browser, which can neither see the registration nor start the host. */
export function findSandbox(browser: KnownBrowser): Sandbox | undefined {
  const ofProgram = programsOf(browser).map(sandboxOfProgram).find(Boolean);
  if (ofProgram) return ofProgram;
  if (browser.snap && existsSync(join('/snap', browser.snap))) return 'snap';
  const stores = ['/var/lib/flatpak/app', join(homedir(), '.local/share/flatpak/app')];
  return stores.some((store) => existsSync(join(store, browser.flatpak))) ? 'Flatpak' : undefined;
}

function dataFolders(browser: KnownBrowser): string[] {
  if (process.platform === 'darwin') {
    const { data, alsoReads } = browser.mac;
    return (alsoReads ? [data, alsoReads] : [data]).map((path) => join(homedir(), 'Library/Application Support', path));
  }
  const config = process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
  return [join(browser.family === 'firefox' ? homedir() : config, browser.linux.data)];
}

/** A profile shows a browser whose program is somewhere unusual, unless it is left from before a move to a sandbox. */
export function isInstalled(browser: KnownBrowser): boolean {
  if (findProgram(browser)) return true;
  const [data = ''] = dataFolders(browser);
  return !findSandbox(browser) && existsSync(join(data, browser.family === 'firefox' ? 'firefox' : 'Local State'));
}

/** Where the browser looks for this user's native hosts. */
export function hostFolders(browser: KnownBrowser): string[] {
  const isLinuxFirefox = browser.family === 'firefox' && process.platform === 'linux';
  return dataFolders(browser).map((data) =>
    join(data, isLinuxFirefox ? 'native-messaging-hosts' : 'NativeMessagingHosts'),
  );
}
