import { createRequire } from 'node:module';
import { homedir } from 'node:os';

const RUN_LIMIT_MS = 30_000;

export interface Outcome {
  ok: boolean;
  /** Standard output or, after a failure, the reason. */
  text: string;
}

/** All that a platform knows of the computer besides its files. A test passes one in. */
export interface Machine {
  system: NodeJS.Platform;
  env: NodeJS.ProcessEnv;
  userHome: string;
  userId?: number;
  /** The folder that holds /etc and /Library. */
  root: string;
  /** Runs one of the system's programs to its end, with no shell. */
  run(command: string, args: string[], env?: NodeJS.ProcessEnv): Outcome;
}

/** `cmd.exe /u` writes UTF-16. */
const decode = (bytes: Buffer | null): string => bytes?.toString(bytes[1] === 0 ? 'utf16le' : 'utf8').trim() ?? '';

export function thisMachine(): Machine {
  return {
    system: process.platform,
    env: process.env,
    userHome: homedir(),
    userId: process.getuid?.(),
    root: '/',
    run(command, args, env) {
      // Loaded late, since `status` bundles this file and pays for each import.
      const { spawnSync }: typeof import('node:child_process') = createRequire(import.meta.url)('node:child_process');
      const { status, stdout, stderr, error } = spawnSync(command, args, {
        env: { ...process.env, ...env },
        timeout: RUN_LIMIT_MS,
        windowsHide: true,
      });
      if (status === 0) return { ok: true, text: decode(stdout) };
      return { ok: false, text: error?.message ?? (decode(stderr) || decode(stdout) || `it ended with ${status}`) };
    },
  };
}
