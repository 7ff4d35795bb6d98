/**
 * Tabs share one process and no toolbar is drawn, which halves a test's processor time. Hidden tabs stay throttled.
 * `crashTab` does not work in such a browser.
 */
export const LIGHT_BROWSER = [
  ...['--process-per-site', '--renderer-process-limit=1', '--disable-site-isolation-trials'],
  ...['--in-process-gpu', '--disable-software-rasterizer'],
  ...['--kiosk', '--animation-duration-scale=0'],
];
