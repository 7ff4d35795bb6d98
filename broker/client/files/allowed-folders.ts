import { existsSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import { isInside } from './patterns.js';

/** With links resolved, also for a path whose end does not exist yet. */
export function realPathOf(path: string): string {
  if (existsSync(path)) return realpathSync.native(path);
  return dirname(path) === path ? path : join(realPathOf(dirname(path)), basename(path));
}

/** Throws unless the path is in one of the folders. Without a list, every path is allowed. */
export function checkWithin(folders: string[] | undefined, path: string): void {
  if (!folders) return;
  const real = realPathOf(path);
  if (folders.some((folder) => isInside(realPathOf(folder), real))) return;
  const allowed =
    folders.length > 0
      ? `the allowed folders: ${folders.join(', ')}`
      : "any allowed folder, and no project's folder is known";
  throw new TabtetherError('folder_not_allowed', `${path} ${real === path ? 'is' : 'leads'} outside ${allowed}.`);
}
