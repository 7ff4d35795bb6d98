import { TabtetherError } from '../../shared/errors.js';
import { BROWSERS, browserNamed, type KnownBrowser } from './browsers.js';
import { sandboxNotes } from './choose.js';
import { findProgram, isProgram, requireSupportedPlatform } from './detect.js';

const FIX = 'Install Chromium or Chrome (not as a snap or Flatpak), or set TABTETHER_CHROMIUM to its program.';

/** A scratch or managed profile needs a browser that looks for native hosts inside the profile. */
const readsHostsInProfile = (browser: KnownBrowser): boolean =>
  browser.family === 'chromium' && !(process.platform === 'darwin' && browser.mac.alsoReads);

function requireProgram(path: string, source: string): string {
  if (isProgram(path)) return path;
  throw new TabtetherError('browser_missing', `${source} names ${path}, which is not a program.`, { fix: FIX });
}

function namedProgram(name: string): string {
  if (name.includes('/')) return requireProgram(name, '--browser');
  const browser = browserNamed(name);
  if (!readsHostsInProfile(browser)) {
    throw new TabtetherError('invalid_request', `tabtether cannot launch ${browser.title} with a profile of its own.`, {
      fix: `Name Chromium, Chrome or Edge, or use ${browser.title} through \`tabtether setup\`.`,
    });
  }
  const program = findProgram(browser);
  if (program) return program;
  throw notFound(browser.title, [browser]);
}

function notFound(title: string, tried: KnownBrowser[]): TabtetherError {
  return new TabtetherError('browser_missing', [`${title} was not found.`, ...sandboxNotes(tried)].join(' '), {
    fix: FIX,
  });
}

/** The program of a browser that tabtether can launch itself: the one named by name or path, or else the best found. */
export async function findLaunchableChromium(name?: string): Promise<string> {
  requireSupportedPlatform();
  if (name !== undefined) return namedProgram(name);
  const chosen = process.env.TABTETHER_CHROMIUM;
  if (chosen) return requireProgram(chosen, 'TABTETHER_CHROMIUM');
  const candidates = [...new Set([browserNamed('chromium'), ...BROWSERS])].filter(readsHostsInProfile);
  const installed = candidates.map(findProgram).find(Boolean);
  if (installed) return installed;
  const downloaded = (await import('playwright-core')).chromium.executablePath();
  if (isProgram(downloaded)) return downloaded;
  throw notFound('Chromium or Chrome', candidates);
}
