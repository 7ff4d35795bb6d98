import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { TabtetherError } from '../../../shared/errors.js';
import { CHATGPT_HOME } from '../../../shared/place.js';
import { createHome, locateHome } from '../../home.js';
import { findLaunchableChromium } from '../../setup/find-chromium.js';
import type { ManagedBrowserOptions } from './index.js';
import { explainFailure } from './launch.js';
import { openProfile, profileDirOf, profileInUse, WITHOUT_KEYCHAIN } from './profile.js';

const KEPT_OUTPUT_LENGTH = 4000;

/** Opens the managed profile with no automation and no debugging pipe, which Google's sign-in refuses. */
export async function openForSignIn(options: ManagedBrowserOptions): Promise<{ profileDir: string }> {
  const { signal, onProgress, args = [] } = options;
  const profileDir = profileDirOf(options.home, options.account);
  const program = await findLaunchableChromium(options.browser);
  createHome(locateHome(options.home));
  const { usesKeychain } = openProfile(profileDir);
  const flags = [
    `--user-data-dir=${profileDir}`,
    ...['--no-first-run', '--no-default-browser-check', '--hide-crash-restore-bubble'],
    ...(usesKeychain ? [] : WITHOUT_KEYCHAIN),
    ...(process.getuid?.() === 0 ? ['--no-sandbox'] : []),
  ];
  const child = spawn(program, [...flags, ...args, CHATGPT_HOME], { stdio: ['ignore', 'pipe', 'pipe'] });
  let output = '';
  for (const stream of [child.stdout, child.stderr]) {
    stream.on('data', (text) => {
      output = (output + text).slice(-KEPT_OUTPUT_LENGTH);
    });
  }
  // At SIGINT the browser shuts down in order, and so writes its cookies.
  signal.addEventListener('abort', () => child.kill('SIGINT'));
  if (signal.aborted) child.kill('SIGINT');
  child.once('spawn', () => onProgress?.('Sign in to ChatGPT in the window that opens, then quit that browser.'));
  const [code] = await once(child, 'exit').catch((error: Error) => {
    throw new TabtetherError('browser_missing', `${program} did not start: ${error.message}`);
  });
  // Its helpers may hold these open for a while yet.
  for (const stream of [child.stdout, child.stderr]) stream.destroy();
  if (/existing browser session/i.test(output)) throw profileInUse(profileDir);
  if (code !== 0 && !signal.aborted)
    throw explainFailure({ program, profileDir }, output.trim() || `it ended with ${code}`);
  return { profileDir };
}
