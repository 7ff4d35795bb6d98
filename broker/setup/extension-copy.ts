import { createHash } from 'node:crypto';
import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { BUILD_FILE } from '../../shared/version.js';
import type { Home } from '../home.js';
import { inPackage } from '../package-root.js';
import { browserNamed, type KnownBrowser } from '../platform/browsers.js';
import { holds, putFile } from '../platform/files.js';
import type { Desktop, Platform } from '../platform/platform.js';
import { filesIn } from './package-files.js';

type Family = KnownBrowser['family'];

const BUILT = 'dist/extension';
const MANIFEST = 'manifest.json';
export const FAMILIES: Family[] = ['chromium', 'firefox'];

export interface ExtensionCopy {
  folder: string;
  family: Family;
}

/** Firefox needs `background.scripts`, which Chromium shows as an error on the extension's card. It has no debugger. */
export function manifestFor(family: Family): string {
  const text = readFileSync(inPackage(MANIFEST), 'utf8');
  if (family === 'chromium') return text;
  const manifest = JSON.parse(text);
  manifest.permissions = manifest.permissions.filter((name: string) => name !== 'debugger');
  manifest.background.scripts = [manifest.background.service_worker];
  return `${JSON.stringify(manifest, null, 2)}\n`;
}

export const extensionFolder = (desktop: Desktop, home: Home, family: Family): string =>
  join(desktop.folderFor(home), family === 'firefox' ? 'extension-firefox' : 'extension');

/** The copies that these registrations need. */
export function copiesFor({ desktops }: Platform, home: Home, registrations: string[]): ExtensionCopy[] {
  return desktops.flatMap((desktop) => {
    const firefox = desktop.registrationsOf(browserNamed('firefox'));
    const families = new Set<Family>(
      registrations.filter((one) => desktop.keeps(one)).map((one) => (firefox.includes(one) ? 'firefox' : 'chromium')),
    );
    return [...families].map((family) => ({ folder: extensionFolder(desktop, home, family), family }));
  });
}

/** In the order of copying. The manifest names only files that are there, and `BUILD_FILE` says that all are. */
const shippedFiles = (): string[] => [
  ...filesIn(inPackage(), BUILT).filter((file) => file !== join(BUILD_FILE)),
  MANIFEST,
  join(BUILD_FILE),
];

const contentOf = (file: string, family: Family): string | Buffer =>
  file === MANIFEST ? manifestFor(family) : readFileSync(inPackage(file));

/** The files that the copy lacks or has in another version. */
export function outdatedFiles({ folder, family }: ExtensionCopy): string[] {
  return shippedFiles().filter((file) => !holds(join(folder, file), contentOf(file, family)));
}

/** File by file, since a browser may have the folder loaded. */
export function copyExtension(copy: ExtensionCopy): void {
  const { folder, family } = copy;
  for (const file of outdatedFiles(copy)) putFile(join(folder, file), contentOf(file, family));
  const shipped = shippedFiles();
  const retired = filesIn(folder, BUILT).filter((file) => !shipped.includes(file) && !file.endsWith('.tmp'));
  for (const file of retired) rmSync(join(folder, file), { force: true });
}

/** Chromium's id is the start of the key's hash, written with the letters a to p. */
export function extensionIds(): Record<Family, string> {
  const manifest: { key: string; browser_specific_settings: { gecko: { id: string } } } = JSON.parse(
    manifestFor('chromium'),
  );
  const hash = createHash('sha256').update(manifest.key, 'base64').digest('hex').slice(0, 32);
  return {
    chromium: hash.replace(/./g, (digit) => 'abcdefghijklmnop'.charAt(Number.parseInt(digit, 16))),
    firefox: manifest.browser_specific_settings.gecko.id,
  };
}
