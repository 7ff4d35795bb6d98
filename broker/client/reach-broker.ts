import { createConnection, type Socket } from 'node:net';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { type ErrorInfo, hasCode, TabtetherError } from '../../shared/errors.js';
import type { Home } from '../home.js';
import { inPackage } from '../package-root.js';
import { readLines } from '../read-lines.js';

const START_LIMIT_MS = 15_000;
const RIVAL_PAUSE_MS = 25;

/** The socket of the running broker, if there is one. */
export function dialBroker(home: Home): Promise<Socket | undefined> {
  return new Promise((resolve, reject) => {
    const socket = createConnection(home.socket, () => resolve(socket));
    socket.on('error', (error: NodeJS.ErrnoException) => {
      const isAbsent = ['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET', 'EAGAIN'].includes(error.code ?? '');
      if (isAbsent) resolve(undefined);
      else reject(new TabtetherError('broker_unavailable', `The broker's socket cannot be opened: ${error.message}.`));
    });
  });
}

/** Detached, because a browser kills its host's children. The broker says in one line how its start went. */
async function spawnBroker(home: Home): Promise<void> {
  const { spawn } = await import('node:child_process');
  // Left alone, V8 grows the space for short-lived objects by some 30 MB, which the broker has no use for.
  const args = ['--max-semi-space-size=2', inPackage('dist/node/daemon.js'), '--detached', home.dir];
  const child = spawn(process.execPath, args, {
    cwd: '/',
    detached: true,
    stdio: ['ignore', 'pipe', 'ignore'],
  });
  try {
    await new Promise<void>((resolve, reject) => {
      child.once('error', (error) => reject(new TabtetherError('broker_unavailable', `${error.message}.`)));
      child.once('close', () => resolve());
      readLines(child.stdout, (line) => {
        const { error } = JSON.parse(line.toString()) as { error?: ErrorInfo };
        if (error) reject(TabtetherError.from(error));
        else resolve();
      });
    });
  } finally {
    child.stdout.destroy();
    child.unref();
  }
}

/** Connects, and starts the broker if none runs. */
export async function reachBroker(home: Home): Promise<Socket> {
  const deadline = Date.now() + START_LIMIT_MS;
  for (let round = 0; Date.now() < deadline; round++) {
    const socket = await dialBroker(home);
    if (socket) return socket;
    if (round > 0) await pause(RIVAL_PAUSE_MS * round);
    await spawnBroker(home).catch((error: unknown) => {
      // Another process won the lock, and is about to listen or to let go.
      if (!hasCode(error, 'broker_running')) throw error;
    });
  }
  throw new TabtetherError('broker_unavailable', `The broker did not start within ${START_LIMIT_MS / 1000} s.`);
}

/** Runs the broker in this process. Resolves once it listens; the process then lives until the broker stops. */
export async function runBrokerHere(home: Home): Promise<void> {
  const daemon: { runBroker(dir: string): Promise<void> } = await import(
    pathToFileURL(inPackage('dist/node/daemon.js')).href
  );
  await daemon.runBroker(home.dir);
}
