/** Chromium does not freeze a page that holds a Web Lock. Returns the way to let go of it. */
export function stayAwake(): () => void {
  let release = (): void => {};
  const released = new Promise<void>((resolve) => {
    release = resolve;
  });
  // Firefox refuses a promise that a content script gives to the page's locks. It freezes no tab either.
  globalThis.navigator?.locks?.request('tabtether', { mode: 'shared' }, () => released).catch(() => {});
  return release;
}
