import { existsSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { KnownBrowser } from '../browsers.js';
import { isProgram, parseJson } from '../files.js';
import type { Machine } from '../machine.js';
import type { Platform } from '../platform.js';
import { launchd } from './launchd.js';
import { onPath, unix } from './unix.js';

/** A host has the browser's privacy permissions, which do not cover these. */
const PROTECTED = ['Documents', 'Desktop', 'Downloads', 'Library/Mobile Documents', 'Library/CloudStorage'];

export function macos(machine: Machine): Platform {
  const { userHome, root } = machine;
  const inSupport = (...parts: string[]): string => join(userHome, 'Library/Application Support', ...parts);
  const programsOf = ({ commands, mac }: KnownBrowser): string[] => [
    ...onPath(machine, commands),
    ...[root, userHome].map((folder) => join(folder, 'Applications', mac.program)),
  ];

  const shared = unix(machine, {
    name: 'macOS',
    pickerHint: 'The file picker hides dot folders, so press Cmd+Shift+G in it and paste:',
    findProgram: (browser) => programsOf(browser).find(isProgram),
    profileMark: ({ family, mac }) =>
      family === 'firefox' ? inSupport('Firefox') : inSupport(mac.data, 'Local State'),
    hostFolders: ({ mac }) =>
      [mac.data, mac.alsoReads ?? []].flat().map((data) => inSupport(data, 'NativeMessagingHosts')),
    isProtected: (path) =>
      PROTECTED.some((folder) => `${path}/`.toLowerCase().startsWith(`${join(userHome, folder)}/`.toLowerCase())),
    policiesOf({ mac: { policies } }) {
      if (!policies) return {};
      const files = ['', basename(userHome)]
        .map((user) => join(root, 'Library/Managed Preferences', user, `${policies}.plist`))
        .filter((file) => existsSync(file));
      const read = (file: string) => parseJson(machine.run('plutil', ['-convert', 'json', '-o', '-', file]).text);
      return Object.assign({}, ...files.map(read));
    },
  });
  // A link would still be a file of a protected folder. A copy is a clone on APFS, and as quick.
  return { ...shared, linksFiles: false, services: launchd(machine) };
}
