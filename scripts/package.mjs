// Puts the npm tarball and the extension's zip in release/.
import { mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { zipSync } from 'fflate';
import { globSync } from 'tinyglobby';
import { main, run } from './run.mjs';

await main(async () => {
  const { name, version } = JSON.parse(readFileSync('package.json', 'utf8'));
  rmSync('release', { recursive: true, force: true });
  mkdirSync('release');
  await run('npm', ['pack', '--silent', '--pack-destination', 'release'], { stdio: ['ignore', 'ignore', 'inherit'] });

  const files = ['manifest.json', 'LICENSE', 'dist/licenses.txt', ...globSync('dist/extension/**').sort()];
  const zip = `release/${name}-extension-${version}.zip`;
  writeFileSync(zip, zipSync(Object.fromEntries(files.map((file) => [file, readFileSync(file)]))));
  console.log(`release/${name}-${version}.tgz\n${zip}`);
});
