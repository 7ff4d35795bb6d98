import { spawnSync } from 'node:child_process';
import { dirname, join } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';

const TIMEOUT_MS = 60_000;

/** Git sets these for a hook, where they would stand for another folder's repository. */
const REPOSITORY_VARIABLES = /^GIT_(DIR|WORK_TREE|COMMON_DIR|INDEX_FILE)$/;

/**
 * A repository's config has two ways to make `ls-files` run a program: a file system monitor, and the transport with
 * which a partial clone fetches a missing .gitignore. Both are turned off.
 */
function listFiles(folder: string) {
  const inherited = Object.entries(process.env).filter(([name]) => !REPOSITORY_VARIABLES.test(name));
  const listing = ['ls-files', '-z', '--cached', '--others', '--exclude-standard'];
  return spawnSync('git', ['-C', folder, '-c', 'core.fsmonitor=', ...listing], {
    // Windows looks for a program in the working folder first, so that must not be the repository.
    cwd: dirname(process.execPath),
    env: { ...Object.fromEntries(inherited), GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1', LC_ALL: 'C' },
    encoding: 'utf8',
    maxBuffer: Number.POSITIVE_INFINITY,
    timeout: TIMEOUT_MS,
    windowsHide: true,
  });
}

/** On macOS and Windows, git's index may spell a name in another case or Unicode form than the disk does. */
const comparable = (path: string): string =>
  process.platform === 'linux' ? path : path.normalize('NFC').toLowerCase();

/**
 * A test for the files under `folder` that git does not ignore, and for the folders that lead to them. A repository
 * inside it counts as one entry. Undefined if git knows of no repository there.
 */
export function keptByGit(folder: string): ((path: string) => boolean) | undefined {
  const { error, status, stdout, stderr } = listFiles(folder);
  if (!error && stderr.startsWith('fatal: not a git repository')) return undefined;
  // Git only warns of a file of rules that it cannot read, and then lists what those rules hide.
  if (error || status !== 0 || stderr.includes('unable to access')) {
    const cause = error?.message ?? stderr.trim().split('\n')[0];
    throw new TabtetherError('file_unreadable', `Git cannot tell what it ignores in ${folder} (${cause}).`, {
      fix: 'Install git and make `git status` work there, or name each file outright.',
    });
  }
  // An unreadable folder is kept, so that whoever walks into it can report it.
  const unreadable = [...stderr.matchAll(/could not open directory '(.+)\/'/g)].map(([, name = '']) => name);
  const kept = new Set<string>();
  for (const name of [...stdout.split('\0').filter(Boolean), ...unreadable]) {
    let path = comparable(join(folder, name.replace(/\/$/, '')));
    for (; !kept.has(path); path = dirname(path)) kept.add(path);
  }
  return (path) => kept.has(comparable(path));
}
