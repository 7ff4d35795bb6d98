import { createHash } from 'node:crypto';
import { existsSync, readFileSync, renameSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { MadeFiles } from '../../../broker/daemon/journal/made-files.js';
import { scratchFolder } from '../cli/scratch.js';

const turn = { seq: 1, createdAt: 1000, request: { origin: 'ask' } };
const file = (name) => ({ kind: 'file', ref: `sandbox:/mnt/data/${name}`, name });
const store = (files, name, text, owner = turn) => files.store(owner, [Buffer.from(text)], Promise.resolve(file(name)));

test('files of one name are kept apart inside their folder, and move with the home', async () => {
  const home = scratchFolder();
  const before = new MadeFiles(join(home, 'before'));
  const artifacts = [await store(before, '../a.csv', 'one'), await store(before, 'a.csv', 'two')];
  renameSync(join(home, 'before'), join(home, 'after'));
  const answer = new MadeFiles(join(home, 'after')).present(turn, { artifacts });
  expect(answer.artifacts.map(({ path }) => `${basename(path)} ${readFileSync(path)}`)).toEqual([
    'a.csv one',
    'a-2.csv two',
  ]);
  expect(answer.lossy).toBeUndefined();
});

test('a file that is stored under its digest is still found, and no other path is given out', () => {
  const sha256 = createHash('sha256').update('one').digest('hex');
  const dir = scratchFolder({ [sha256]: 'one', other: 'own' });
  const listed = [{ sha256 }, { sha256: 'other' }, { path: join(dir, 'other') }];
  const artifacts = listed.map((fields) => ({ ...file('a.csv'), size: 3, ...fields }));
  const answer = new MadeFiles(dir).present(turn, { artifacts });
  expect(answer.artifacts.map(({ path }) => path)).toEqual([join(dir, sha256), undefined, undefined]);
  expect(answer.lossy).toContain('a.csv was not fetched');
});

test("a sweep removes an erased turn's folder, and not that of an earlier journal's turn with its number", async () => {
  const files = new MadeFiles(scratchFolder());
  const owners = [turn, { ...turn, createdAt: 5 }];
  const folders = [];
  for (const owner of owners)
    folders.push(dirname(files.locate(owner, await store(files, 'a.csv', 'one', owner)).path));
  await files.sweep(() => ({ ...turn, pruned: true }));
  expect(folders.map((folder) => existsSync(folder))).toEqual([false, true]);
});
