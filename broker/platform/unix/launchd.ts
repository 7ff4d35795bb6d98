import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { blockFor, putFile } from '../files.js';
import type { Machine } from '../machine.js';
import type { Service, ServiceManager } from '../platform.js';
import { serviceFailed, serviceName } from './services.js';

const START_TRIES = 10;
const START_PAUSE_MS = 500;

const string = (text: string): string =>
  `<string>${text.replace(/[&<>\r]/g, (sign) => `&#${sign.charCodeAt(0)};`)}</string>`;

function propertyListOf(label: string, { command }: Service, log: string): string {
  return `<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE plist PUBLIC "-//Apple//DTD PLIST 1.0//EN" "http://www.apple.com/DTDs/PropertyList-1.0.dtd">
<plist version="1.0">
<dict>
  <key>Label</key>${string(label)}
  <key>ProgramArguments</key>
  <array>${['/bin/sh', ...command].map(string).join('')}</array>
  <key>RunAtLoad</key><true/>
  <key>KeepAlive</key><true/>
  <key>ProcessType</key><string>Interactive</string>
  <key>StandardErrorPath</key>${string(log)}
</dict>
</plist>
`;
}

export function launchd(machine: Machine): ServiceManager {
  const domain = `gui/${machine.userId}`;
  const fileOf: ServiceManager['fileOf'] = (home, name) =>
    join(machine.userHome, 'Library/LaunchAgents', `${serviceName(machine, home, name)}.plist`);
  const labelOf = (file: string): string => basename(file, '.plist');
  /** It fails for a job that is not loaded, which is as good. */
  const unload = (file: string): boolean => machine.run('launchctl', ['bootout', `${domain}/${labelOf(file)}`]).ok;
  return {
    fileOf,
    notes: ['It starts when you log in. macOS lists it under Login Items, where it must stay allowed.'],
    install(home, service) {
      const file = fileOf(home, service.name);
      putFile(file, propertyListOf(labelOf(file), service, join(home.dir, 'service.log')));
      const words = ['bootstrap', domain, file];
      // launchd refuses a job whose earlier self is still on its way out.
      for (let triesLeft = unload(file) ? START_TRIES : 1; ; blockFor(START_PAUSE_MS)) {
        const { ok, text } = machine.run('launchctl', words);
        if (ok) return;
        if (--triesLeft === 0) throw serviceFailed(['launchctl', ...words], text, file);
      }
    },
    uninstall(home, name) {
      unload(fileOf(home, name));
      rmSync(fileOf(home, name), { force: true });
    },
  };
}
