import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { createConnection, type Socket } from 'node:net';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { pathToFileURL } from 'node:url';
import { type ErrorInfo, hasCode, TabtetherError } from '../../shared/errors.js';
import type { Home } from '../home.js';
import { inPackage } from '../package-root.js';
import { readLines } from '../read-lines.js';

const START_LIMIT_MS = 15_000;
const RIVAL_PAUSE_MS = 25;
const OUTSIDE_JOB_LIMIT_MS = 5000;
const IN_SANDBOX = 'A sandbox blocks the socket. Use the MCP tools, or ask the user to allow this command.';
const DAEMON = 'dist/node/daemon.js';

function dial(path: string): Promise<Socket | undefined> {
  return new Promise((resolve, reject) => {
    const socket = createConnection(path, () => resolve(socket));
    socket.on('error', (error: NodeJS.ErrnoException) => {
      const isAbsent = ['ENOENT', 'ENOTDIR', 'ECONNREFUSED', 'ECONNRESET', 'EAGAIN'].includes(error.code ?? '');
      if (isAbsent) resolve(undefined);
      else {
        const advice = error.code === 'EPERM' ? { fix: IN_SANDBOX, retryable: false } : {};
        reject(
          new TabtetherError('broker_unavailable', `The broker's socket cannot be opened: ${error.message}.`, advice),
        );
      }
    });
  });
}

async function dialPipe(home: Home): Promise<Socket | undefined> {
  const { greet, readPipe } = await import('../platform/windows/pipe.js');
  const pipe = readPipe(home);
  const socket = pipe && (await dial(pipe.path));
  if (!socket) return undefined;
  const outcome = await greet(socket, pipe, 'client');
  if (outcome === 'silent') {
    const fix = "End the broker's node.exe in the Task Manager, or delete broker.pipe in the home; no turn is lost.";
    throw new TabtetherError('broker_unresponsive', "The broker's pipe is open, but nothing answers on it.", { fix });
  }
  // Whoever has the name of a dead broker's pipe is told nothing, and the next broker takes another.
  return outcome === 'proven' ? socket : undefined;
}

/** The socket of the running broker, if there is one. */
export function dialBroker(home: Home): Promise<Socket | undefined> {
  return home.isPipe ? dialPipe(home) : dial(home.socket);
}

/** The broker that `setup` installed, whose build the browser's extension has too. */
function copiedDaemon(home: Home): string | undefined {
  try {
    const { hostScript } = JSON.parse(readFileSync(join(home.dir, 'setup.json'), 'utf8'));
    const copy = join(hostScript, '../daemon.js');
    return copy.startsWith(home.runtime) && existsSync(copy) ? copy : undefined;
  } catch {
    return undefined;
  }
}

/** Left alone, V8 grows the space for short-lived objects by some 30 MB, which the broker has no use for. */
const argumentsFor = (home: Home, daemon = inPackage(DAEMON)): string[] => [
  '--max-semi-space-size=2',
  daemon,
  '--detached',
  home.dir,
];

/** Nothing is heard of such a start, so a failure is left for an ordinary one to explain. */
async function startOutsideJob(home: Home): Promise<void> {
  const { runOutsideJob } = await import('../platform/windows/leave-job.js');
  if (!runOutsideJob([process.execPath, ...argumentsFor(home)])) return;
  for (const deadline = Date.now() + OUTSIDE_JOB_LIMIT_MS; Date.now() < deadline; await pause(RIVAL_PAUSE_MS)) {
    if ((await dialBroker(home))?.destroy()) return;
  }
}

/** Detached, because a browser kills its host's children. The broker says in one line how its start went. */
async function spawnBroker(home: Home, daemon?: string): Promise<void> {
  const { spawn } = await import('node:child_process');
  const child = spawn(process.execPath, argumentsFor(home, daemon), {
    cwd: '/',
    detached: true,
    windowsHide: true,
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

/** A broker makes its lock and journal before its socket. A socket without either leads to another home's broker. */
export function isForwarded(home: Home): boolean {
  try {
    // Not `existsSync`: a link to a socket that has gone counts too.
    lstatSync(home.socket);
  } catch {
    return false;
  }
  return !existsSync(home.lock) && !existsSync(home.journal);
}

/** A broker started here would know none of the keys, and would take the socket's place. */
export async function reachForwardedBroker(home: Home): Promise<Socket> {
  const socket = await dialBroker(home);
  if (socket) return socket;
  throw new TabtetherError('broker_unavailable', `Nothing answers on ${home.socket}, and no journal is beside it.`, {
    fix: 'Forward the socket again; turns go on where their broker runs. To run a broker here instead, delete the socket.',
  });
}

/** Connects, and starts the broker if none runs. `isInJob` is for Firefox's host on Windows. */
export async function reachBroker(home: Home, { isInJob = false } = {}): Promise<Socket> {
  if (isForwarded(home)) return reachForwardedBroker(home);
  if (isInJob && !(await dialBroker(home))?.destroy()) await startOutsideJob(home);
  const deadline = Date.now() + START_LIMIT_MS;
  for (let round = 0; Date.now() < deadline; round++) {
    const socket = await dialBroker(home);
    if (socket) return socket;
    if (round > 0) await pause(RIVAL_PAUSE_MS * round);
    // A copy that is damaged gets one try.
    const copy = round === 0 ? copiedDaemon(home) : undefined;
    await spawnBroker(home, copy).catch((error: unknown) => {
      // Another process won the lock, and is about to listen or to let go.
      if (!hasCode(error, 'broker_running') && !(copy && hasCode(error, 'platform_unsupported'))) throw error;
    });
  }
  throw new TabtetherError('broker_unavailable', `The broker did not start within ${START_LIMIT_MS / 1000} s.`);
}

/** Runs the broker in this process. Resolves once it listens; the process then lives until the broker stops. */
export async function runBrokerHere(home: Home): Promise<void> {
  const daemon: { runBroker(dir: string): Promise<void> } = await import(pathToFileURL(inPackage(DAEMON)).href);
  await daemon.runBroker(home.dir);
}
