// How the content script and the drawing script, which runs in the page's world, find each other.

/** Ends the address of a tab that tabtether opens. The drawing script takes it off before the page sees it. */
export const OWN_TAB_MARK = '#tabtether';
/** Set in the `sessionStorage` of such a tab, where it outlasts loads. */
export const OWN_TAB_KEY = 'tabtether.own';
/** To the drawing script, which cancels it. The `detail` is `frame` to give the page one, or `off`. */
export const DRAW_CONTROL = 'tabtether:draw:1';

export function isOwnTab(): boolean {
  try {
    return sessionStorage.getItem(OWN_TAB_KEY) !== null;
  } catch {
    // The person has blocked the site's storage.
    return false;
  }
}
