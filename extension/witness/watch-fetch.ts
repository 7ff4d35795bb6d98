import { parseJson } from '../../shared/stream/json.js';
import type { Call, Traffic } from '../../shared/stream/traffic.js';

export interface Observer {
  /** Undefined while the witness is switched off. */
  current(): Traffic | undefined;
  /** Does some work and reports its effect. It never throws. */
  step<Result>(work: () => Result): Result | undefined;
}

/** The request's body, read from a copy. A stream has no copy, so it is left to the page. */
function bodyOf(request?: Request, init?: RequestInit): string | Promise<string> {
  const body = init?.body;
  if (typeof body === 'string') return body;
  if (body instanceof ReadableStream) return '';
  return (body ? new Response(body) : request?.clone())?.text().catch(() => '') ?? '';
}

async function follow(call: Call, copy: Response | undefined, { step }: Observer, isWanted: () => boolean) {
  const { ok, status = 0, headers } = copy ?? {};
  if (ok && call.stream) {
    const connection = step(() => call.stream?.(!!headers?.get('content-type')?.includes('event-stream')));
    const reader = copy?.body?.getReader();
    const decoder = new TextDecoder();
    // The page aborts its request at the end and on Stop, so a failed read is just the end of the stream.
    const read = () => reader?.read().catch(() => undefined);
    for (let chunk = await read(); chunk?.value && isWanted(); chunk = await read()) {
      const piece = decoder.decode(chunk.value, { stream: true });
      if (!step(() => connection?.write(piece))) break;
    }
    step(() => connection?.close());
    // The page can only let go of the connection once the copy has.
    await reader?.cancel().catch(() => undefined);
    return;
  }
  const body = (await copy?.text().catch(() => '')) ?? '';
  step(() =>
    ok
      ? call.json?.(parseJson(body))
      : call.fail?.({ status, body, mitigated: headers?.get('cf-mitigated'), retryAfter: headers?.get('retry-after') }),
  );
}

/** Wraps `fetch`. The page gets the very promise and response that it would have got. */
export function watchFetch(page: typeof window, observer: Observer): void {
  const { current, step } = observer;

  function begin(input: unknown, init?: RequestInit): Call | Promise<Call | undefined> | undefined {
    const request = input instanceof Request ? input : undefined;
    const url = new URL(request?.url ?? String(input), page.location.href);
    if (url.origin !== page.location.origin) return undefined;
    const start = current()?.route((init?.method ?? request?.method ?? 'GET').toUpperCase(), url);
    if (!start) return undefined;
    const body = bodyOf(request, init);
    return typeof body === 'string' ? start(body) : body.then((text) => step(() => start(text)));
  }

  page.fetch = new Proxy(page.fetch, {
    apply(target, self, parameters: Parameters<typeof fetch>) {
      const traffic = current();
      const begun = step(() => begin(...parameters));
      const outcome: Promise<Response> = Reflect.apply(target, self, parameters);
      // Attached ahead of the page's own handlers, so the copy is made before the body can be consumed.
      if (begun)
        outcome
          .then((response) => response.clone())
          .catch(() => undefined)
          .then(async (copy) => {
            const call = await begun;
            if (call) await follow(call, copy, observer, () => current() === traffic);
          })
          .catch((error) => console.debug('tabtether could not copy a response:', error));
      return outcome;
    },
  });
}
