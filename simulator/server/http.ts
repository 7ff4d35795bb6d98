import { constants, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import { text } from 'node:stream/consumers';
import type { Settings } from '../settings.js';
import { litePath } from '../wire.js';
import type { SiteState } from './state.js';
import type { Reader } from './turns/event-log.js';

/** One request, with what its handler needs. */
export interface Call {
  state: SiteState;
  settings: Settings;
  /** The account that the request acts for. */
  account: string;
  endpointAccount: string;
  url: URL;
  /** The id in the route's path, if it has one. */
  id: string;
  request: Http2ServerRequest;
  response: Http2ServerResponse;
}

export async function readJson<T>({ request }: Call): Promise<T> {
  return JSON.parse(await text(request)) as T;
}

export function reply({ response }: Call, status: number, type: string, body: string | Buffer): void {
  response.writeHead(status, { 'content-type': type });
  response.end(body);
}

export function replyJson(call: Call, body: unknown, status = 200): void {
  reply(call, status, 'application/json', JSON.stringify(body));
}

/** Resets this request alone. A browser does not repeat a request after this error code. */
export function breakConnection({ request }: Call): void {
  if (request.httpVersionMajor === 2) request.stream.close(constants.NGHTTP2_INTERNAL_ERROR);
  else request.socket.destroy();
}

function toJsonLines(events: string): string {
  return [...events.matchAll(/(?:^|\n)data: (\{[^\n]*)/g)].map(([, json]) => `${json}\n`).join('');
}

export function openEventStream(call: Call): Reader {
  const { response, settings } = call;
  const asLines = call.url.pathname === litePath;
  response.writeHead(200, { 'content-type': asLines ? 'application/x-ndjson' : 'text/event-stream; charset=utf-8' });
  let flushed = Promise.resolve();
  const flush = (bytes: Buffer) => new Promise<void>((resolve) => response.write(bytes, () => resolve()));
  const write = (event: string) => {
    const bytes = Buffer.from(asLines ? toJsonLines(event) : event);
    if (!settings.chunkBytes) flushed = flush(bytes);
    else
      for (let start = 0; start < bytes.length; start += settings.chunkBytes)
        flushed = flushed.then(() => flush(bytes.subarray(start, start + settings.chunkBytes)));
  };
  const pings = setInterval(() => write(`: ping - ${new Date().toISOString()}\n\n`), settings.pingMs).unref();
  const stall = () => clearInterval(pings);
  response.once('close', stall);
  return {
    write,
    stall,
    end() {
      stall();
      write('data: [DONE]\n\n');
      void flushed.then(() => response.end());
    },
    cut() {
      stall();
      void flushed.then(() => breakConnection(call));
    },
  };
}
