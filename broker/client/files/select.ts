import { isUtf8 } from 'node:buffer';
import { basename, resolve } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import { MAX_FILE_BYTES } from '../../../shared/limits.js';
import { decodeText } from '../../decode-text.js';
import { checkWithin } from './allowed-folders.js';
import { GitIgnores } from './gitignore.js';
import { extensionOfBytes } from './mime-types.js';
import {
  exclusionTest,
  isInside,
  type PathTest,
  pathFrom,
  splitPattern,
  statIfPresent,
  withSlashes,
} from './patterns.js';
import { walk } from './walk.js';

export interface SelectedFile {
  path: string;
  /** The path as ChatGPT is told it. */
  label: string;
  bytes: number;
  /** It was named outright, not swept in by a folder or glob. */
  isNamed?: boolean;
  /** For standard input, which has no path to read. */
  content?: Buffer;
}

export interface SelectOptions {
  /** What the pattern `-` stands for. */
  stdin?: Uint8Array | string;
  /** If given, the only folders that may be read. */
  folders?: string[];
}

/** Windows programs often write UTF-16. Having no name, it would be uploaded as a file of no known kind. */
function inUtf8(bytes: Buffer): Buffer {
  try {
    return isUtf8(bytes) ? bytes : Buffer.from(decodeText(bytes));
  } catch {
    return bytes;
  }
}

function standardInput(stdin: Uint8Array | string): SelectedFile {
  const content = inUtf8(Buffer.from(stdin));
  if (content.length > MAX_FILE_BYTES) throw new TabtetherError('file_too_large', 'stdin is over the limit of 100 MB.');
  const label = `stdin${extensionOfBytes(content)}`;
  return { path: label, label, bytes: content.length, isNamed: true, content };
}

function measure(path: string, cwd: string): SelectedFile {
  const fromCwd = pathFrom(cwd, path);
  const label = isInside(cwd, path) || fromCwd.length < path.length ? fromCwd : withSlashes(path);
  const stats = statIfPresent(path);
  if (!stats) throw new TabtetherError('file_missing', `${label} does not exist.`);
  if (!stats.isFile()) {
    throw new TabtetherError('file_unreadable', `${label} is not a regular file.`, { fix: 'Save it to a file first.' });
  }
  if (stats.size > MAX_FILE_BYTES) throw new TabtetherError('file_too_large', `${label} is over the limit of 100 MB.`);
  return { path, label, bytes: stats.size };
}

function noMatch(pattern: string, why = ''): TabtetherError {
  return new TabtetherError('file_missing', `${pattern} matches no file${why}.`, {
    fix: 'Check the pattern and the exclusions. An ignored or hidden file, a link or node_modules is taken if named outright.',
  });
}

async function expand(
  pattern: string,
  cwd: string,
  isExcluded: PathTest,
  options: SelectOptions,
): Promise<SelectedFile[]> {
  if (pattern === '-' && options.stdin !== undefined) return [standardInput(options.stdin)];
  const { base, rest } = splitPattern(pattern, cwd);
  checkWithin(options.folders, base);
  if (!rest && !statIfPresent(base)?.isDirectory())
    return isExcluded(base, false) ? [] : [{ ...measure(base, cwd), isNamed: true }];
  if (!statIfPresent(base)?.isDirectory()) throw noMatch(pattern);

  const ignores = new GitIgnores(base, isInside(cwd, base) ? cwd : base);
  const skipsPackages = !rest.includes('node_modules');
  const isSkipped: PathTest = (path, isFolder) =>
    (skipsPackages && isFolder && basename(path) === 'node_modules') ||
    isExcluded(path, isFolder) ||
    ignores.excludes(path, isFolder);
  const paths = await walk(base, rest.replace(/\/$/, '/**') || '**', isSkipped);
  // Braces can hide a `..` from the base.
  for (const path of paths) checkWithin(options.folders, path);
  if (paths.length === 0) throw noMatch(pattern, ignores.hasExcluded ? ' that .gitignore and git let through' : '');
  return paths.map((path) => measure(path, cwd));
}

/** The files that the patterns name, each once and sorted, so that the same files always make the same request. */
export async function selectFiles(
  patterns: string[],
  folder: string,
  options: SelectOptions = {},
): Promise<SelectedFile[]> {
  if (patterns.some((pattern) => /^!?$|\0/.test(pattern))) {
    throw new TabtetherError('file_missing', 'A file pattern is empty or holds a NUL character.');
  }
  const cwd = resolve(folder);
  const isExclusion = (pattern: string): boolean => pattern.startsWith('!') && !statIfPresent(resolve(cwd, pattern));
  const exclusions = patterns.filter(isExclusion).map((pattern) => exclusionTest(pattern.slice(1), cwd));
  const isExcluded: PathTest = (path, isFolder) => exclusions.some((excludes) => excludes(path, isFolder));

  const selected = new Map<string, SelectedFile>();
  for (const pattern of patterns.filter((each) => !isExclusion(each))) {
    const files = await expand(pattern, cwd, isExcluded, options);
    if (files.length > 0 && files.every((file) => file.bytes === 0)) {
      const subject = files.length === 1 ? files[0]?.label : `Every file that ${pattern} matches`;
      throw new TabtetherError('file_empty', `${subject} is empty.`);
    }
    for (const file of files) if (!selected.get(file.path)?.isNamed) selected.set(file.path, file);
  }
  if (selected.size === 0) throw new TabtetherError('file_missing', 'No file is left after the exclusions.');
  return [...selected.values()].sort((one, other) => (one.label < other.label ? -1 : 1));
}
