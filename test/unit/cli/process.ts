import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { CLI } from '../../support/rig.js';

/** Starts the built command line. `seen` grows as it prints, and `ended` gives that with the exit code. */
export function startCli(home, args, { input = '', cwd = home, nodeFlags = [] } = {}) {
  const child = spawn(process.execPath, [...nodeFlags, CLI, ...args], {
    cwd,
    env: { ...process.env, TABTETHER_HOME: home },
  });
  const seen = { stdout: '', stderr: '' };
  for (const name of Object.keys(seen)) {
    child[name].setEncoding('utf8').on('data', (text) => {
      seen[name] += text;
    });
  }
  // The command may refuse its input before it has read all of it.
  child.stdin.on('error', () => undefined).end(input);
  return { child, seen, ended: once(child, 'close').then(([code]) => ({ code, ...seen })) };
}

export const runCli = (home, args, options) => startCli(home, args, options).ended;

/** With --json: the exit code beside the fields of the one object. */
export async function runJson(home, args, options) {
  const { code, stdout } = await runCli(home, ['--json', ...args], options);
  return { code, ...JSON.parse(stdout) };
}
