// The home's own copy of the package. Browsers and services run it, so the package itself may move or change.
import { createHash } from 'node:crypto';
import { constants, copyFileSync, existsSync, linkSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { TabtetherError } from '../../shared/errors.js';
import { BUILD_VERSION } from '../../shared/version.js';
import type { Home } from '../home.js';
import { inPackage } from '../package-root.js';
import { holds, putFile, replaceFile } from '../platform/files.js';
import type { Platform } from '../platform/platform.js';
import { filesIn, findPackages } from './package-files.js';

/** What the broker and the managed browser load. The rest of their code is bundled. */
const PACKAGES = ['libsql', 'playwright-core'];
const ENTRIES = ['host.js', 'cli.js'];
const HOST_SCRIPT = 'dist/node/host.js';
const BUILD_NAME = /^\d.*-[\da-f]{12}$/;

interface Build {
  name: string;
  /** By its path in the copy: the content of one of our files, or the source of a package's. */
  files: Map<string, Buffer | string>;
}

function thisBuild(): Build {
  const root = inPackage();
  if (!existsSync(join(root, HOST_SCRIPT))) {
    throw new TabtetherError('internal_error', 'This copy of tabtether is not built.', { fix: 'Run `npm run build`.' });
  }
  const own = ['package.json', 'manifest.json', ...filesIn(root, 'dist/node'), ...filesIn(root, 'dist/extension')];
  const files: Build['files'] = new Map(own.map((file) => [file, readFileSync(join(root, file))]));
  const hash = createHash('sha256');
  for (const content of files.values()) hash.update(content);
  for (const [name, folder] of findPackages(root, PACKAGES)) {
    hash.update(readFileSync(join(folder, 'package.json')));
    for (const file of filesIn(folder, '.')) files.set(join('node_modules', name, file), join(folder, file));
  }
  return { name: `${BUILD_VERSION}-${hash.digest('hex').slice(0, 12)}`, files };
}

const isCopied = (path: string, source: Buffer | string): boolean =>
  typeof source === 'string'
    ? statSync(path, { throwIfNoEntry: false })?.size === statSync(source).size
    : holds(path, source);

const entryOf = (build: string, entry: string): string => `import('./${build}/dist/node/${entry}');\n`;

const copy = (source: string, path: string): void => copyFileSync(source, path, constants.COPYFILE_FICLONE);

function link(source: string, path: string): void {
  try {
    linkSync(source, path);
  } catch {
    // It is on another disk, or another user's.
    copy(source, path);
  }
}

export const buildFolderOf = (hostScript: string): string => resolve(hostScript, '../../..');

function dropOldBuilds(home: Home, kept: string[]): void {
  for (const name of readdirSync(home.runtime)) {
    try {
      if (BUILD_NAME.test(name) && !kept.includes(name)) rmSync(join(home.runtime, name), { recursive: true });
    } catch {
      // Windows keeps a library that is still loaded. The next upgrade tries again.
    }
  }
}

/**
 * Each build has a folder of its own, and the entry files turn to it only once it is whole. So what is running keeps
 * its files, and what starts gets one build or the other. Gives the path of the copy's host.
 */
export function copyRuntime(platform: Platform, home: Home, earlierHostScript?: string): string {
  const { name, files } = thisBuild();
  const folder = join(home.runtime, name);
  for (const [file, source] of files) {
    const path = join(folder, file);
    if (isCopied(path, source)) continue;
    if (typeof source === 'string') replaceFile(path, (draft) => (platform.linksFiles ? link : copy)(source, draft));
    else putFile(path, source);
  }
  for (const entry of ENTRIES) putFile(join(home.runtime, entry), entryOf(name, entry));
  const earlier = earlierHostScript && basename(buildFolderOf(earlierHostScript));
  if (earlier && earlier !== name) dropOldBuilds(home, [name, earlier]);
  return join(folder, HOST_SCRIPT);
}

/** The files that the copy lacks or has damaged. Nothing if the copy is of another build, which cannot be compared. */
export function damagedFiles(home: Home, hostScript: string): string[] | undefined {
  const { name, files } = thisBuild();
  if (hostScript !== join(home.runtime, name, HOST_SCRIPT)) return undefined;
  return [
    ...ENTRIES.filter((entry) => !holds(join(home.runtime, entry), entryOf(name, entry))),
    ...[...files].filter(([file, source]) => !isCopied(join(home.runtime, name, file), source)).map(([file]) => file),
  ];
}
