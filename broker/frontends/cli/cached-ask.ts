// Compiling is half of what `ask` adds to a turn, and Node 20 keeps no compiled code between runs. So the home keeps it.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Script } from 'node:vm';
import { locateHome } from '../../home.js';
import { replaceFile } from '../../platform/files.js';
import type * as AskProgram from './ask-program.js';

const BUNDLE = new URL('ask-program.cjs', import.meta.url);
/** These run little of the code that a turn needs. */
const SENDS_NOTHING = ['-h', '--help', '-V', '--version', '--dry-run'];

/** The file starts with the source that was compiled, since V8 itself compares only the length. */
function readCache(source: Buffer): Buffer | undefined {
  try {
    const cache = readFileSync(locateHome().askCache);
    return cache.subarray(0, source.length).equals(source) ? cache.subarray(source.length) : undefined;
  } catch {
    return undefined;
  }
}

function writeCache(source: Buffer, script: Script): void {
  try {
    const { dir, askCache } = locateHome();
    const cache = Buffer.concat([source, script.createCachedData()]);
    if (existsSync(dir)) replaceFile(askCache, (draft) => writeFileSync(draft, cache, { mode: 0o600, flush: true }));
  } catch {
    // The next run compiles again.
  }
}

export async function runCachedAsk(args: string[]): Promise<void> {
  const source = readFileSync(BUNDLE);
  const cachedData = readCache(source);
  const script = new Script(`(function (module, require, bundleUrl) {${source}\n})`, {
    filename: BUNDLE.href,
    cachedData,
  });
  const loaded = { exports: {} as typeof AskProgram };
  script.runInThisContext()(loaded, createRequire(BUNDLE), BUNDLE.href);
  await loaded.exports.runCommandLine(args);
  const wasTypical = !process.exitCode && !args.some((word) => SENDS_NOTHING.includes(word));
  if (wasTypical && (!cachedData || script.cachedDataRejected)) writeCache(source, script);
}
