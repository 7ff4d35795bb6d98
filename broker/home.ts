import { chmodSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { TabtetherError } from '../shared/errors.js';

/** The system cuts a longer socket path without a word. */
const MAX_SOCKET_PATH_BYTES = 103;

export interface Home {
  dir: string;
  socket: string;
  journal: string;
  lock: string;
  log: string;
  config: string;
  files: string;
  /** Present after `broker stop`: the browser's host must not start a broker until a client has. */
  stopMarker: string;
}

export function locateHome(chosen: string | undefined = process.env.TABTETHER_HOME): Home {
  const dir = resolve((chosen || '~/.tabtether').replace(/^~(?=\/|$)/, homedir));
  const socket = join(dir, 'broker.sock');
  if (Buffer.byteLength(socket) > MAX_SOCKET_PATH_BYTES) {
    throw new TabtetherError('home_invalid', `The socket path ${socket} is over ${MAX_SOCKET_PATH_BYTES} bytes.`);
  }
  return {
    dir,
    socket,
    journal: join(dir, 'journal.db'),
    lock: join(dir, 'broker.lock'),
    log: join(dir, 'broker.log'),
    config: join(dir, 'config.json'),
    files: join(dir, 'files'),
    stopMarker: join(dir, 'stopped'),
  };
}

export function createHome(home: Home): void {
  try {
    mkdirSync(home.dir, { recursive: true, mode: 0o700 });
    chmodSync(home.dir, 0o700);
  } catch (error) {
    throw new TabtetherError('home_invalid', `The home folder cannot be used: ${(error as Error).message}.`);
  }
}
