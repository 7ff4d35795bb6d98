import { createHash } from 'node:crypto';
import { createReadStream, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { basename, join } from 'node:path';
import { expect, test } from 'vitest';
import { saveArtifacts } from '../../broker/client/answers/save.js';
import { scratchFolder } from './cli/scratch.js';

const sha256 = (text) => createHash('sha256').update(text).digest('hex');
const read = ({ path }) => createReadStream(path);
const stored = (text, fields) => {
  const path = join(scratchFolder({ kept: text }), 'kept');
  return { kind: 'file', ref: 'ref', sha256: sha256(text), size: 3, path, ...fields };
};

test.for([
  [{ name: '../../up.txt' }, 'up.txt'],
  [{ name: 'C:\\dir\\a\u001b.txt' }, 'a_.txt'],
  [{ name: '..' }, 'file'],
  [{ name: '.profile' }, '_profile'],
  [{ name: `${'é'.repeat(300)}.csv` }, `${'é'.repeat(98)}.csv`],
  [{ ref: 'sandbox:/mnt/data/report.pdf' }, 'report.pdf'],
  [{ kind: 'image', mimeType: 'image/webp' }, 'image.webp'],
])('a name stays a name: %#', async ([fields, name]) => {
  const folder = join(scratchFolder(), 'new/folder');
  expect(await saveArtifacts([stored('one', fields)], folder, read)).toMatchObject([{ path: join(folder, name) }]);
  expect(readdirSync(folder)).toEqual([name]);
});

test('nothing is overwritten, equal names are told apart, and a second save adds nothing', async () => {
  const folder = scratchFolder({ 'a.txt': 'own' });
  symlinkSync(join(folder, 'absent'), join(folder, 'a-2.txt'));
  const artifacts = ['one', 'two', 'one'].map((text) => stored(text, { name: 'a.txt' }));
  const saved = await saveArtifacts(artifacts, folder, read);
  expect(saved.map(({ path }) => `${basename(path)} ${readFileSync(path)}`)).toEqual([
    'a-3.txt one',
    'a-4.txt two',
    'a-5.txt one',
  ]);
  expect(await saveArtifacts(artifacts, folder, read)).toEqual(saved);
  expect(readdirSync(folder)).toHaveLength(5);
  expect(readFileSync(join(folder, 'a.txt'), 'utf8')).toBe('own');
});
