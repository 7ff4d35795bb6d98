// The managed provider: the same extension in a profile of its own, in a browser that tabtether keeps running.

import { setTimeout as pause } from 'node:timers/promises';
import { toErrorInfo } from '../../../shared/errors.js';
import { findLaunchableChromium } from '../../setup/find-chromium.js';
import { setup } from '../../setup/index.js';
import { enrolProvider } from './enrol.js';
import { type LaunchPlan, launchBrowser } from './launch.js';
import { openProfile, profileDirOf } from './profile.js';

const FIRST_PAUSE_MS = 500;
const LONGEST_PAUSE_MS = 30_000;
/** After a run this long, the next crash counts as the first. */
const STEADY_MS = 60_000;

export interface ManagedBrowserOptions {
  home?: string;
  /** A name such as `chrome`, or the path of a program. The default is TABTETHER_CHROMIUM, or the first found. */
  browser?: string;
  /** The provider's label. Each label has a profile of its own, so that two accounts never share a sign-in. */
  account?: string;
  headless?: boolean;
  /** More flags for the browser. */
  args?: string[];
  /** Closes the browser and ends the run. */
  signal: AbortSignal;
  onProgress?: (message: string) => void;
}

export interface ManagedBrowserResult {
  profileDir: string;
  /** Absent if the run ended before the extension had started. */
  providerId?: string;
  relaunches: number;
}

/** One life of the browser. Whatever happens, the browser has gone when this settles. */
async function runOnce(plan: LaunchPlan, options: ManagedBrowserOptions, result: ManagedBrowserResult) {
  const { onProgress } = options;
  const browser = await launchBrowser(plan);
  const gone = new AbortController();
  const signal = AbortSignal.any([options.signal, gone.signal]);
  const stopped = new Promise<'quit'>((resolve) => {
    if (signal.aborted) resolve('quit');
    signal.addEventListener('abort', () => resolve('quit'));
  });
  const serve = async () => {
    const { pid, providerId } = await browser.loadExtension();
    result.providerId = providerId;
    onProgress?.(`The browser is running as process ${pid}, with the profile ${plan.profileDir}`);
    const opened = browser.open('https://chatgpt.com/').catch((error: Error) => {
      if (!signal.aborted) onProgress?.(`chatgpt.com did not open: ${error.message.split('\n')[0]}`);
    });
    await Promise.all([opened, enrolProvider(providerId, { ...options, signal })]);
    return browser.ended;
  };
  try {
    return await Promise.race([browser.ended, stopped, serve()]);
  } finally {
    gone.abort();
    await browser.close();
  }
}

/** Runs until the signal, or until the person quits the browser. Only a failure of the first start is thrown. */
export async function runManagedBrowser(options: ManagedBrowserOptions): Promise<ManagedBrowserResult> {
  const { signal, onProgress, headless = false, args = [] } = options;
  const profileDir = profileDirOf(options.home, options.account);
  const program = await findLaunchableChromium(options.browser);
  const { extensionDir, notes } = await setup({ home: options.home, userDataDir: profileDir });
  const plan = { ...openProfile(profileDir), program, extensionDir, headless, args };
  for (const note of notes) onProgress?.(note);
  if (!plan.usesKeychain) {
    onProgress?.(
      `This profile keeps its cookies outside the system's keychain. To change that, delete ${profileDir} and sign in again.`,
    );
  }
  const result: ManagedBrowserResult = { profileDir, relaunches: 0 };

  for (let failures = 0; !signal.aborted; failures++, result.relaunches++) {
    const startedAt = Date.now();
    const ending = await runOnce(plan, options, result).catch((error: unknown) => {
      if (result.providerId === undefined && !signal.aborted) throw error;
      return toErrorInfo(error);
    });
    if (ending === 'quit' || signal.aborted) break;
    if (Date.now() - startedAt > STEADY_MS) failures = 0;
    const pauseMs = Math.min(FIRST_PAUSE_MS * 2 ** failures, LONGEST_PAUSE_MS);
    const cause = ending === 'crashed' ? 'The browser crashed.' : ending.message;
    onProgress?.(`${cause} Starting it again in ${pauseMs / 1000} s.`);
    // The pause only ever fails for the signal.
    await Promise.allSettled([pause(pauseMs, undefined, { signal })]);
    if (signal.aborted) break;
  }
  return result;
}
