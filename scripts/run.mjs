import { spawn } from 'node:child_process';
import { once } from 'node:events';

/** A failure that needs no stack trace. */
export class ScriptError extends Error {
  constructor(message, exitCode = 1) {
    super(message);
    this.exitCode = exitCode;
  }
}

/** For work that only prepares: standard output stays free for the result. */
export const toStderr = { stdio: ['ignore', 2, 2] };

/** Runs a program to its end. A signal is passed on, so that the program cleans up before the prompt returns. */
export async function run(command, args, options = {}) {
  const child = spawn(command, args, { stdio: 'inherit', ...options });
  const passOn = (signal) => child.kill(signal);
  process.on('SIGINT', passOn).on('SIGTERM', passOn);
  const [code, signal] = await once(child, 'exit').finally(() => process.off('SIGINT', passOn).off('SIGTERM', passOn));
  if (code !== 0) throw new ScriptError(`\`${[command, ...args].join(' ')}\` ended with ${signal ?? code}.`, code ?? 1);
}

export async function main(work) {
  try {
    await work();
  } catch (error) {
    if (!(error instanceof ScriptError)) throw error;
    console.error(error.message);
    process.exitCode = error.exitCode;
  }
}
