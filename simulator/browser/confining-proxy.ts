import { once } from 'node:events';
import { createServer } from 'node:http';
import { type AddressInfo, connect } from 'node:net';
import { type Duplex, pipeline } from 'node:stream';
import { type SiteAddress, siteHosts } from '../server/listener.js';

/** A loopback proxy that tunnels the site's hosts to the simulator and refuses all else. */
export async function startConfiningProxy(site: SiteAddress): Promise<{ port: number; close(): void }> {
  const server = createServer((_request, response) => response.writeHead(403).end());
  server.on('connect', (request, client: Duplex) => {
    if (!siteHosts.some((host) => request.url === `${host}:443`)) return void client.destroy();
    client.write('HTTP/1.1 200 Connection established\r\n\r\n');
    const upstream = connect({ port: site.port, host: '127.0.0.1', noDelay: true });
    // However a tunnel ends, the browser sees only that it closed.
    pipeline(client, upstream, client, () => client.destroy());
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { port: (server.address() as AddressInfo).port, close: () => void server.close() };
}
