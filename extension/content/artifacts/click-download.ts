import { onMutation } from '../page/dom/until.js';
import { refuse } from '../refuse.js';
import { checkSize, READ_DEADLINE_MS, readAddress, refuseExpired } from './bytes.js';
import { onDownloadNews, orderDownloads } from './download-line.js';
import type { FileControl } from './find-control.js';
import type { Preview } from './preview.js';

const REACTION_MS = 5000;
const LINK_MS = 60_000;
/** How long the page gets to use the address that the server gave it. */
const USE_MS = 2000;
const PREVIEW_MS = 500;

/**
 * Clicks a file's control. Gives what the page then tries to save or shows in a preview, or undefined if the page asked
 * the server for another file than the one at `path`, or if nothing shows that an unsure control is this file's.
 * `name` has the file's folder in front.
 */
export async function clickDownload(
  { element, isSure }: FileControl,
  preview: Preview,
  name: string,
  path?: string,
): Promise<Blob | undefined> {
  if (!orderDownloads({ act: 'catch', name }))
    refuse('witness_missing', 'This tab was opened before the extension was, and needs a reload to give files.');
  /** A click that only opened a preview leaves no save to wait for. */
  let isPreviewOnly = false;
  const stops: (() => unknown)[] = [() => orderDownloads({ act: isPreviewOnly ? 'forget' : 'release', name })];
  let timer: ReturnType<typeof setTimeout> | undefined;
  const outcome = new Promise<Blob | undefined>((resolve) => {
    let address: string | undefined;
    let isOurs = isSure;
    let isAnother = false;
    let isSettled = false;
    let hasAsked = false;
    let hasClickedTwice = false;
    let isPreviewSeen = false;
    const settle = (give: () => Promise<Blob> | undefined): void => {
      if (!isSettled) resolve(isOurs && !isAnother ? (async () => give())() : undefined);
      isSettled = true;
    };
    const allow = (ms: number): void => {
      clearTimeout(timer);
      timer = setTimeout(
        () =>
          settle(() =>
            address ? readAddress(address) : refuse('file_unavailable', 'The page did not give the file.'),
          ),
        ms,
      );
    };
    // A preview ignores Download while it loads, so the address that it was given is read instead.
    const usePreview = (): void => {
      if (isSettled || !preview.isOpen()) return;
      const given = address;
      isPreviewOnly = !!given && !hasClickedTwice;
      if (given && isPreviewOnly) settle(() => readAddress(given));
      if (hasAsked || isPreviewSeen) return;
      // The page knows the address from before, so only its Download can tell it.
      isPreviewSeen = true;
      clearTimeout(timer);
      timer = setTimeout(() => {
        hasClickedTwice = true;
        allow(REACTION_MS);
        preview.download()?.click();
      }, PREVIEW_MS);
    };
    stops.push(
      onDownloadNews((news) => {
        if (news.kind === 'asked') {
          if (path && news.file.startsWith('/')) {
            isOurs ||= isSamePath(news.file, path);
            isAnother ||= !isSamePath(news.file, path);
          }
          hasAsked = true;
          allow(LINK_MS);
        } else if (news.kind === 'linked') {
          ({ address } = news);
          allow(USE_MS);
          try {
            checkSize(news.size);
            usePreview();
          } catch (error) {
            settle(() => Promise.reject(error));
          }
        } else if (news.kind === 'reading') allow(READ_DEADLINE_MS);
        else if (news.kind === 'saved') settle(() => readAddress(news.address));
        else if (news.isAwaited)
          settle(() => (news.isGone ? refuseExpired() : refuse('file_unavailable', 'ChatGPT did not give the file.')));
      }),
      onMutation(usePreview),
    );
    allow(REACTION_MS);
    element.click();
  });
  try {
    return await outcome;
  } finally {
    clearTimeout(timer);
    for (const stop of stops) stop();
  }
}

/** Either may still have its percent escapes. */
function isSamePath(one: string, other: string): boolean {
  const escaped = (path: string): string =>
    encodeURI(path.replace(/\p{Surrogate}/gu, ''))
      .replaceAll('%25', '%')
      .toLowerCase();
  return escaped(one) === escaped(other);
}
