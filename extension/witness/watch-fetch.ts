import { parseJson } from '../json.js';
import type { Call } from './decoder/call.js';
import type { Traffic } from './decoder/traffic.js';

export interface Observer {
  /** Undefined while the witness is switched off. */
  current(): Traffic | undefined;
  /** Undefined for a request of no interest. Otherwise the function to call with the request's body. */
  route(method: string, url: URL): ((body: string) => Call) | undefined;
  /** Does some work and reports its effect. It never throws. */
  step<Result>(work: () => Result): Result | undefined;
}

/** The request's body, read from a copy. A stream has no copy, so it is left to the page. */
async function bodyOf(request?: Request, init?: RequestInit): Promise<string> {
  const body = init?.body;
  if (typeof body === 'string') return body;
  if (body instanceof ReadableStream) return '';
  return (body ? new Response(body) : request?.clone())?.text() ?? '';
}

/**
 * Firefox feeds a clone in a later task, by when the page may have aborted. There the page's `body` is a branch of the
 * clone, so that both get each chunk at once. The response's own methods still read the original.
 */
function copyOf(response: Response): ReadableStream<Uint8Array> | null {
  const { body } = response.clone();
  if (!body || !('mozInnerScreenX' in globalThis)) return body;
  const [copy, value] = body.tee();
  Object.defineProperty(response, 'body', { value, configurable: true });
  return copy;
}

/**
 * Hands on a response's text, then undefined. The page aborts its request as soon as it has read the last line, which
 * discards whatever the copy has not read. So this starts at once and waits for nothing but the next chunk.
 */
async function copyText(response: Response, take: (piece?: string) => void, isWanted: () => boolean): Promise<void> {
  try {
    const reader = copyOf(response)?.getReader();
    const decoder = new TextDecoder();
    for (let chunk = await reader?.read(); chunk?.value && isWanted(); chunk = await reader?.read())
      take(decoder.decode(chunk.value, { stream: true }));
    // The page can only let go of the connection once the copy has.
    reader?.cancel().catch(() => undefined);
  } catch {
    // An aborted or broken response just ends here. Only its events can prove a turn whole.
  }
  take();
}

/** Makes the function that gives a call its response, piece by piece. It returns whether more is wanted. */
function receiver(call: Call, status: number): (piece?: string) => boolean {
  const isOk = status >= 200 && status < 300;
  const connection = isOk ? call.stream?.() : undefined;
  let body = '';
  return (piece) => {
    if (piece !== undefined) {
      if (connection) return connection.write(piece);
      body += piece;
    } else if (connection) connection.close();
    else if (isOk) call.json?.(parseJson(body));
    else call.fail?.({ status, body });
    return true;
  };
}

/** Wraps `fetch`. The page gets the very promise and response that it would have got. */
export function watchFetch(page: typeof window, { current, route, step }: Observer): void {
  /** Only the copy of the body is made before the request goes out. */
  function begin(input: unknown, init?: RequestInit): Promise<Call | undefined> | undefined {
    const request = input instanceof Request ? input : undefined;
    const url = new URL(request?.url ?? String(input), page.location.href);
    const start = route((init?.method ?? request?.method ?? 'GET').toUpperCase(), url);
    if (!start) return undefined;
    const startWith = (body: string): Call | undefined => step(() => start(body));
    return bodyOf(request, init).then(startWith, () => startWith(''));
  }

  function follow(begun: Promise<Call | undefined>, traffic?: Traffic, response?: Response): void {
    const ready = begun.then((call) => call && step(() => receiver(call, response?.status ?? 0)));
    let isWanted = true;
    const take = (piece?: string): void =>
      void ready.then((receive) => {
        if (isWanted || piece === undefined) isWanted = !!step(() => receive?.(piece));
      });
    if (response) void copyText(response, take, () => isWanted && current() === traffic);
    else take();
  }

  page.fetch = new Proxy(page.fetch, {
    apply(target, self, parameters: Parameters<typeof fetch>) {
      const traffic = current();
      const begun = step(() => begin(...parameters));
      const outcome: Promise<Response> = Reflect.apply(target, self, parameters);
      // Attached ahead of the page's own handlers, so the copy is made before the body can be consumed.
      if (begun)
        outcome.then(
          (response) => follow(begun, traffic, response),
          () => follow(begun),
        );
      return outcome;
    },
  });
}
