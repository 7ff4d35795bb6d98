import { execFile } from 'node:child_process';
import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, mkdtempSync, realpathSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';

export const RELEASED_COMMIT = '25d3bba';

const run = promisify(execFile);
const checkout = fileURLToPath(new URL('../..', import.meta.url));
const cache = join(process.env.XDG_CACHE_HOME || join(homedir(), '.cache'), 'tabtether');

async function build(folder: string, packages: string): Promise<void> {
  await run('git', ['cat-file', '-e', `${RELEASED_COMMIT}^{commit}`], { cwd: checkout }).catch(() => {
    throw new Error(`This checkout lacks the released commit ${RELEASED_COMMIT}. The test needs a full git clone.`);
  });
  const archive = join(folder, 'source.tar');
  await run('git', ['archive', '--output', archive, RELEASED_COMMIT], { cwd: checkout });
  await run('tar', ['-xf', archive], { cwd: folder });
  rmSync(archive);
  symlinkSync(packages, join(folder, 'node_modules'), 'junction');
  await run(process.execPath, ['scripts/build.mjs'], { cwd: folder });
}

/** The package folder of the released version, built. Tests share it, so they must not change it. */
export async function releasedBuild(): Promise<string> {
  const packages = realpathSync(join(checkout, 'node_modules'));
  // The build links to one checkout's packages, so each checkout has its own.
  const owner = createHash('sha256').update(packages).digest('hex').slice(0, 8);
  const folder = join(cache, `released-${RELEASED_COMMIT}-${owner}`);
  if (existsSync(folder)) return folder;

  mkdirSync(cache, { recursive: true });
  const draft = mkdtempSync(`${folder}-draft-`);
  try {
    await build(draft, packages);
    // The folder appears whole or not at all. Of two that build at once, the later one uses the other's.
    renameSync(draft, folder);
  } catch (error) {
    if (!existsSync(folder)) throw error;
  } finally {
    rmSync(draft, { recursive: true, force: true });
  }
  return folder;
}
