import { accessSync, constants, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';

function isExecutable(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

function findBrowser(setting: string, commands: string[], macApps: string[]): string | undefined {
  const chosen = process.env[setting];
  if (chosen && !isExecutable(chosen)) throw new Error(`${setting} names ${chosen}, which is not a program.`);
  if (chosen) return chosen;
  const folders = [
    ...(process.env.PATH ?? '').split(delimiter),
    '/usr/bin',
    '/usr/local/bin',
    '/snap/bin',
    '/opt/google/chrome',
  ];
  const onPath = commands.flatMap((command) => folders.filter(Boolean).map((folder) => join(folder, command)));
  const inApps = macApps.flatMap((app) => ['/', homedir()].map((root) => join(root, 'Applications', app)));
  return [...onPath, ...inApps].find(isExecutable);
}

export function findChromium(): string | undefined {
  return findBrowser(
    'TABTETHER_CHROMIUM',
    ['chromium', 'chromium-browser', 'google-chrome', 'google-chrome-stable', 'chrome'],
    ['Chromium', 'Google Chrome for Testing', 'Google Chrome'].map((name) => `${name}.app/Contents/MacOS/${name}`),
  );
}

export function findFirefox(): string | undefined {
  return findBrowser('TABTETHER_FIREFOX', ['firefox', 'firefox-esr'], ['Firefox.app/Contents/MacOS/firefox']);
}
