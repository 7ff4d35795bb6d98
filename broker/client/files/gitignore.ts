import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import ignore, { type Ignore } from 'ignore';
import { keptByGit } from './git-listing.js';
import { pathFrom } from './patterns.js';
import { cannotRead, isAbsent } from './refusals.js';

interface Rules {
  folder: string;
  matcher: Ignore;
}

function readRules(folder: string): Rules[] {
  const file = join(folder, '.gitignore');
  try {
    return [
      { folder, matcher: ignore({ ignorecase: false, allowRelativePaths: true }).add(readFileSync(file, 'utf8')) },
    ];
  } catch (error) {
    if (isAbsent(error)) return [];
    throw cannotRead(file, error);
  }
}

const isRepository = (folder: string): boolean => existsSync(join(folder, '.git'));

function repositoryAround(folder: string): string | undefined {
  if (isRepository(folder)) return folder;
  return dirname(folder) === folder ? undefined : repositoryAround(dirname(folder));
}

/** What decides for a folder's entries: git's own list or, outside a repository, the .gitignore files, nearest first. */
type Authority = { isKept: (path: string) => boolean } | { rules: Rules[] };

/** What a walk from the folder `base` leaves out. Outside a repository, the .gitignore files count from `start` down. */
export class GitIgnores {
  /** Whether anything has been excluded yet. */
  hasExcluded = false;
  private readonly top: string;
  private readonly authorities = new Map<string, Authority>();
  private readonly ignoredFolders = new Map<string, boolean>();

  constructor(base: string, start: string) {
    const isKept = repositoryAround(realpathSync(base)) ? keptByGit(base) : undefined;
    this.top = isKept ? base : (repositoryAround(start) ?? start);
    this.authorities.set(this.top, isKept ? { isKept } : { rules: readRules(this.top) });
  }

  excludes(path: string, isFolder: boolean): boolean {
    if (basename(path) === '.git') return true;
    const parent = dirname(path);
    if (path === this.top || parent === path) return false;
    const isIgnored = this.excludesFolder(parent) || isIgnoredBy(this.authorityIn(parent), path, isFolder);
    this.hasExcluded ||= isIgnored;
    return isIgnored;
  }

  private excludesFolder(folder: string): boolean {
    const isIgnored = this.ignoredFolders.get(folder) ?? this.excludes(folder, true);
    this.ignoredFolders.set(folder, isIgnored);
    return isIgnored;
  }

  private authorityIn(folder: string): Authority {
    const authority = this.authorities.get(folder) ?? this.findAuthority(folder);
    this.authorities.set(folder, authority);
    return authority;
  }

  private findAuthority(folder: string): Authority {
    const isKept = isRepository(folder) ? keptByGit(folder) : undefined;
    if (isKept) return { isKept };
    const above = dirname(folder) === folder ? { rules: [] } : this.authorityIn(dirname(folder));
    return 'rules' in above ? { rules: [...readRules(folder), ...above.rules] } : above;
  }
}

function isIgnoredBy(authority: Authority, path: string, isFolder: boolean): boolean {
  if ('isKept' in authority) return !authority.isKept(path);
  for (const { folder, matcher } of authority.rules) {
    const { ignored, unignored } = matcher.test(pathFrom(folder, path) + (isFolder ? '/' : ''));
    if (ignored || unignored) return ignored;
  }
  return false;
}
