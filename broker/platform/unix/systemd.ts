import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { putFile } from '../files.js';
import type { Machine } from '../machine.js';
import type { Service, ServiceManager } from '../platform.js';
import { serviceFailed, serviceName } from './services.js';

/** systemd reads C escapes inside quotes, and expands `%` and `$` even there. */
const quote = (word: string): string => JSON.stringify(word).replace(/[%$]/g, '$&$&');

function unitOf({ name, command, needsDisplay }: Service): string {
  const target = needsDisplay ? 'graphical-session.target' : 'default.target';
  return `[Unit]
Description=tabtether ${name}
StartLimitIntervalSec=0
${needsDisplay ? `After=${target}\nPartOf=${target}\n` : ''}
[Service]
ExecStart=/bin/sh ${command.map(quote).join(' ')}
Restart=always
RestartSec=${name === 'broker' ? 1 : 5}
# The program closes its own children in order.
KillMode=mixed

[Install]
WantedBy=${target}
`;
}

export function systemd(machine: Machine, folder: string): ServiceManager {
  const fileOf: ServiceManager['fileOf'] = (home, name) => join(folder, `${serviceName(machine, home, name)}.service`);
  const systemctl = (...words: string[]) => machine.run('systemctl', ['--user', ...words]);
  return {
    fileOf,
    notes: ['It starts when you log in. To run it from boot, and after you log out: loginctl enable-linger'],
    install(home, service) {
      const file = fileOf(home, service.name);
      putFile(file, unitOf(service));
      for (const words of [['daemon-reload'], ['reenable', basename(file)], ['restart', basename(file)]]) {
        const { ok, text } = systemctl(...words);
        if (!ok) throw serviceFailed(['systemctl', '--user', ...words], text, file);
      }
    },
    uninstall(home, name) {
      const file = fileOf(home, name);
      // Where systemd does not run these fail, and the file is all that there is to remove.
      systemctl('disable', '--now', basename(file));
      rmSync(file, { force: true });
      systemctl('daemon-reload');
    },
  };
}
