export const NO_TOOLBAR = ['--kiosk', '--animation-duration-scale=0'];

/** Tabs share one process too, which halves a test's processor time. Hidden tabs stay throttled, but none can crash alone. */
export const LIGHT_BROWSER = [
  ...NO_TOOLBAR,
  '--process-per-site',
  '--renderer-process-limit=1',
  '--disable-site-isolation-trials',
];
