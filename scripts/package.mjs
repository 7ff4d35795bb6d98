// Puts the npm tarball and the extension's zip in release/.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { globSync } from 'tinyglobby';
import { tsImport } from 'tsx/esm/api';
import { main, runNpm } from './run.mjs';

await main(async () => {
  const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
  rmSync('release', { recursive: true, force: true });
  mkdirSync('release');
  await runNpm(['pack', '--silent', '--pack-destination', 'release'], { stdio: ['ignore', 'ignore', 'inherit'] });

  const files = ['LICENSE', 'dist/licenses.txt', ...globSync('dist/extension/**').sort()];
  const zip = `release/${name}-extension-${version}.zip`;
  // The zip is what Firefox installs.
  const { manifestFor } = await tsImport('../broker/setup/extension-copy.ts', import.meta.url);
  const contents = Object.fromEntries(files.map((file) => [file, readFileSync(file)]));
  writeFileSync(zip, zipSync({ 'manifest.json': Buffer.from(manifestFor('firefox')), ...contents }));
  console.log(`release/${name}-${version}.tgz\n${zip}`);
});
