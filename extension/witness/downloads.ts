import { fields, parseJson, text } from '../json.js';
import { DOWNLOAD_CONTROL, DOWNLOAD_NEWS, type DownloadNews } from '../witness-events.js';
import { catchSaves } from './catch-saves.js';
import type { Call } from './decoder/call.js';

const LINK_PATH = /^\/backend-\w+\/(?:files\/download\/([\w-]+)|conversation\/[\w-]+\/interpreter\/download)$/;
const MAX_FAILURES = 100;
/** A download that tabtether started may end after tabtether has stopped waiting for it. */
const LINGER_MS = 600_000;

const nameIn = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

interface Catch {
  /** It tells files of one name apart. The page saves a file under its last part. */
  path: string;
  /** What the server gave for it. */
  address?: string;
  /** Absent while the content script waits. */
  endsAt?: number;
  isOver?: boolean;
  /** The person has used the page since, so a download of another name may be theirs. */
  isShared?: boolean;
}

/** Takes the downloads that the content script starts, so that none lands in the person's folder. It is idle otherwise. */
export class Downloads {
  readonly #page: typeof window;
  /** Whether each file that the page could not get has gone for good. */
  readonly #failures = new Map<string, boolean>();
  #catches: Catch[] = [];
  /** The paths of downloads that tabtether gave up on. The page may still save one of them at any time. */
  readonly #abandoned = new Set<string>();
  #stop?: () => void;

  constructor(page: typeof window) {
    this.#page = page;
    page.addEventListener(DOWNLOAD_CONTROL, (event) => {
      const order = fields(parseJson(text((event as CustomEvent<unknown>).detail)));
      const name = text(order.name);
      const isGone = this.#failures.get(name);
      event.preventDefault();
      if (order.act === 'recall' && isGone !== undefined) this.#tell({ kind: 'failed', file: name, isGone });
      if (order.act === 'forget') this.#keep(({ endsAt }) => !!endsAt);
      if (order.act === 'catch' || order.act === 'release') this.#release();
      if (order.act === 'catch') this.#catch(name);
    });
  }

  /** Undefined for a request of no interest. With `isWatching` false, only a catch is of interest. */
  route(url: URL, isWatching: boolean): (() => Call) | undefined {
    const current = this.#awaited();
    if (current?.address === url.href) {
      this.#tell({ kind: 'reading' });
      const stream = () => ({ write: () => false, close: () => undefined });
      return () => ({ stream, fail: ({ status }) => this.#fail('', status === 404 || status === 410, current) });
    }
    const match = (current || isWatching) && url.origin === this.#page.location.origin && LINK_PATH.exec(url.pathname);
    if (!match) return undefined;
    const file = match[1] ?? text(url.searchParams.get('sandbox_path'));
    // The page also asks for images as it draws them.
    const asking = match[1] && url.searchParams.get('download_intent') !== 'true' ? undefined : current;
    if (asking) this.#tell({ kind: 'asked', file });
    const isGone = (said: string): boolean => /expired|not_found|deleted/.test(said) && !said.includes('token');
    return () => ({
      json: (body) => {
        const { download_url, file_size_bytes: size, error_code } = fields(body);
        if (!text(download_url)) return this.#fail(file, isGone(text(error_code)), asking);
        this.#failures.delete(file);
        if (!asking) return;
        asking.address = new URL(text(download_url), url).href;
        if (asking === this.#awaited())
          this.#tell({ kind: 'linked', file, address: asking.address, ...(typeof size === 'number' && { size }) });
      },
      fail: ({ status, body }) => this.#fail(file, status === 404 || status === 410 || isGone(body), asking),
    });
  }

  #awaited(): Catch | undefined {
    return this.#catches.find(({ endsAt }) => !endsAt);
  }

  #tell(news: DownloadNews): void {
    this.#page.dispatchEvent(new CustomEvent(DOWNLOAD_NEWS, { detail: JSON.stringify(news) }));
  }

  #fail(file: string, isGone: boolean, failed?: Catch): void {
    this.#failures.set(file, isGone);
    if (this.#failures.size > MAX_FAILURES) this.#failures.delete(text(this.#failures.keys().next().value));
    if (failed) failed.isOver = true;
    if (!failed || failed === this.#awaited()) this.#tell({ kind: 'failed', file, isGone, isAwaited: !!failed });
  }

  #catch(path: string): void {
    this.#catches.push({ path });
    if (this.#stop) return;
    const page = this.#page;
    const stopSaves = catchSaves(page, (address, saved) => this.#take(address, saved));
    const onUse = ({ isTrusted }: Event): void => {
      if (!isTrusted) return;
      // From here on, the person may want that very file.
      for (const one of this.#catches) one.isShared = true;
      this.#keep(({ endsAt }) => !endsAt);
    };
    page.addEventListener('click', onUse, true);
    this.#stop = () => {
      stopSaves();
      page.removeEventListener('click', onUse, true);
    };
  }

  /** Returns whether the save is one of tabtether's, and so must not reach the person's folder. */
  #take(address: string, name: string): boolean {
    this.#keep(({ endsAt = Infinity }) => endsAt > Date.now());
    const named = this.#catches.filter((one) => nameIn(one.path) === name);
    const likely = named.length > 0 ? named : this.#catches.filter(({ isShared }) => !isShared);
    const taker =
      this.#catches.findLast((one) => one.address === address) ?? likely.find((one) => one.address) ?? likely.at(-1);
    if (!taker) return false;
    taker.isOver = true;
    const awaited = this.#awaited();
    const source =
      awaited && (awaited === taker || likely.includes(awaited)) && this.#sourceFor(awaited, address, name);
    if (source) this.#tell({ kind: 'saved', address: source, name });
    this.#keep((one) => one !== taker || !one.endsAt);
    return true;
  }

  /**
   * Where to read the awaited file, now that the page saves `address`. A blob's address does not say which file it
   * holds, and two files can share a name. So in any doubt it is the address that the server gave, or nothing.
   */
  #sourceFor(awaited: Catch, address: string, name: string): string | undefined {
    const others = [...this.#abandoned].filter((path) => path !== awaited.path);
    if (others.length === 0 && !awaited.isShared) return address;
    if (awaited.address || awaited.isShared) return awaited.address;
    return name === nameIn(awaited.path) && !others.map(nameIn).includes(name) ? address : undefined;
  }

  #release(): void {
    const awaited = this.#awaited();
    if (awaited && !awaited.isOver) this.#abandoned.add(awaited.path);
    if (awaited) awaited.endsAt = Date.now() + LINGER_MS;
    this.#keep(({ isOver, endsAt = 0 }) => !isOver && endsAt > Date.now());
  }

  #keep(isKept: (one: Catch) => boolean): void {
    this.#catches = this.#catches.filter(isKept);
    if (this.#catches.length > 0) return;
    this.#stop?.();
    this.#stop = undefined;
  }
}
