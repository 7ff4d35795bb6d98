import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';

/** The files under `folder`, by their paths from `root`. */
export function filesIn(root: string, folder: string): string[] {
  if (!existsSync(join(root, folder))) return [];
  return readdirSync(join(root, folder), { withFileTypes: true })
    .filter(({ name }) => name !== 'node_modules')
    .flatMap((entry) => (entry.isDirectory() ? filesIn(root, join(folder, entry.name)) : join(folder, entry.name)))
    .sort();
}

/** The folders of these packages and of all that they need, by name, wherever the package manager has put them. */
export function findPackages(from: string, names: string[], found = new Map<string, string>()): Map<string, string> {
  const { resolve } = createRequire(join(from, 'package.json'));
  for (const name of names) {
    const place = resolve.paths(name)?.find((folder) => existsSync(join(folder, name, 'package.json')));
    // Of the optional ones, only this machine's are installed.
    if (!place || found.has(name)) continue;
    const folder = realpathSync(join(place, name));
    found.set(name, folder);
    const { dependencies, optionalDependencies } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
    findPackages(folder, Object.keys({ ...dependencies, ...optionalDependencies }), found);
  }
  return found;
}
