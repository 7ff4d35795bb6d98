import { realpathSync } from 'node:fs';
import { basename, delimiter, isAbsolute, join } from 'node:path';
import * as z from 'zod/mini';
import { NATIVE_HOST_NAME } from '../../shared/version.js';
import type { Home } from '../home.js';
import type { KnownBrowser } from '../platform/browsers.js';
import { isProgram, putFile, putJson, readJson } from '../platform/files.js';
import type { Desktop, Platform } from '../platform/platform.js';
import { copiesFor, copyExtension, extensionIds } from './extension-copy.js';
import { copyRuntime } from './runtime.js';

/** What the wrapper runs, and every registration that was made for it. */
const SetupRecord = z.object({
  node: z.string(),
  aliases: z.optional(z.array(z.string())),
  hostScript: z.string(),
  registrations: z.array(z.string()),
});
export type SetupRecord = z.output<typeof SetupRecord>;

export const recordPath = (home: Home): string => join(home.dir, 'setup.json');

/** The script that browsers start. */
export const wrapperPath = (platform: Platform, home: Home): string => join(home.dir, platform.hostName);

export const readRecord = (home: Home): SetupRecord | undefined =>
  SetupRecord.safeParse(readJson(recordPath(home))).data;

export const desktopOf = (platform: Platform, registration: string): Desktop =>
  platform.desktops.find((desktop) => desktop.keeps(registration)) ?? platform.desktop;

export const servedBy = (platform: Platform, registration: string, home: Home): ReturnType<Desktop['servedBy']> =>
  desktopOf(platform, registration).servedBy(registration, home);

/** Links such as /opt/homebrew/bin/node lead to the next version too. */
function aliasesOf(node: string): string[] {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const named = new Set(folders.map((folder) => join(folder, basename(node))));
  return [...named].filter((path) => path !== node && isProgram(path) && realpathSync(path) === node);
}

/** Puts the host, the broker and the extension in the home, with the script that starts the host. */
export function installBuild(platform: Platform, home: Home, registrations: string[]): SetupRecord {
  const earlier = readRecord(home);
  const record: SetupRecord = {
    node: process.execPath,
    aliases: aliasesOf(process.execPath),
    hostScript: copyRuntime(platform, home, earlier?.hostScript),
    registrations: [...new Set([...(earlier?.registrations ?? []), ...registrations])],
  };
  putFile(wrapperPath(platform, home), platform.launcher(home, 'host.js', record), 0o700);
  if (platform.services) putFile(commandPath(home), platform.launcher(home, 'cli.js', record), 0o700);
  putJson(recordPath(home), record);
  copiesFor(platform, home, record.registrations).forEach(copyExtension);
  return record;
}

/** The command line as a service starts it. */
export const commandPath = (home: Home): string => join(home.runtime, 'tabtether');

export function register(desktop: Desktop, registration: string, home: Home, family: KnownBrowser['family']): void {
  const ids = extensionIds();
  desktop.register(registration, home, family, {
    name: NATIVE_HOST_NAME,
    description: 'Connects the tabtether extension to its broker.',
    type: 'stdio',
    ...(family === 'firefox'
      ? { allowed_extensions: [ids.firefox] }
      : { allowed_origins: [`chrome-extension://${ids.chromium}/`] }),
  });
}
