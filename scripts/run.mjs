import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';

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

const PACKAGE_OF = { tsc: 'typescript', biome: '@biomejs/biome' };

/** The script of an installed tool. Its link in node_modules/.bin is no program on Windows. */
export function scriptOf(tool) {
  const folder = resolve('node_modules', PACKAGE_OF[tool] ?? tool);
  const { bin } = JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'));
  return join(folder, bin[tool] ?? bin);
}

export const runTool = (tool, args, options) => run(process.execPath, [scriptOf(tool), ...args], options);

/** On Windows `npm` is a batch file, so its script is run instead. */
export function runNpm(args, options) {
  if (process.platform !== 'win32') return run('npm', args, options);
  const { npm_execpath: started = '' } = process.env;
  const script = started.endsWith('npm-cli.js')
    ? started
    : join(dirname(process.execPath), 'node_modules/npm/bin/npm-cli.js');
  return run(process.execPath, [script, ...args], options);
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
