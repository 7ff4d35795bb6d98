import { cpSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { inPackage } from '../../broker/package-root.js';
import { BUILD_FILE } from '../../shared/version.js';

export const THIS_BUILD = readFileSync(inPackage(BUILD_FILE), 'utf8');
const [VERSION, HASH] = THIS_BUILD.split('+');
const OTHER_HASH = '0'.repeat(HASH.length);
export const OTHER_BUILD = `${VERSION}+${OTHER_HASH}`;

/** Copies the built package into `folder` as `OTHER_BUILD`, and gives the path of its command line. */
export function installOtherBuild(folder) {
  for (const part of ['package.json', 'manifest.json', 'dist/node', 'dist/extension']) {
    cpSync(inPackage(part), join(folder, part), { recursive: true });
  }
  for (const file of readdirSync(folder, { recursive: true }).filter((name) => /\.(js|txt)$/.test(name))) {
    writeFileSync(join(folder, file), readFileSync(join(folder, file), 'utf8').replaceAll(HASH, OTHER_HASH));
  }
  symlinkSync(inPackage('node_modules'), join(folder, 'node_modules'));
  return join(folder, 'dist/node/cli.js');
}
