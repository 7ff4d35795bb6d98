// What Linux and macOS share.
import { lstatSync, rmSync } from 'node:fs';
import { delimiter, dirname, isAbsolute, join } from 'node:path';
import { NATIVE_HOST_NAME } from '../../../shared/version.js';
import type { Home } from '../../home.js';
import type { KnownBrowser } from '../browsers.js';
import { putJson, readJson } from '../files.js';
import type { Machine } from '../machine.js';
import type { Desktop, Platform } from '../platform.js';
import { shellLauncher } from './launcher.js';

const HOST = 'native-host';

type Own = Pick<
  Desktop,
  'name' | 'findProgram' | 'findSandbox' | 'profileMark' | 'policiesOf' | 'isProtected' | 'pickerHint'
> & { hostFolders(browser: KnownBrowser): string[] };

export const registrationIn = (hostFolder: string): string => join(hostFolder, `${NATIVE_HOST_NAME}.json`);

export const unixHostOf = (home: Home): string => join(home.dir, HOST);

export function onPath({ env }: Machine, commands: string[]): string[] {
  const folders = (env.PATH ?? '').split(delimiter).filter(isAbsolute);
  return folders.flatMap((folder) => commands.map((command) => join(folder, command)));
}

export function unix(machine: Machine, { hostFolders, ...own }: Own): Omit<Platform, 'linksFiles'> {
  const desktop: Desktop = {
    ...own,
    folderFor: (home) => home.dir,
    showPath: (path) => path,
    registrationsOf: (browser, userDataDir) =>
      (userDataDir ? [join(userDataDir, 'NativeMessagingHosts')] : hostFolders(browser)).map(registrationIn),
    keeps: isAbsolute,
    register: (registration, home, _family, manifest) => putJson(registration, { ...manifest, path: unixHostOf(home) }),
    servedBy(registration, home) {
      const { path } = (readJson(registration) ?? {}) as { path?: unknown };
      return typeof path === 'string' ? { isOurs: path === unixHostOf(home), folder: dirname(path) } : undefined;
    },
    unregister: (registration) => rmSync(registration, { force: true }),
    hostCommand: (home) => ({
      command: unixHostOf(home),
      args: [],
      cwd: home.dir,
      env: { HOME: machine.userHome, PATH: '/usr/bin:/bin:/usr/sbin:/sbin' },
    }),
  };
  return {
    name: desktop.name,
    desktop,
    desktops: [desktop],
    hostName: HOST,
    launcher: (home, entry, paths) => shellLauncher(machine.userHome, home, entry, paths),
    // Only a browser that shuts down in order takes its lock away.
    quitInOrder: (profileDir) => !lstatSync(join(profileDir, 'SingletonLock'), { throwIfNoEntry: false }),
  };
}
