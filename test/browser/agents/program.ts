import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { onTestFinished } from 'vitest';

/** Starts a program that is killed at the end of the test, at the latest. `seen` grows as it prints. */
export function startProgram(command, args, options) {
  const child = spawn(command, args, { ...options, stdio: ['ignore', 'pipe', 'pipe'] });
  const seen = { stdout: '', stderr: '' };
  for (const name of Object.keys(seen)) {
    child[name].setEncoding('utf8').on('data', (text) => {
      seen[name] += text;
    });
  }
  const ended = once(child, 'close').then(([code]) => ({ code, ...seen }));
  const kill = (signal = 'SIGKILL') => {
    child.kill(signal);
    return ended;
  };
  onTestFinished(() => kill());
  return { seen, ended, kill };
}

/** In one process, so that a signal reaches the script itself. */
export const startScript = (args, options) => startProgram(process.execPath, ['--import', 'tsx', ...args], options);
