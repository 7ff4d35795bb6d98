import { existsSync } from 'node:fs';
import { join, win32 } from 'node:path';
import { NATIVE_HOST_NAME } from '../../../shared/version.js';
import type { Home } from '../../home.js';
import { isProgram, putJson, readJson } from '../files.js';
import type { Machine } from '../machine.js';
import { type Desktop, homeId, type Platform } from '../platform.js';
import { BATCH_HOST, batchLauncher } from './batch.js';
import { changeRegistry, readDefault, readPolicies } from './registry.js';

/** How Windows is reached: from itself, or from inside WSL. */
interface Access extends Pick<Desktop, 'folderFor' | 'showPath'> {
  /** The folder that a variable of Windows names. */
  folderIn(variable: string): string | undefined;
  idOf(home: Home): string;
}

export function windowsDesktop(machine: Machine, { folderIn, idOf, folderFor, showPath }: Access): Desktop {
  // reg.exe garbles letters beyond ASCII when it prints a path, so the file's name alone says whose it is.
  const manifestName = (home: Home, family: string): string => `host-${family}-${idOf(home)}.json`;
  return {
    name: 'Windows',
    folderFor,
    showPath,
    pickerHint: 'Paste into the file picker:',
    findProgram: (browser) =>
      ['ProgramFiles', 'ProgramFiles(x86)', 'LOCALAPPDATA']
        .flatMap((variable) => folderIn(variable) ?? [])
        .flatMap((folder) => (browser.windows ? join(folder, browser.windows.program) : []))
        .find(isProgram),
    profileMark: ({ family, windows }) =>
      windows &&
      (family === 'firefox'
        ? join(folderIn('APPDATA') ?? machine.userHome, windows.data)
        : join(folderIn('LOCALAPPDATA') ?? machine.userHome, windows.data, 'Local State')),
    policiesOf: ({ windows }) => (windows?.policies ? readPolicies(machine, windows.policies) : {}),
    // No browser looks inside a profile here.
    registrationsOf: ({ windows }) =>
      windows ? [`HKCU\\Software\\${windows.hosts}\\NativeMessagingHosts\\${NATIVE_HOST_NAME}`] : [],
    keeps: (registration) => registration.startsWith('HKCU\\'),
    register(key, home, family, manifest) {
      const file = join(folderFor(home), manifestName(home, family));
      putJson(file, { ...manifest, path: showPath(join(folderFor(home), BATCH_HOST)) });
      changeRegistry(machine, 'add', key, '/ve', '/d', showPath(file));
    },
    servedBy(key, home) {
      const path = readDefault(machine, key);
      if (!path) return undefined;
      const own = ['chromium', 'firefox']
        .map((family) => manifestName(home, family))
        .find((name) => path.endsWith(name));
      if (own && !existsSync(join(folderFor(home), own))) return undefined;
      return { isOurs: own !== undefined, folder: win32.dirname(path) };
    },
    unregister: (key) => changeRegistry(machine, 'delete', key),
    hostCommand: (home) => ({
      command: 'cmd.exe',
      args: ['/d', '/c', `.\\${BATCH_HOST}`],
      cwd: folderFor(home),
      env: machine.env,
    }),
  };
}

export function windows(machine: Machine): Platform {
  const desktop = windowsDesktop(machine, {
    folderIn: (variable) => machine.env[variable],
    folderFor: (home) => home.dir,
    showPath: (path) => path,
    idOf: (home) => homeId(home.dir.toLowerCase()),
  });
  return {
    name: 'Windows',
    desktop,
    desktops: [desktop],
    hostName: BATCH_HOST,
    launcher: (_home, entry, paths) => batchLauncher(machine.env, entry, paths),
    // A library that the broker has loaded could not be deleted under its other name, which would stop npm.
    linksFiles: false,
    quitInOrder(profileDir) {
      const preferences = readJson(join(profileDir, 'Default/Preferences')) as { profile?: { exit_type?: string } };
      return ['Normal', 'SessionEnded'].includes(preferences?.profile?.exit_type ?? '');
    },
  };
}
