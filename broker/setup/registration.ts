import { join } from 'node:path';
import * as z from 'zod/mini';
import { NATIVE_HOST_NAME } from '../../shared/version.js';
import type { Home } from '../home.js';
import { inPackage } from '../package-root.js';
import type { KnownBrowser } from './browsers.js';
import { extensionIds } from './extension-copy.js';
import { putFile, putJson, readJson, setupPaths } from './files.js';

/** What the wrapper runs, and every host manifest that was written for it. */
const SetupRecord = z.object({ node: z.string(), hostScript: z.string(), registrations: z.array(z.string()) });
export type SetupRecord = z.output<typeof SetupRecord>;

export const readRecord = (home: Home): SetupRecord | undefined =>
  SetupRecord.safeParse(readJson(setupPaths(home).record)).data;

export const registrationIn = (hostFolder: string): string => join(hostFolder, `${NATIVE_HOST_NAME}.json`);

/** The program that a host manifest names. */
export const registeredProgram = (registration: string): string | undefined =>
  z.object({ path: z.string() }).safeParse(readJson(registration)).data?.path;

export const quoteForShell = (word: string): string => `'${word.replaceAll("'", `'\\''`)}'`;

/** A browser starts its host without the PATH or the variables of the person's shell. */
export function writeWrapper(home: Home, registrations: string[]): void {
  const record: SetupRecord = {
    node: process.execPath,
    hostScript: inPackage('dist/node/host.js'),
    registrations: [...new Set([...(readRecord(home)?.registrations ?? []), ...registrations])],
  };
  const lines = [
    '#!/bin/sh',
    `export TABTETHER_HOME=${quoteForShell(home.dir)}`,
    `exec ${quoteForShell(record.node)} ${quoteForShell(record.hostScript)} "$@"`,
  ];
  putFile(setupPaths(home).wrapper, `${lines.join('\n')}\n`, 0o700);
  putJson(setupPaths(home).record, record);
}

export function register(home: Home, registration: string, family: KnownBrowser['family']): void {
  const ids = extensionIds();
  putJson(registration, {
    name: NATIVE_HOST_NAME,
    description: 'Connects the tabtether extension to its broker.',
    path: setupPaths(home).wrapper,
    type: 'stdio',
    ...(family === 'firefox'
      ? { allowed_extensions: [ids.firefox] }
      : { allowed_origins: [`chrome-extension://${ids.chromium}/`] }),
  });
}
