// All that differs between Linux, macOS, Windows and WSL is in this folder.
import { TabtetherError } from '../../shared/errors.js';
import { type Machine, thisMachine } from './machine.js';
import type { Platform } from './platform.js';
import { linux } from './unix/linux.js';
import { macos } from './unix/macos.js';
import { windows } from './windows/windows.js';
import { wsl } from './windows/wsl.js';

export function platformOf(machine: Machine = thisMachine()): Platform {
  if (machine.system === 'darwin') return macos(machine);
  if (machine.system === 'win32') return windows(machine);
  if (machine.system === 'linux') return wsl(machine) ?? linux(machine);
  throw new TabtetherError('platform_unsupported', `${machine.system} is not supported.`);
}
