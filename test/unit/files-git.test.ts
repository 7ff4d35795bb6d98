import { execFileSync } from 'node:child_process';
import { appendFileSync, existsSync, mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { selectFiles } from '../../broker/client/files/select.js';
import { scratchFolder } from './cli/scratch.js';

const tree = (...names) => Object.fromEntries(names.map((name) => [name, 'text']));
const labels = async (cwd, patterns = ['.']) => (await selectFiles(patterns, cwd)).map(({ label }) => label);
const git = (cwd, ...args) =>
  execFileSync('git', ['-c', 'user.name=A', '-c', 'user.email=a@example.com', ...args], { cwd, stdio: 'pipe' });

function repository(files) {
  const folder = scratchFolder(files);
  git(folder, 'init');
  mkdirSync(join(folder, '.git/info'), { recursive: true });
  return folder;
}

beforeEach(() => {
  const config = scratchFolder({ 'git/ignore': '*.local.md\n' });
  vi.stubEnv('HOME', config).stubEnv('XDG_CONFIG_HOME', config);
});
afterEach(() => void vi.unstubAllEnvs());

test("a folder or glob skips what the repository's and the user's own lists exclude, also in a worktree", async () => {
  const hidden = tree('notes-private.md', 'plan.local.md', 'new/notes-private.md');
  const main = repository({ ...tree('a.md', 'new/b.md'), ...hidden });
  writeFileSync(join(main, '.git/info/exclude'), 'notes-private.md\n');
  expect(await labels(main)).toEqual(['a.md', 'new/b.md']);
  expect(await labels(join(main, 'new'), ['*.md', '../*.md'])).toEqual(['../a.md', 'b.md']);
  expect(await labels(main, ['plan.local.md'])).toEqual(['plan.local.md']);

  git(main, 'add', '.');
  git(main, 'commit', '-m', 'Start');
  const linked = join(scratchFolder(), 'linked');
  git(main, 'worktree', 'add', linked);
  for (const name of Object.keys(hidden)) writeFileSync(join(linked, name), 'text');
  expect(await labels(linked)).toEqual(['a.md', 'new/b.md']);
});

test('core.ignorecase counts, and a tracked file is never ignored', async () => {
  const cwd = repository({ ...tree('a.md', 'DEBUG.LOG', 'sample.log'), '.gitignore': '*.log\n' });
  git(cwd, 'add', '--force', 'sample.log');
  git(cwd, 'config', 'core.ignorecase', 'true');
  expect(await labels(cwd)).toEqual(['a.md', 'sample.log']);
});

test('a repository inside the folder, or behind a named link, has its own say', async () => {
  for (const cwd of [repository, scratchFolder].map((make) => make(tree('a.md', 'in/src/b.md', 'in/src/c.local.md')))) {
    git(join(cwd, 'in'), 'init');
    expect(await labels(cwd)).toEqual(['a.md', 'in/src/b.md']);
    const outside = scratchFolder();
    symlinkSync(join(cwd, 'in/src'), join(outside, 'link'));
    expect(await labels(outside, ['link'])).toEqual(['link/b.md']);
  }
});

test("an ignored folder gives nothing, and a hook's variables do not mislead git", async () => {
  const cwd = repository({ ...tree('src/a.md', 'out/deep/b.md'), '.gitignore': 'out/\n' });
  vi.stubEnv('GIT_DIR', '.git');
  expect(await labels(cwd, ['src'])).toEqual(['src/a.md']);
  await expect(labels(cwd, ['out/deep'])).rejects.toMatchObject({ code: 'file_missing' });
});

test("a repository's config runs no program", async () => {
  const cwd = repository({ 'a.md': 'text', '.gitignore': '*.log\n' });
  const trace = join(scratchFolder(), 'ran');
  git(cwd, 'add', '.');
  // With its .gitignore neither on the disk nor among its objects, a partial clone would fetch it.
  const id = git(cwd, 'hash-object', '.gitignore').toString().trim();
  git(cwd, 'update-index', '--skip-worktree', '.gitignore');
  for (const path of ['.gitignore', `.git/objects/${id.slice(0, 2)}/${id.slice(2)}`]) rmSync(join(cwd, path));
  const remote = `[remote "origin"]\nurl = ${cwd}\npromisor = true\nuploadpack = "touch ${trace}; false"\n`;
  appendFileSync(join(cwd, '.git/config'), `[core]\nfsmonitor = "touch ${trace}; false"\n${remote}`);
  await labels(cwd).catch((error) => expect(error.code).toBe('file_unreadable'));
  expect(existsSync(trace)).toBe(false);

  git(cwd, 'ls-files', '--others', '--exclude-standard');
  expect(existsSync(trace)).toBe(true);
});

test('where git cannot answer, a folder is refused and a named file still goes', async () => {
  const cwd = repository(tree('a.md'));
  vi.stubEnv('PATH', scratchFolder());
  await expect(labels(cwd)).rejects.toMatchObject({ code: 'file_unreadable', fix: expect.stringContaining('git') });
  expect(await labels(cwd, ['a.md'])).toEqual(['a.md']);
});
