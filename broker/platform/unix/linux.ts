import { existsSync, readdirSync, readFileSync, realpathSync, statSync } from 'node:fs';
import { basename, join } from 'node:path';
import type { KnownBrowser } from '../browsers.js';
import { isProgram, readJson } from '../files.js';
import type { Machine } from '../machine.js';
import type { Platform, Sandbox } from '../platform.js';
import { systemd } from './systemd.js';
import { onPath, unix } from './unix.js';

const MAX_LAUNCHER_BYTES = 64 * 1024;

function sandboxOfProgram(path: string): Sandbox | undefined {
  const real = realpathSync(path);
  if (real.startsWith('/snap/') || basename(real) === 'snap') return 'snap';
  // Ubuntu's /usr/bin/firefox and /usr/bin/chromium-browser are scripts that start the snap.
  const script = statSync(real).size < MAX_LAUNCHER_BYTES ? readFileSync(real, 'utf8') : '';
  if (/exec\s+"?\/snap\/bin\//.test(script)) return 'snap';
  return /flatpak run/.test(script) ? 'Flatpak' : undefined;
}

export function linux(machine: Machine): Platform {
  const { env, userHome, root } = machine;
  const config = env.XDG_CONFIG_HOME || join(userHome, '.config');
  const programsOf = (browser: KnownBrowser): string[] =>
    [...onPath(machine, browser.commands), ...(browser.linux?.programs ?? []).map((path) => join(root, path))].filter(
      isProgram,
    );
  const inData = ({ family, linux }: KnownBrowser, chromium: string, firefox: string): string | undefined =>
    linux && (family === 'firefox' ? join(userHome, linux.data, firefox) : join(config, linux.data, chromium));

  const shared = unix(machine, {
    name: 'Linux',
    pickerHint: 'The file picker hides dot folders, so press Ctrl+L in it and paste:',
    findProgram: (browser) => programsOf(browser).find((program) => !sandboxOfProgram(program)),
    findSandbox(browser) {
      const ofProgram = programsOf(browser).map(sandboxOfProgram).find(Boolean);
      if (ofProgram) return ofProgram;
      if (browser.snap && existsSync(join(root, 'snap', browser.snap))) return 'snap';
      const stores = [join(root, 'var/lib/flatpak/app'), join(userHome, '.local/share/flatpak/app')];
      return stores.some((store) => browser.flatpak && existsSync(join(store, browser.flatpak)))
        ? 'Flatpak'
        : undefined;
    },
    profileMark: (browser) => inData(browser, 'Local State', 'firefox'),
    hostFolders: (browser) => [inData(browser, 'NativeMessagingHosts', 'native-messaging-hosts') ?? []].flat(),
    policiesOf({ linux }) {
      const folder = linux?.policies && join(root, linux.policies, 'policies/managed');
      if (!folder || !existsSync(folder)) return {};
      const files = readdirSync(folder, { withFileTypes: true }).filter((entry) => !entry.isDirectory());
      const names = files.map(({ name }) => name).sort();
      return Object.assign({}, ...names.map((name) => readJson(join(folder, name))));
    },
  });
  return { ...shared, linksFiles: true, services: systemd(machine, join(config, 'systemd/user')) };
}
