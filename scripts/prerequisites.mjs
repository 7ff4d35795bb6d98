// What a fresh clone lacks. This file runs before any package is installed, so it imports them only late.
import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { run, runNpm, runTool, ScriptError, toStderr } from './run.mjs';

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));

function packagesAreCurrent() {
  return Object.entries(readJson('package-lock.json').packages).every(([folder, { version, optional }]) => {
    if (folder === '') return true;
    return existsSync(`${folder}/package.json`) ? readJson(`${folder}/package.json`).version === version : optional;
  });
}

export async function ensurePackages() {
  if (Number.parseInt(process.versions.node, 10) < 20) {
    throw new ScriptError(`tabtether needs Node 20 or newer; this is ${process.version}.`);
  }
  if (packagesAreCurrent()) return;
  if (lstatSync('node_modules', { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw new ScriptError(
      'node_modules is out of date, and is a link to a shared folder. Run `npm ci` where it leads.',
    );
  }
  console.error('Installing packages.');
  // The flags of the npm command that started this script reach this one through the environment.
  const flags = ['--include=dev', '--ignore-scripts', '--no-global', '--no-dry-run', '--no-audit', '--no-fund'];
  await runNpm(['ci', ...flags], toStderr);
}

async function installChromium() {
  const system = existsSync('/etc/os-release') ? readFileSync('/etc/os-release', 'utf8') : '';
  // Not on Ubuntu, whose package is a snap.
  if (process.getuid?.() === 0 && /^ID=debian$/m.test(system)) {
    console.error('No Chromium was found. Installing it with apt.');
    const options = { ...toStderr, env: { ...process.env, DEBIAN_FRONTEND: 'noninteractive' } };
    await run('apt-get', ['update', '-qq'], options);
    await run('apt-get', ['install', '-y', '-qq', '--no-install-recommends', 'chromium'], options);
  } else {
    console.error("No Chromium was found. Downloading one with playwright-core's installer.");
    await runTool('playwright-core', ['install', '--no-shell', 'chromium'], toStderr);
  }
}

/** Finds or installs a Chromium, and names it to every program that is run from here on. */
export async function ensureChromium() {
  const { tsImport } = await import('tsx/esm/api');
  const { findLaunchableChromium } = await tsImport('../broker/setup/find-chromium.ts', import.meta.url);
  process.env.TABTETHER_CHROMIUM = await findLaunchableChromium().catch(async (missing) => {
    if (!missing.fix) throw missing;
    const advice = `${missing.message} ${missing.fix}`;
    if (missing.code !== 'browser_missing' || process.env.TABTETHER_CHROMIUM) throw new ScriptError(advice);
    return installChromium()
      .then(() => findLaunchableChromium())
      .catch((error) => Promise.reject(new ScriptError(`${error.message}\n${advice}`)));
  });
}
