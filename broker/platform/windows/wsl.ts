// The broker runs in Linux and the browser on Windows, whose host is a batch file that passes the frames on.
import { join } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import type { Home } from '../../home.js';
import { putFile } from '../files.js';
import type { Machine } from '../machine.js';
import { type Desktop, homeId, type Platform } from '../platform.js';
import { linux } from '../unix/linux.js';
import { unixHostOf } from '../unix/unix.js';
import { BATCH_HOST, batchFile, escapeForBatch } from './batch.js';
import { windowsDesktop } from './windows.js';

function unreachable(cause: string): TabtetherError {
  return new TabtetherError('platform_unsupported', `Windows cannot be reached from WSL: ${cause}`, {
    fix: 'Turn on [interop] in /etc/wsl.conf, with appendWindowsPath, so that cmd.exe and reg.exe run here.',
  });
}

function windowsFromWsl(machine: Machine, distribution: string): Desktop {
  const folders = new Map<string, string | undefined>();
  function readFolder(variable: string): string | undefined {
    // Without /u, the answer would be in the console's code page.
    const { text } = machine.run('cmd.exe', ['/d', '/u', '/c', 'set', variable.replace(/\(.*/, '')]);
    const line = text.split(/\r?\n/).find((one) => one.toLowerCase().startsWith(`${variable.toLowerCase()}=`));
    const local = line ? machine.run('wslpath', ['-u', line.slice(variable.length + 1)]) : undefined;
    return local?.ok ? local.text : undefined;
  }
  function folderIn(variable: string): string | undefined {
    if (!folders.has(variable)) folders.set(variable, readFolder(variable));
    return folders.get(variable);
  }
  const idOf = (home: Home): string => homeId(`${distribution}:${home.dir}`);
  function folderFor(home: Home): string {
    const folder = folderIn('LOCALAPPDATA');
    if (!folder) throw unreachable('cmd.exe did not name the folder LOCALAPPDATA.');
    return join(folder, 'tabtether', `wsl-${idOf(home)}`);
  }
  function showPath(path: string): string {
    const { ok, text } = machine.run('wslpath', ['-w', path]);
    if (!ok) throw unreachable(text);
    return text;
  }

  const desktop = windowsDesktop(machine, { folderIn, idOf, folderFor, showPath });
  return {
    ...desktop,
    register(key, home, family, manifest) {
      if (/["\r\n]/.test(home.dir)) {
        throw new TabtetherError('home_invalid', 'A batch file cannot name a home with a quote or line end in it.');
      }
      const command = `wsl.exe -d ${distribution} -e "${escapeForBatch(unixHostOf(home))}"`;
      putFile(join(folderFor(home), BATCH_HOST), batchFile([], command), 0o755);
      desktop.register(key, home, family, manifest);
    },
  };
}

/** Nothing outside WSL. */
export function wsl(machine: Machine): Platform | undefined {
  // WSL allows no other letters in a name, so it needs no quotes, which wsl.exe would take for part of it.
  const distribution = /^[\w.-]+$/.exec(machine.env.WSL_DISTRO_NAME ?? '')?.[0];
  if (!distribution) return undefined;
  const inside = linux(machine);
  return { ...inside, name: 'WSL', desktops: [windowsFromWsl(machine, distribution), inside.desktop] };
}
