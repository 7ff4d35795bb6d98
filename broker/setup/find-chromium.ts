import { TabtetherError } from '../../shared/errors.js';
import { BROWSERS, browserNamed, type KnownBrowser } from '../platform/browsers.js';
import { isProgram } from '../platform/files.js';
import { platformOf } from '../platform/index.js';
import type { Desktop } from '../platform/platform.js';
import { sandboxNotes } from './choose.js';

const FIX = 'Install Chromium or Chrome (not as a snap or Flatpak), or set TABTETHER_CHROMIUM to its program.';

/** A scratch or managed profile needs a browser that looks for native hosts inside the profile. */
const readsHostsInProfile = (desktop: Desktop, browser: KnownBrowser): boolean =>
  browser.family === 'chromium' && !(desktop.name === 'macOS' && browser.mac.alsoReads);

function requireProgram(path: string, source: string): string {
  if (isProgram(path)) return path;
  throw new TabtetherError('browser_missing', `${source} names ${path}, which is not a program.`, { fix: FIX });
}

function namedProgram(desktop: Desktop, name: string): string {
  if (/[/\\]/.test(name)) return requireProgram(name, '--browser');
  const browser = browserNamed(name);
  if (!readsHostsInProfile(desktop, browser)) {
    throw new TabtetherError('invalid_request', `tabtether cannot launch ${browser.title} with a profile of its own.`, {
      fix: `Name Chromium, Chrome or Edge, or use ${browser.title} through \`tabtether setup\`.`,
    });
  }
  const program = desktop.findProgram(browser);
  if (program) return program;
  throw notFound(desktop, browser.title, [browser]);
}

function notFound(desktop: Desktop, title: string, tried: KnownBrowser[]): TabtetherError {
  return new TabtetherError('browser_missing', [`${title} was not found.`, ...sandboxNotes(desktop, tried)].join(' '), {
    fix: FIX,
  });
}

/** The program of a browser that tabtether can launch itself: the one named by name or path, or else the best found. */
export async function findLaunchableChromium(name?: string, { desktop } = platformOf()): Promise<string> {
  if (name !== undefined) return namedProgram(desktop, name);
  const chosen = process.env.TABTETHER_CHROMIUM;
  if (chosen) return requireProgram(chosen, 'TABTETHER_CHROMIUM');
  const candidates = [...new Set([browserNamed('chromium'), ...BROWSERS])].filter((one) =>
    readsHostsInProfile(desktop, one),
  );
  const installed = candidates.map((one) => desktop.findProgram(one)).find(Boolean);
  if (installed) return installed;
  const downloaded = (await import('playwright-core')).chromium.executablePath();
  if (isProgram(downloaded)) return downloaded;
  throw notFound(desktop, 'Chromium or Chrome', candidates);
}
