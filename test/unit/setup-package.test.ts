import { existsSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { BUILD_VERSION } from '../../shared/version.js';

const [packageJson, manifest] = ['package.json', 'manifest.json'].map((path) => readFileSync(path, 'utf8'));

test('the package, the extension and the code agree on the version', () => {
  expect([packageJson, manifest].map((json) => JSON.parse(json).version)).toEqual([BUILD_VERSION, BUILD_VERSION]);
});

test('the build makes every file that the package and the manifest name', () => {
  const named = `${packageJson}${manifest}`.match(/dist\/[^"]+/g);
  expect(named).toContain('dist/node/cli.js');
  expect(named.filter((path) => !existsSync(path))).toEqual([]);
});

test('no package that a user gets has an install script', () => {
  const { packages } = JSON.parse(readFileSync('package-lock.json', 'utf8'));
  const needsScript = ({ hasInstallScript, dev, optional }) => hasInstallScript && !dev && !optional;
  expect(Object.keys(packages).filter((folder) => needsScript(packages[folder]))).toEqual([]);
});
