import { chmodSync, linkSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkOutputFile, writeOutputFile } from '../../../broker/client/answers/output-file.js';
import { scratchFolder } from './scratch.js';

test('the old file is replaced whole, never written into, and its mode stays', () => {
  const folder = scratchFolder({ 'answer.md': 'old' });
  const path = join(folder, 'answer.md');
  chmodSync(path, 0o600);
  linkSync(path, join(folder, 'reader'));
  writeOutputFile(path, 'new ☕');
  expect(readFileSync(path, 'utf8')).toBe('new ☕');
  expect(readFileSync(join(folder, 'reader'), 'utf8')).toBe('old');
  expect(statSync(path).mode & 0o777).toBe(0o600);
  expect(readdirSync(folder).sort()).toEqual(['answer.md', 'reader']);
});

test('a link stays a link', () => {
  const folder = scratchFolder({ 'real.md': 'old' });
  symlinkSync('real.md', join(folder, 'link.md'));
  writeOutputFile(join(folder, 'link.md'), 'new');
  expect(lstatSync(join(folder, 'link.md')).isSymbolicLink()).toBe(true);
  expect(readFileSync(join(folder, 'real.md'), 'utf8')).toBe('new');
});

test('the check changes nothing', () => {
  const folder = scratchFolder({ 'kept.md': 'old' });
  for (const name of ['kept.md', 'new.md']) checkOutputFile(join(folder, name));
  expect(readdirSync(folder)).toEqual(['kept.md']);
  expect(readFileSync(join(folder, 'kept.md'), 'utf8')).toBe('old');
});

test.for([
  ['absent/answer.md', 'its folder does not exist'],
  ['file/answer.md', 'its folder does not exist'],
  ['.', 'it names a folder'],
  ['new/', 'it names a folder'],
  ['n'.repeat(300), 'too long'],
])('%s is refused with its cause', ([name, cause]) => {
  expect(() => checkOutputFile(join(scratchFolder({ file: '' }), name))).toThrow(cause);
});
