const FILE_ADDRESS = /^(blob|data):|\/estuary\/content\?|^https:\/\/[^/]+\.oaiusercontent\.com\//;

/**
 * Offers every way in which a page saves a file to `take`, which returns whether it has taken that one from the
 * browser. Returns the way to put everything back.
 */
export function catchSaves(page: typeof window, take: (address: string, name: string) => boolean): () => void {
  const stopped = new AbortController();
  const { signal } = stopped;
  const takes = (address: string, name?: string | null): boolean =>
    !signal.aborted && (typeof name === 'string' || FILE_ADDRESS.test(address)) && take(address, name ?? '');
  const takesLink = (link: unknown): boolean =>
    link instanceof page.HTMLAnchorElement && takes(link.href, link.getAttribute('download'));

  function wrap<Owner extends object>(
    owner: Owner,
    method: keyof Owner,
    isTaken: (self: unknown, first: unknown) => boolean,
  ) {
    const own = Object.getOwnPropertyDescriptor(owner, method);
    const wrapper = new Proxy(owner[method] as () => unknown, {
      apply: (target, self, parameters) =>
        isTaken(self, parameters[0]) ? null : Reflect.apply(target, self, parameters),
    });
    Reflect.set(owner, method, wrapper);
    signal.addEventListener('abort', () => {
      if (owner[method] !== wrapper) return;
      if (own) Object.defineProperty(owner, method, own);
      else Reflect.deleteProperty(owner, method);
    });
  }

  // A link that is in no document sends its click to no listener.
  const links = page.HTMLAnchorElement.prototype;
  wrap(links, 'click', takesLink);
  wrap(links, 'dispatchEvent', (link, event) => event instanceof Event && event.type === 'click' && takesLink(link));
  wrap(page, 'open', (_, address) =>
    takes(URL.canParse(String(address), page.location.href) ? new URL(String(address), page.location.href).href : ''),
  );
  const onClick = (event: Event): void => {
    if (!event.isTrusted && event.composedPath().some(takesLink)) event.preventDefault();
  };
  page.addEventListener('click', onClick, { capture: true, signal });

  type Navigate = Event & { destination: { url: string }; downloadRequest: string | null; userInitiated: boolean };
  const onNavigate = (event: Event): void => {
    const { cancelable, userInitiated, destination, downloadRequest } = event as Navigate;
    if (cancelable && !userInitiated && takes(destination.url, downloadRequest)) event.preventDefault();
  };
  (page as { navigation?: EventTarget }).navigation?.addEventListener('navigate', onNavigate, { signal });
  return () => stopped.abort();
}
