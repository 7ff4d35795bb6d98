/** A page is frozen only after minutes, so a short turn is spared the cost of a lock. */
const LOCK_AFTER_MS = 1000;

/** Chromium does not freeze a page that holds a Web Lock. Returns the way to let go of it. */
export function stayAwake(): () => void {
  let release = (): void => clearTimeout(timer);
  const timer = setTimeout(() => {
    const released = new Promise<void>((resolve) => {
      release = resolve;
    });
    // Firefox refuses a promise that a content script gives to the page's locks. It freezes no tab either.
    globalThis.navigator?.locks?.request('tabtether', { mode: 'shared' }, () => released).catch(() => {});
  }, LOCK_AFTER_MS);
  return () => release();
}
