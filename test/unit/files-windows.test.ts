import { expect, test, vi } from 'vitest';
import { exclusionTest, splitPattern } from '../../broker/client/files/patterns.js';

vi.mock('node:path', async (original) => (await original()).win32);
vi.mock('node:os', () => ({ homedir: () => 'C:\\Users\\me' }));

test.for([
  ['C:\\docs\\a.md', 'C:\\docs\\a.md', ''],
  ['C:/docs/a.md', 'C:\\docs\\a.md', ''],
  ['\\\\srv\\share\\a.md', '\\\\srv\\share\\a.md', ''],
  ['~\\a.md', 'C:\\Users\\me\\a.md', ''],
  ['src\\*.ts', 'C:\\proj\\src', '*.ts'],
])('on Windows, %s is %s', ([pattern, base, rest]) => {
  expect(splitPattern(pattern, 'C:\\proj')).toEqual({ base, rest });
});

test.for(['dist', '.\\dist', 'dist\\*.js'])('on Windows, !%s excludes only that', (pattern) => {
  const excludes = exclusionTest(pattern, 'C:\\proj');
  const paths = ['C:\\proj\\dist\\a.js', 'C:\\proj\\src\\a.js', 'D:\\x\\a.js'];
  expect(paths.map((path) => excludes(path, false))).toEqual([true, false, false]);
});
