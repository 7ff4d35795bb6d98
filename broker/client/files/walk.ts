import { type Dirent, readdir } from 'node:fs';
import { join } from 'node:path';
import { type FileSystemAdapter, glob } from 'tinyglobby';
import type { PathTest } from './patterns.js';
import { cannotRead, isAbsent } from './refusals.js';

/**
 * The files under `base` that match. It never enters a skipped folder, so a huge ignored one costs nothing, and it
 * follows no symbolic link, which could lead to a secret outside. A folder that cannot be listed is an error.
 */
export async function walk(base: string, pattern: string, isSkipped: PathTest): Promise<string[]> {
  let failure: unknown;
  const listFolder = (folder: string, _options: unknown, done: (error: null, entries: Dirent[]) => void): void => {
    readdir(folder, { withFileTypes: true }, (error, entries = []) => {
      if (error && !isAbsent(error)) failure ??= cannotRead(folder, error);
      let kept: Dirent[] = [];
      try {
        kept = entries.filter((entry) => !isSkipped(join(folder, entry.name), entry.isDirectory()));
      } catch (unreadableRules) {
        failure ??= unreadableRules;
      }
      done(null, kept);
    });
  };
  const fs = { readdir: listFolder } as FileSystemAdapter;
  const names = await glob(pattern, { cwd: base, expandDirectories: false, followSymbolicLinks: false, fs });
  if (failure) throw failure;
  return names.map((name) => join(base, name));
}
