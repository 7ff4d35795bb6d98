import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { type SiteAddress, siteHosts } from '../server/listener.js';
import { extensionControls } from './chromium-extension.js';
import { tabControls } from './chromium-tabs.js';
import { DevTools } from './devtools.js';
import { findChromium } from './find.js';
import { type LaunchOptions, spawnGroup, until } from './process-group.js';

export type { Tab } from './chromium-tabs.js';

export interface ChromiumOptions extends LaunchOptions {
  restoreTabs?: boolean;
  /** Opens a loopback debugging port, given as `debuggingUrl`, for playwright-core's `connectOverCDP`. */
  debuggingPort?: boolean;
  args?: string[];
}

export type Chromium = Awaited<ReturnType<typeof launchChromium>>;

/** Flags under which a Chromium reaches the simulator as chatgpt.com, and no other host but loopback. */
export function confinementFlags({ port, spki }: SiteAddress): string[] {
  const mapped = siteHosts.map((host) => `MAP ${host} 127.0.0.1:${port}`).join(', ');
  return [
    `--host-resolver-rules=${mapped}, MAP * ~NOTFOUND, EXCLUDE 127.0.0.1, EXCLUDE localhost`,
    `--ignore-certificate-errors-spki-list=${spki}`,
    // Otherwise the page counts as local, and may reach loopback as the real site cannot.
    `--ip-address-space-overrides=127.0.0.1:${port}=public`,
    '--no-proxy-server',
    '--disable-quic',
    '--disable-background-networking',
    '--disable-component-update',
    '--disable-sync',
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
}

const UNPACKED_LOCATION = 4;
const preferencesIn = (profileDir: string): string => join(profileDir, 'Default', 'Preferences');

/** Without developer mode, an unpacked extension does not come back from a reload. */
function seedProfile(profileDir: string): void {
  const preferences = preferencesIn(profileDir);
  mkdirSync(join(profileDir, 'Default'), { recursive: true });
  if (!existsSync(preferences)) writeFileSync(preferences, '{"extensions":{"ui":{"developer_mode":true}}}');
}

/** A reload installs the extension in the profile. Given as a flag too, it loads twice, and its worker can hang. */
function isInstalled(profileDir: string, extensionDir: string): boolean {
  const { extensions } = JSON.parse(readFileSync(preferencesIn(profileDir), 'utf8'));
  return Object.values<{ path?: string; location?: number }>(extensions?.settings ?? {}).some(
    ({ path, location }) => path === extensionDir && location === UNPACKED_LOCATION,
  );
}

export async function launchChromium(options: ChromiumOptions) {
  const executable = options.executable ?? findChromium();
  if (!executable) throw new Error('No Chromium or Chrome was found. Install one, or set TABTETHER_CHROMIUM.');
  const { site, profileDir, restoreTabs, debuggingPort, urls = restoreTabs ? [] : ['about:blank'] } = options;
  const extensionDir = options.extensionDir && resolve(options.extensionDir);
  const portFile = join(profileDir, 'DevToolsActivePort');
  seedProfile(profileDir);
  rmSync(portFile, { force: true });
  const args = [
    ...(options.display ? [] : ['--headless']),
    ...['--disable-gpu', '--no-first-run', '--password-store=basic', '--use-mock-keychain'],
    ...['--remote-debugging-pipe', '--enable-unsafe-extension-debugging', '--hide-crash-restore-bubble'],
    // The browser's own toolbar pages, which nobody sees here, take a quarter of its start.
    '--disable-features=WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,InitialWebUI,WebUIReloadButton,PreloadTopChromeWebUI',
    `--user-data-dir=${profileDir}`,
    ...confinementFlags(site),
    ...(extensionDir && !isInstalled(profileDir, extensionDir) ? [`--load-extension=${extensionDir}`] : []),
    ...(restoreTabs ? ['--restore-last-session'] : []),
    ...(debuggingPort ? ['--remote-debugging-port=0'] : []),
    ...(options.args ?? []),
    // Headless Chromium refuses more than one address here.
    ...urls.slice(0, 1),
  ];
  const group = await spawnGroup(executable, args, options);
  const devtools = new DevTools(group);
  const tabs = tabControls(devtools);
  const extension = extensionControls(devtools, extensionDir);
  const readPort = async () => existsSync(portFile) && readFileSync(portFile, 'utf8').split('\n')[0];
  try {
    await devtools.send('Browser.getVersion');
    if (extensionDir && (await isBranded(executable)))
      await devtools.send('Extensions.loadUnpacked', { path: extensionDir });
    for (const url of urls.slice(1)) await devtools.send('Target.createTarget', { url, background: true });
    return {
      pid: group.pid,
      exited: group.exited,
      debuggingUrl: debuggingPort ? `http://127.0.0.1:${await until('the debugging port', readPort)}` : undefined,
      /** SIGKILL of the whole process group. */
      kill: group.kill,
      close: () => group.close(() => devtools.send('Browser.close')),
      /** Any browser-level DevTools command. */
      send: devtools.send,
      ...tabs,
      ...extension,
    };
  } catch (error) {
    await group.kill();
    throw error;
  }
}

/** Branded Chrome ignores `--load-extension`. */
async function isBranded(executable: string): Promise<boolean> {
  if (/chromium/i.test(executable)) return false;
  const { stdout } = await promisify(execFile)(executable, ['--version']);
  return /^Google Chrome (?!for Testing)/.test(stdout);
}
