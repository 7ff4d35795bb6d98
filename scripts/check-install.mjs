// Installs the package as a user would, from a tarball and from a git URL (so from the last commit), and uses it.
import { copyFileSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { globSync } from 'tinyglobby';
import { main, run, ScriptError } from './run.mjs';

const SHIPPED = [
  /^(package\.json|manifest\.json|README\.md|CHANGELOG\.md|LICENSE)$/,
  /^(docs|skills)\/.*\.(md|json|png)$/,
  /^examples\/(supervisor|temporal\/src)\/[^/]*\.(ts|json)$/,
  /^dist\/.*(?<!(?<!\.d)\.ts|\.map)$/,
];
const { devDependencies } = JSON.parse(readFileSync('package.json', 'utf8'));
const tsc = resolve('node_modules/.bin/tsc');

async function checkInstall(cwd, source, flags) {
  console.log(`\nInstalling from ${source}`);
  mkdirSync(cwd);
  writeFileSync(join(cwd, 'package.json'), '{ "private": true }\n');
  const nodeTypes = `@types/node@${devDependencies['@types/node']}`;
  await run('npm', ['install', '--no-audit', '--no-fund', '--prefer-offline', ...flags, source, nodeTypes], { cwd });

  const files = globSync('**', { cwd: join(cwd, 'node_modules/tabtether'), dot: true, ignore: ['node_modules'] });
  const strays = files.filter((file) => !SHIPPED.some((pattern) => pattern.test(file)));
  if (strays.length > 0)
    throw new ScriptError(`The package holds more than the build and the manual: ${strays.join(', ')}`);

  await run(join(cwd, 'node_modules/.bin/tabtether'), ['demo'], { cwd });
  copyFileSync('scripts/consumer.mts', join(cwd, 'consumer.mts'));
  await run(tsc, ['--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node', 'consumer.mts'], {
    cwd,
  });
  await run(process.execPath, ['consumer.mjs'], { cwd });
}

await main(async () => {
  const scratch = mkdtempSync(join(tmpdir(), 'tabtether-install-'));
  try {
    await run('npm', ['pack', '--silent', '--pack-destination', scratch]);
    const [tarball] = readdirSync(scratch);
    // A repository of its own, so that npm gets this commit whatever the checkout's branches are.
    const repository = join(scratch, 'tabtether.git');
    await run('git', ['clone', '--quiet', '--bare', '.', repository]);
    const checks = await Promise.allSettled([
      checkInstall(join(scratch, 'from-tarball'), join(scratch, tarball), ['--ignore-scripts']),
      checkInstall(join(scratch, 'from-git'), `git+${pathToFileURL(repository)}`, []),
    ]);
    for (const { status, reason } of checks) if (status === 'rejected') throw reason;
    console.log('\nBoth installs work.');
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
});
