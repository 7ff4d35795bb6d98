import { type Stats, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { isAbsolute, join, parse, relative, resolve, sep } from 'node:path';
import ignore from 'ignore';
import { isDynamicPattern } from 'tinyglobby';
import { cannotRead, isAbsent } from './refusals.js';

export type PathTest = (path: string, isFolder: boolean) => boolean;

/** Patterns, labels and git's rules have `/` on every system. Elsewhere than on Windows, a backslash is a letter. */
export const withSlashes = (path: string): string => path.replaceAll(sep, '/');

export const pathFrom = (folder: string, path: string): string => withSlashes(relative(folder, path));

/** From one of Windows's drives to another, `relative` gives an absolute path. */
export function isInside(folder: string, path: string): boolean {
  const way = pathFrom(folder, path);
  return !/^\.\.(\/|$)/.test(way) && !isAbsolute(way);
}

export function statIfPresent(path: string): Stats | undefined {
  try {
    return statSync(path);
  } catch (error) {
    if (isAbsent(error)) return undefined;
    throw cannotRead(path, error);
  }
}

/** The path before a pattern's first wildcard, and the rest. What exists is a path, whatever its name holds. */
export function splitPattern(pattern: string, cwd: string): { base: string; rest: string } {
  const whole = withSlashes(withSlashes(pattern).replace(/^~(?=\/|$)/, homedir));
  const { root } = parse(whole);
  const parts = whole.slice(root.length).split('/');
  let base = resolve(cwd, root);
  for (const [index, part] of parts.entries()) {
    const next = join(base, part);
    const isWild = part !== '' && (part.includes('{') || isDynamicPattern(part));
    if (isWild && !statIfPresent(next)) return { base, rest: parts.slice(index).join('/') };
    base = next;
  }
  return { base, rest: '' };
}

function expandBraces(pattern: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*,[^{}]*)\}(.*)$/.exec(pattern) ?? [];
  if (choices === undefined) return [pattern];
  return choices.split(',').flatMap((choice) => expandBraces(`${before}${choice}${after}`));
}

/** An exclusion reads like a line of .gitignore: a name without a slash counts at any depth. */
export function exclusionTest(typed: string, cwd: string): PathTest {
  const pattern = withSlashes(typed);
  const { base, rest } = splitPattern(pattern, cwd);
  const isAtAnyDepth = /^(\*\*\/|[^/]+\/?$)/.test(pattern);
  if (!rest && !isAtAnyDepth) return (path) => isInside(base, path);
  const lines = expandBraces(isAtAnyDepth ? `**/${pattern.replace(/^\*\*\//, '')}` : `/${rest}`);
  const matcher = ignore({ ignorecase: false, allowRelativePaths: true }).add(lines);
  return (path, isFolder) => {
    const suffix = isFolder ? '/' : '';
    if (!isAtAnyDepth) return isInside(base, path) && matcher.ignores(pathFrom(base, path) + suffix);
    return (!rest && isInside(base, path)) || matcher.ignores(pathFrom(cwd, path).replace(/^(\.\.\/)+/, '') + suffix);
  };
}
