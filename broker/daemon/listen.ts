import { once } from 'node:events';
import { chmodSync, rmSync, statSync, watch } from 'node:fs';
import { createServer, type Server, type Socket } from 'node:net';
import { basename } from 'node:path';
import { type Home, unusableHome } from '../home.js';
import { putJson } from '../platform/files.js';
import { thisMachine } from '../platform/machine.js';
import { greet, makePrivate, newPipe } from '../platform/windows/pipe.js';
import type { Session } from './api/session.js';
import { serve } from './api/socket.js';

/** Long enough for most of a home's removal to pass, so that no socket appears in the midst of it. */
const SETTLE_MS = 30;
const POLL_MS = 1000;

export interface Listening {
  openSession(): Session;
  /** The lock's file is gone, so another broker could start on this journal. */
  onLockLost(): void;
  onFault(error: unknown): void;
}

function identityOf(path: string): bigint | undefined {
  try {
    return statSync(path, { bigint: true, throwIfNoEntry: false })?.ino;
  } catch {
    return undefined;
  }
}

async function bind(path: string, accept: (socket: Socket) => void): Promise<Server> {
  const server = createServer({ allowHalfOpen: true }, accept);
  await once(server.listen({ path, backlog: 1024 }), 'listening');
  return server;
}

async function openSocket(home: Home, accept: (socket: Socket) => void): Promise<Server> {
  rmSync(home.socket, { force: true });
  const server = await bind(home.socket, accept);
  chmodSync(home.socket, 0o600);
  return server;
}

/** A new name and secret each time, so that nobody can have taken the name first. */
async function openPipe(home: Home, accept: (socket: Socket) => void): Promise<Server> {
  const pipe = newPipe();
  makePrivate(thisMachine(), home);
  const server = await bind(pipe.path, async (socket) => {
    if ((await greet(socket, pipe, 'broker')) === 'proven') accept(socket);
  });
  putJson(home.socket, pipe, 0o600);
  return server;
}

function onChange(home: Home, look: () => void): void {
  const names = [home.socket, home.lock].map((path) => basename(path));
  const poll = (): void => void setInterval(look, POLL_MS).unref();
  try {
    watch(home.dir, { persistent: false }, (_, name) => {
      if (!name || names.includes(name)) setTimeout(look, SETTLE_MS);
    }).once('error', poll);
  } catch {
    // The system has no watches left, or none for this disk.
    poll();
  }
}

/**
 * Call it only while holding the lock: it replaces whatever socket is there, and listens again if its own is deleted.
 * Gives a function that takes the socket away.
 */
export async function listen(home: Home, { openSession, onLockLost, onFault }: Listening): Promise<() => void> {
  const lock = identityOf(home.lock);
  let server: Server | undefined;
  let own: bigint | undefined;
  const isOwn = (): boolean => own !== undefined && identityOf(home.socket) === own;

  async function open(): Promise<void> {
    // First, since closing deletes the path. Connections that are open stay so.
    server?.close();
    server = await (home.isPipe ? openPipe : openSocket)(home, (socket) => serve(socket, openSession()));
    own = identityOf(home.socket);
  }
  async function mend(): Promise<void> {
    if (identityOf(home.lock) !== lock) onLockLost();
    else if (!isOwn()) await open();
  }

  await open().catch((error: unknown) => Promise.reject(unusableHome(home, error)));
  let mending = Promise.resolve();
  const look = (): void => {
    mending = mending.then(mend).catch((error: unknown) => {
      onFault(error);
      setTimeout(look, POLL_MS);
    });
  };
  onChange(home, look);
  return () => {
    if (isOwn()) rmSync(home.socket, { force: true });
  };
}
