import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as delay } from 'node:timers/promises';
import type { SiteAddress } from '../server/listener.js';

export interface LaunchOptions {
  site: SiteAddress;
  /** The folder that holds manifest.json. */
  extensionDir?: string;
  profileDir: string;
  /** The browser's HOME, which its native hosts inherit along with `env`. */
  homeDir: string;
  env?: Record<string, string | undefined>;
  urls?: string[];
  executable?: string;
  /** An X display on which to show a window. Without one the browser is headless. */
  display?: string;
}

export interface ProcessGroup {
  child: ChildProcess;
  pid: number;
  exited: Promise<unknown>;
  /** The end of what the browser wrote to stderr. */
  output(): string;
  kill(): Promise<void>;
  /** Asks politely through `request`, then kills whatever is left. */
  close(request: () => Promise<unknown>): Promise<void>;
}

export async function spawnGroup(executable: string, args: string[], options: LaunchOptions): Promise<ProcessGroup> {
  const { homeDir } = options;
  mkdirSync(homeDir, { recursive: true });
  const folders = { HOME: homeDir, XDG_CONFIG_HOME: join(homeDir, '.config'), XDG_CACHE_HOME: join(homeDir, '.cache') };
  const child = spawn(executable, args, {
    detached: true,
    env: { ...process.env, ...folders, DISPLAY: options.display, ...options.env },
    stdio: ['ignore', 'ignore', 'pipe', 'pipe', 'pipe'],
  });
  await once(child, 'spawn');
  const pid = child.pid as number;
  let output = '';
  child.stderr?.on('data', (data) => {
    output = (output + data).slice(-4000);
  });
  const signal = () => {
    try {
      process.kill(-pid, 'SIGKILL');
    } catch (error) {
      // The group is gone already; macOS says EPERM when only zombies are left.
      if (!['ESRCH', 'EPERM'].includes((error as NodeJS.ErrnoException).code ?? '')) throw error;
    }
  };
  process.once('exit', signal);
  const exited = once(child, 'exit').then(() => {
    process.off('exit', signal);
    signal();
    for (const stream of child.stdio) stream?.destroy();
  });
  const kill = async () => {
    if (child.exitCode === null && child.signalCode === null) signal();
    await exited;
  };
  const close = async (request: () => Promise<unknown>) => {
    // The browser may exit before it answers, which fails the request.
    await Promise.race([Promise.allSettled([request(), exited]), delay(10_000, undefined, { ref: false })]);
    await kill();
  };
  return { child, pid, exited, output: () => output, kill, close };
}

/** Polls until `read` gives something. */
export async function until<T>(what: string, read: () => Promise<T | undefined | false>): Promise<T> {
  const deadline = Date.now() + 60_000;
  while (Date.now() < deadline) {
    const value = await read();
    if (value) return value;
    await delay(20);
  }
  throw new Error(`Gave up waiting for ${what}.`);
}

/** The source of a call to `fn` in a page. Bundlers that keep function names leave calls to `__name` in it. */
export function callSource(fn: string | ((arg: never) => unknown), arg: unknown): string {
  return typeof fn === 'string' ? fn : `((__name) => (${fn})(${JSON.stringify(arg)}))((named) => named)`;
}
