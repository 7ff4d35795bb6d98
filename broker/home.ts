import { accessSync, chmodSync, constants, existsSync, mkdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';
import { TabtetherError } from '../shared/errors.js';

/** The system cuts a longer socket path without a word. */
const MAX_SOCKET_PATH_BYTES = 103;

export interface Home {
  dir: string;
  /** On Windows, a file that names the broker's pipe. */
  socket: string;
  isPipe: boolean;
  journal: string;
  /** Names the journal's newest event, so that a journal which is gone or older is noticed. */
  mark: string;
  /** The journals that `setup --new-journal` has replaced. */
  setAside: string;
  lock: string;
  log: string;
  config: string;
  files: string;
  /** The compiled code of `tabtether ask`. */
  askCache: string;
  /** Set-up's copies of the package. */
  runtime: string;
  /** Present after `broker stop`: the browser's host must not start a broker until a client has. */
  stopMarker: string;
}

/** A path as a person types it, where no shell has expanded the tilde. */
export const resolveTyped = (path: string): string => resolve(path.replace(/^~(?=[/\\]|$)/, homedir));

export function locateHome(chosen: string | undefined = process.env.TABTETHER_HOME, system = process.platform): Home {
  const dir = resolveTyped(chosen || '~/.tabtether');
  const isPipe = system === 'win32';
  const socket = join(dir, isPipe ? 'broker.pipe' : 'broker.sock');
  if (!isPipe && Buffer.byteLength(socket) > MAX_SOCKET_PATH_BYTES) {
    throw new TabtetherError('home_invalid', `The socket path ${socket} is over ${MAX_SOCKET_PATH_BYTES} bytes.`);
  }
  return {
    dir,
    socket,
    isPipe,
    journal: join(dir, 'journal.db'),
    mark: join(dir, 'home.mark'),
    setAside: join(dir, 'set-aside'),
    lock: join(dir, 'broker.lock'),
    log: join(dir, 'broker.log'),
    config: join(dir, 'config.json'),
    files: join(dir, 'files'),
    askCache: join(dir, 'ask.cache'),
    runtime: join(dir, 'runtime'),
    stopMarker: join(dir, 'stopped'),
  };
}

/** Another home would know none of the keys, so the advice for one that has a journal is to keep it. */
export function unusableHome(home: Home, error: unknown): TabtetherError {
  const { code = '', message } = error as NodeJS.ErrnoException;
  const isFull = ['ENOSPC', 'EDQUOT'].includes(code) || message.includes('disk is full');
  const isReadOnly = ['EROFS', 'EACCES', 'EPERM'].includes(code) || /read-?only/.test(message);
  const state = isFull ? 'is on a full disk' : isReadOnly ? 'is read-only' : 'cannot be used';
  const mend = isFull ? 'Free some disk space' : 'Make the folder and its files writable for you';
  const fix = `${mend}, or move the whole folder. Do not start an empty home: it would send old keys again.`;
  const mayHaveKeys = isFull || existsSync(home.journal) || (isReadOnly && existsSync(home.dir));
  return new TabtetherError('home_invalid', `The home ${home.dir} ${state}: ${message}.`, mayHaveKeys ? { fix } : {});
}

export function createHome(home: Home): void {
  try {
    mkdirSync(home.dir, { recursive: true, mode: 0o700 });
    chmodSync(home.dir, 0o700);
    // SQLite would open a read-only file without a word.
    for (const path of [home.dir, home.journal, home.lock]) if (existsSync(path)) accessSync(path, constants.W_OK);
  } catch (error) {
    throw unusableHome(home, error);
  }
}
