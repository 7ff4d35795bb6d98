import { unwatchFile, watchFile } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { BrowserContext } from 'playwright-core';
import { TabtetherError } from '../../../shared/errors.js';
import { BUILD_FILE, IS_MANAGED } from '../../../shared/version.js';
import { platformOf } from '../../platform/index.js';
import { type Profile, profileInUse, WITHOUT_KEYCHAIN } from './profile.js';

const START_LIMIT_MS = 60_000;
const POLL_MS = 100;
const BUILD_POLL_MS = 2000;
/** Runs in the extension's worker, and gives its provider id. */
const MARK_AS_MANAGED = `globalThis.chrome?.storage?.local.set({ ${IS_MANAGED}: true })
  .then(() => chrome.storage.local.get('providerId'))
  .then((stored) => stored.providerId)`;

const IN_USE = /ProcessSingleton|already in use|existing browser session/i;

export interface LaunchPlan extends Profile {
  program: string;
  extensionDir: string;
  headless: boolean;
  args: string[];
}

export interface ManagedBrowser {
  /** Resolves once the browser has gone, with how it went. */
  ended: Promise<'quit' | 'crashed'>;
  /** Loads the extension, and gives the id under which it reports to the broker. */
  loadExtension(): Promise<{ pid: number | undefined; providerId: string }>;
  open(url: string): Promise<void>;
  close(): Promise<void>;
}

export function explainFailure(
  { program, profileDir }: Pick<LaunchPlan, 'program' | 'profileDir'>,
  message: string,
): TabtetherError {
  if (IN_USE.test(message)) return profileInUse(profileDir);
  if (/Missing X server|\$DISPLAY|XServer/.test(message)) {
    return new TabtetherError('invalid_request', 'There is no display to show the browser on.', {
      fix: 'Sign in once on a desktop; after that, --headless needs no display.',
    });
  }
  return new TabtetherError('browser_missing', `${program} did not start: ${message}`);
}

async function startContext(plan: LaunchPlan): Promise<BrowserContext> {
  const { chromium } = await import('playwright-core');
  return chromium
    .launchPersistentContext(plan.profileDir, {
      executablePath: plan.program,
      headless: plan.headless,
      args: [
        '--enable-automation',
        '--enable-unsafe-extension-debugging',
        '--hide-crash-restore-bubble',
        '--silent-debugger-extension-api',
        ...plan.args,
      ],
      ignoreDefaultArgs: ['--disable-extensions', ...(plan.usesKeychain ? WITHOUT_KEYCHAIN : [])],
      // Playwright turns the sandbox off for everyone, though only root cannot have it.
      chromiumSandbox: process.getuid?.() !== 0,
      viewport: null,
      colorScheme: null,
      handleSIGINT: false,
      handleSIGTERM: false,
      handleSIGHUP: false,
      timeout: START_LIMIT_MS,
    })
    .catch((error: Error) => Promise.reject(explainFailure(plan, error.message)));
}

async function awaitExtension(context: BrowserContext, extensionId: string): Promise<string> {
  for (const deadline = Date.now() + START_LIMIT_MS; Date.now() < deadline; await pause(POLL_MS)) {
    if (!context.browser()?.isConnected()) break;
    const worker = context.serviceWorkers().find((found) => new URL(found.url()).host === extensionId);
    const providerId = await worker?.evaluate(MARK_AS_MANAGED);
    if (typeof providerId === 'string') return providerId;
  }
  throw new TabtetherError('provider_disconnected', 'The extension did not start in the managed browser.');
}

function onNewBuild(extensionDir: string, context: BrowserContext, listener: () => void): void {
  const path = join(extensionDir, BUILD_FILE);
  watchFile(path, { interval: BUILD_POLL_MS, persistent: false }, (now, before) => {
    // `setup` replaces the file only for another build.
    if (now.isFile() && now.ino !== before.ino) listener();
  });
  context.once('close', () => unwatchFile(path));
}

export async function launchBrowser(plan: LaunchPlan): Promise<ManagedBrowser> {
  const context = await startContext(plan);
  // With no listener, Playwright would answer the page's dialogs in the person's place.
  if (!plan.headless) context.on('dialog', () => {});
  const ended = new Promise((resolve) => context.once('close', resolve)).then(() =>
    platformOf().quitInOrder(plan.profileDir) ? 'quit' : 'crashed',
  );
  return {
    ended,
    async loadExtension() {
      const session = await context.browser()?.newBrowserCDPSession();
      if (!session) throw new TabtetherError('internal_error', 'The managed browser offers no DevTools session.');
      // Branded Chrome ignores --load-extension; this way works in every build.
      const load = () => session.send('Extensions.loadUnpacked', { path: plan.extensionDir });
      const { id } = await load();
      // An extension that was loaded this way is disabled for good by its own reload, so an upgrade is loaded here.
      // If this load fails, `setup` and `status` say that the extension is missing.
      onNewBuild(plan.extensionDir, context, () => void load().catch(() => {}));
      const { processInfo } = await session.send('SystemInfo.getProcessInfo');
      const pid = processInfo.find(({ type }) => type === 'browser')?.id;
      return { pid, providerId: await awaitExtension(context, id) };
    },
    async open(url) {
      const page = context.pages()[0] ?? (await context.newPage());
      await page.goto(url, { waitUntil: 'commit' });
    },
    close: () => context.close(),
  };
}
