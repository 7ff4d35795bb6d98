import { join } from 'node:path';
import { launchChromium } from '../../simulator/index.js';

/**
 * Tabs share one process and no toolbar is drawn, which halves a test's processor time. Hidden tabs stay throttled.
 * `crashTab` does not work in such a browser.
 */
export const LIGHT_BROWSER = [
  ...['--process-per-site', '--renderer-process-limit=1', '--disable-site-isolation-trials'],
  ...['--in-process-gpu', '--disable-software-rasterizer'],
  ...['--kiosk', '--animation-duration-scale=0'],
];

/** For tests that need no broker. */
export const launchLightBrowser = (site, scratch, options = {}) =>
  launchChromium({ site, profileDir: join(scratch, 'profile'), homeDir: scratch, args: LIGHT_BROWSER, ...options });
