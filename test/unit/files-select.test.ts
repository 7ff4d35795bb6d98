import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { selectFiles } from '../../broker/client/files/select.js';
import { scratchFolder } from './cli/scratch.js';

const tree = (...names) => Object.fromEntries(names.map((name) => [name, 'text']));
const labels = async (patterns, cwd) => (await selectFiles(patterns, cwd)).map(({ label }) => label);

const PROJECT = {
  ...tree('a.md', 'src/a.ts', 'src/a.test.ts', 'src/deep/b.ts', 'src/deep/b.js', 'app/[id]/(main) page.tsx'),
  ...tree('.git/HEAD', '.env', 'out/built.js', 'src/debug.log', 'src/deep/kept.log'),
  '.gitignore': '\uFEFFout/\r\n*.log\r\n',
  'src/deep/.gitignore': '!kept.log\n',
  'empty.txt': '',
  'src/node_modules/p/i.js': 'text',
};

test.for([
  [['a.md'], ['a.md']],
  [['src/*.ts'], ['src/a.test.ts', 'src/a.ts']],
  [['./src/deep/*.{js,ts}'], ['src/deep/b.js', 'src/deep/b.ts']],
  [['src/deep/'], ['src/deep/b.js', 'src/deep/b.ts', 'src/deep/kept.log']],
  [['src/node_modules/p'], ['src/node_modules/p/i.js']],
  [['**/*.log'], ['src/deep/kept.log']],
  [['**/*.js'], ['src/deep/b.js']],
  [['src/**/*.ts', '!*.test.ts', '!src/deep'], ['src/a.ts']],
  [['!**/*.{test.ts,js,log}', 'src', '!src/deep/**'], ['src/a.ts']],
  [
    ['src/a.ts', 'a.md', './a.md', '*.md'],
    ['a.md', 'src/a.ts'],
  ],
  [
    ['out/built.js', '.env'],
    ['.env', 'out/built.js'],
  ],
  [['app/[id]/(main) page.tsx'], ['app/[id]/(main) page.tsx']],
  [['app/[id]/*.tsx'], ['app/[id]/(main) page.tsx']],
  [
    ['.', '!src', '!app'],
    ['a.md', 'empty.txt'],
  ],
])('%j selects %j', async ([patterns, expected]) => {
  expect(await labels(patterns, scratchFolder(PROJECT))).toEqual(expected);
});

test.for([
  [['nothing.md'], 'file_missing', 'nothing.md does not exist'],
  [['a.md', '*.py'], 'file_missing', '*.py matches no file'],
  [['out'], 'file_missing', '.gitignore'],
  [['a.md', '!*.md'], 'file_missing', 'after the exclusions'],
  [['!a.md'], 'file_missing', 'after the exclusions'],
  [[''], 'file_missing', 'is empty'],
  [['empty.txt'], 'file_empty', 'empty.txt is empty'],
  [['/dev/null'], 'file_unreadable', 'not a regular file'],
])('%j is refused as %s', async ([patterns, code, cause]) => {
  await expect(selectFiles(patterns, scratchFolder(PROJECT))).rejects.toMatchObject({
    code,
    message: expect.stringContaining(cause),
  });
});

test("a repository's rules hold in a folder below its top", async () => {
  const cwd = join(scratchFolder(PROJECT), 'src');
  expect(await labels(['*', '../a.md'], cwd)).toEqual(['../a.md', 'a.test.ts', 'a.ts']);
});

test('a link is taken only when named outright', async () => {
  const outside = scratchFolder(tree('private.txt'));
  const cwd = scratchFolder(tree('a.txt'));
  symlinkSync(outside, join(cwd, 'folder'));
  symlinkSync(join(outside, 'private.txt'), join(cwd, 'link.txt'));
  expect(await labels(['**/*.txt'], cwd)).toEqual(['a.txt']);
  expect(await labels(['link.txt'], cwd)).toEqual(['link.txt']);
});
