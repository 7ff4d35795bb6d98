function parse(address: string): URL | undefined {
  return URL.canParse(address, location.href) ? new URL(address, location.href) : undefined;
}

/** An address of a file that ChatGPT stores. Its query is a signature, with which anyone could fetch the file. */
export function isStoredFile(address: string): boolean {
  const { hostname = '', pathname = '' } = parse(address) ?? {};
  return (
    /(^|\.)oaiusercontent\.com$/.test(hostname) || (hostname === location.hostname && /\/estuary\//.test(pathname))
  );
}

/** The file's pointer as the stream writes it, or failing that its address without a query. */
export function refOf(address: string): string {
  const url = parse(address);
  if (!url || !/^https?:$/.test(url.protocol)) return address;
  const id = /file[-_][\w-]+/.exec(url.searchParams.get('id') ?? url.pathname)?.[0];
  if (!id) return url.origin + url.pathname + (url.searchParams.has('id') ? `?id=${url.searchParams.get('id')}` : '');
  return `${id.startsWith('file-') ? 'file-service' : 'sediment'}://${id}`;
}

export function fileNameIn(address: string): string | undefined {
  return parse(address)?.searchParams.get('fn') ?? undefined;
}
