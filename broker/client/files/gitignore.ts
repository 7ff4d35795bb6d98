import { existsSync, readFileSync } from 'node:fs';
import { basename, dirname, join, relative } from 'node:path';
import ignore, { type Ignore } from 'ignore';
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

/** The .gitignore files that bear on a walk: those from the repository's top down, or outside one, from `start` down. */
export class GitIgnores {
  /** Whether a rule has excluded anything yet. */
  hasExcluded = false;
  private readonly top: string;
  private readonly rules = new Map<string, Rules[]>();
  private readonly ignoredFolders = new Map<string, boolean>();

  constructor(start: string) {
    let folder = start;
    while (!isRepository(folder) && dirname(folder) !== folder) folder = dirname(folder);
    this.top = isRepository(folder) ? folder : start;
  }

  excludes(path: string, isFolder: boolean): boolean {
    if (basename(path) === '.git') return true;
    const parent = dirname(path);
    if (path === this.top || parent === path) return false;
    if (this.excludesFolder(parent)) return true;
    for (const { folder, matcher } of this.rulesIn(parent)) {
      const { ignored, unignored } = matcher.test(relative(folder, path) + (isFolder ? '/' : ''));
      this.hasExcluded ||= ignored;
      if (ignored || unignored) return ignored;
    }
    return false;
  }

  private excludesFolder(folder: string): boolean {
    const isIgnored = this.ignoredFolders.get(folder) ?? this.excludes(folder, true);
    this.ignoredFolders.set(folder, isIgnored);
    return isIgnored;
  }

  /** The nearest first, since it overrides the others. */
  private rulesIn(folder: string): Rules[] {
    const known = this.rules.get(folder);
    if (known) return known;
    const isTop = folder === this.top || dirname(folder) === folder || isRepository(folder);
    const rules = [...readRules(folder), ...(isTop ? [] : this.rulesIn(dirname(folder)))];
    this.rules.set(folder, rules);
    return rules;
  }
}
