import { fields, parseJson, text } from '../../json.js';
import { DOWNLOAD_CONTROL, DOWNLOAD_NEWS, type DownloadNews, type DownloadOrder } from '../../witness-events.js';

/** Returns whether a script in the page's world took the order. */
export const orderDownloads = (order: DownloadOrder): boolean =>
  !dispatchEvent(new CustomEvent(DOWNLOAD_CONTROL, { detail: JSON.stringify(order), cancelable: true }));

/** Any script of the page can forge the news, so each field is read as its type. Returns the way to stop. */
export function onDownloadNews(listener: (news: DownloadNews) => void): () => void {
  const receive = (event: Event): void => {
    const news = fields(parseJson(text((event as CustomEvent<unknown>).detail)));
    const { kind } = news;
    const [file, address, name] = [text(news.file), text(news.address), text(news.name)];
    if (kind === 'asked' || kind === 'reading') listener({ kind, file });
    if (kind === 'linked')
      listener({ kind, file, address, size: typeof news.size === 'number' ? news.size : undefined });
    if (kind === 'failed') listener({ kind, file, isGone: news.isGone === true, isAwaited: news.isAwaited === true });
    if (kind === 'saved') listener({ kind, address, name });
  };
  addEventListener(DOWNLOAD_NEWS, receive);
  return () => removeEventListener(DOWNLOAD_NEWS, receive);
}
