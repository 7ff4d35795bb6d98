// Each event's `detail` is a string, the only kind that Firefox lets cross between a page and a content script.
// A witness outlives an update of the extension, so the number changes whenever the format does.

/** From the witness: a `WitnessUpdate` as JSON. */
export const WITNESS_UPDATE = 'tabtether:update:2';

/** To the witness: `on` asks for its whole state, and `off` makes it forget that and copy nothing. */
export const WITNESS_CONTROL = 'tabtether:control:2';

/** To the witness, which cancels it: a `DownloadOrder` as JSON. */
export const DOWNLOAD_CONTROL = 'tabtether:download-control:1';
/**
 * `catch` keeps the page from saving the file of that name. After `release` a late save is still taken, and after
 * `forget` it is not. `recall` repeats a file's last failure.
 */
export type DownloadOrder = { act: 'catch' | 'release' | 'forget' | 'recall'; name: string };

/** From the witness: `DownloadNews` as JSON. Its addresses are signed, and go no further than the content script. */
export const DOWNLOAD_NEWS = 'tabtether:download-news:1';
export type DownloadNews =
  /** The page asks the server for the address of the file at this path, or with this id. */
  | { kind: 'asked'; file: string }
  | { kind: 'linked'; file: string; address: string; size?: number }
  | { kind: 'failed'; file: string; isGone: boolean; isAwaited?: boolean }
  /** The page reads that address itself. */
  | { kind: 'reading' }
  | { kind: 'saved'; address: string; name: string };
