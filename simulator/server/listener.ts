import { createHash, X509Certificate } from 'node:crypto';
import { once } from 'node:events';
import type { IncomingHttpHeaders } from 'node:http';
import { createSecureServer, type Http2ServerRequest, type Http2ServerResponse } from 'node:http2';
import type { AddressInfo, Socket } from 'node:net';
import { generate } from 'selfsigned';
import type { Settings } from '../settings.js';
import { identify } from './accounts.js';
import type { createRouter } from './routes.js';
import type { SiteState } from './state.js';
import { origin } from './store.js';

export const siteHosts = ['chatgpt.com', 'ws.chatgpt.com'];

export interface Certificate {
  key: string;
  cert: string;
  spki: string;
}

/** All that a browser needs to reach the simulator. */
export interface SiteAddress {
  port: number;
  /** Base64 SHA-256 of the certificate's public key. */
  spki: string;
}

/** A port of the site. Browsers that use it are signed in to its account. */
export interface Endpoint extends SiteAddress {
  account: string;
  /** Settings that override the site's for this port alone. */
  overrides: Partial<Settings>;
  close(): Promise<void>;
}

export async function createCertificate(): Promise<Certificate> {
  const { private: key, cert } = await generate([{ name: 'commonName', value: 'chatgpt.com' }], {
    keyType: 'ec',
    algorithm: 'sha256',
    extensions: [{ name: 'subjectAltName', altNames: siteHosts.map((value) => ({ type: 2, value })) }],
  });
  const publicKey = new X509Certificate(cert).publicKey.export({ type: 'spki', format: 'der' });
  return { key, cert, spki: createHash('sha256').update(publicKey).digest('base64') };
}

export async function listen(
  state: SiteState,
  route: ReturnType<typeof createRouter>,
  { key, cert, spki }: Certificate,
  account: string,
): Promise<Endpoint> {
  // HTTP/2, because a browser opens only six HTTP/1.1 connections to a host, and each running turn would hold one.
  const server = createSecureServer({
    key,
    cert,
    allowHTTP1: true,
    noDelay: true,
    maxSessionMemory: 1000,
    settings: { maxConcurrentStreams: 1000 },
  });
  const connections = new Set<Socket>();
  server.on('connection', (socket: Socket) => {
    connections.add(socket);
    socket.once('close', () => connections.delete(socket));
  });
  const caller = (headers: IncomingHttpHeaders) =>
    identify({ ...state.settings, ...endpoint.overrides }, account, headers);
  server.on('upgrade', (request, socket, head) =>
    state.sockets.upgrade(request, socket, head, caller(request.headers).account),
  );
  server.on('request', (request: Http2ServerRequest, response: Http2ServerResponse) => {
    route({ state, ...caller(request.headers), url: new URL(request.url, origin), request, response }).catch(
      (error) => {
        // A browser that dies mid-request is part of many tests.
        if (request.aborted) return;
        console.error(`The simulator failed on ${request.method} ${request.url}:`, error);
        if (!response.headersSent) response.writeHead(500);
        response.end();
      },
    );
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const endpoint: Endpoint = {
    port: (server.address() as AddressInfo).port,
    spki,
    account,
    overrides: {},
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      for (const socket of connections) socket.destroy();
      await closed;
    },
  };
  return endpoint;
}
