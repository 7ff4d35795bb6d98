import { homedir } from 'node:os';
import { isAbsolute, resolve } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import { checkWithin, realPathOf } from '../../client/files/allowed-folders.js';
import { isInside } from '../../client/files/patterns.js';
import { resolveTyped } from '../../home.js';

export interface FolderSettings {
  /** The project's folder, where the client does not tell it. */
  project?: string;
  /** More folders that the agent may read and write. */
  allow?: string[];
}

/** The folders that one call may use. */
export interface Place {
  /** Where its relative paths start. */
  cwd: string;
  folders: string[];
  /** No project is known, so a relative path could mean anything. */
  isLost?: true;
}

/** An editor may leave its variable as it is, or start a server in the home folder or `/`. */
function isProject(folder: string | undefined): folder is string {
  return !!folder && !folder.includes('${') && !isInside(realPathOf(resolveTyped(folder)), realPathOf(homedir()));
}

/** `roots` are the folders that the client says it has open. A call's own `cwd` widens nothing. */
export function placeOf({ project, allow = [] }: FolderSettings, roots: string[], cwd = ''): Place {
  const open = roots.filter(isProject);
  const own = [project, open[0], process.env.CLAUDE_PROJECT_DIR, process.cwd()].find(isProject);
  const given = allow.filter((folder) => folder && !folder.includes('${'));
  const folders = [...new Set([own ?? [], open, given].flat().map(resolveTyped))];
  if (!own && !isAbsolute(cwd) && !isProject(folders[0])) return { cwd: resolve(cwd), folders, isLost: true };
  return { cwd: resolve(folders[0] ?? '', cwd), folders };
}

/** The folder to save in, if the call names one. Throws for a path that the call may not use. */
export function checkPaths(
  place: Place,
  { files = [], save }: { files?: string[]; save?: string },
): string | undefined {
  const unplaced = [...files, save ?? []].flat().find((path) => !/^[!~]/.test(path) && !isAbsolute(path));
  if (place.isLost && unplaced !== undefined)
    throw new TabtetherError(
      'folder_not_allowed',
      `No project's folder is known, so ${unplaced} has nowhere to start from.`,
    );
  if (save === undefined) return undefined;
  const folder = resolve(place.cwd, save);
  checkWithin(place.folders, folder);
  return folder;
}
