import { join } from 'node:path';
import { launchChromium } from '../../simulator/index.js';

/** No toolbar is drawn. Each tab keeps its own process. */
export const UNDRAWN_BROWSER = [
  ...['--in-process-gpu', '--disable-software-rasterizer'],
  ...['--kiosk', '--animation-duration-scale=0'],
];

/**
 * Tabs also share one process, which halves a test's processor time. Hidden tabs stay throttled.
 * `crashTab` does not work in such a browser.
 */
export const LIGHT_BROWSER = [
  ...['--process-per-site', '--renderer-process-limit=1', '--disable-site-isolation-trials'],
  ...UNDRAWN_BROWSER,
];

/** For tests that need no broker. */
export const launchLightBrowser = (site, scratch, options = {}) =>
  launchChromium({ site, profileDir: join(scratch, 'profile'), homeDir: scratch, args: LIGHT_BROWSER, ...options });
