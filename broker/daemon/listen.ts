import { once } from 'node:events';
import { chmodSync, rmSync } from 'node:fs';
import { createServer, type Server } from 'node:net';
import type { Session } from './api/session.js';
import { serve } from './api/socket.js';

/** Call it only while holding the lock: it replaces whatever socket is there. */
export async function listen(path: string, openSession: () => Session): Promise<Server> {
  rmSync(path, { force: true });
  const server = createServer({ allowHalfOpen: true }, (socket) => serve(socket, openSession()));
  await once(server.listen({ path, backlog: 1024 }), 'listening');
  chmodSync(path, 0o600);
  return server;
}
