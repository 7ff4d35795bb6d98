import type { NodePaths } from '../platform.js';

export const BATCH_HOST = 'native-host.bat';

/** For use between quotes. */
export const escapeForBatch = (text: string): string => text.replaceAll('%', '%%');

/** It must print nothing, since its output is the browser's input. */
export function batchFile(lines: string[], command: string): string {
  // cmd.exe reads the file in the console's code page. chcp would swallow the first frame if it had the input.
  const codePage = /[^ -~]/.test(lines.join('') + command) ? ['chcp 65001 >nul <nul'] : [];
  // cmd.exe reads on after each line, in a file that an upgrade may have replaced, so the exit is on the same line.
  return ['@echo off', 'setlocal DisableDelayedExpansion', ...codePage, ...lines, `${command} & exit /b`, ''].join(
    '\r\n',
  );
}

/** A variable carries any letters, whatever the code page. */
function byVariable(path: string, env: NodeJS.ProcessEnv): string {
  for (const name of ['LOCALAPPDATA', 'APPDATA', 'USERPROFILE']) {
    const folder = env[name];
    if (folder && path.toLowerCase().startsWith(`${folder.toLowerCase()}\\`)) {
      return `%${name}%${escapeForBatch(path.slice(folder.length))}`;
    }
  }
  return escapeForBatch(path);
}

/** It lies in the home, and so need not spell the home's path. */
export function batchLauncher(env: NodeJS.ProcessEnv, entry: string, { node, aliases = [] }: NodePaths): string {
  const others = [...aliases.map((alias) => byVariable(alias, env)), '%ProgramFiles%\\nodejs\\node.exe', 'node.exe'];
  const lines = [
    'set "TABTETHER_HOME=%~dp0."',
    `set "TABTETHER_NODE=${byVariable(node, env)}"`,
    ...others.map((other) => `if not exist "%TABTETHER_NODE%" set "TABTETHER_NODE=${other}"`),
  ];
  return batchFile(lines, `"%TABTETHER_NODE%" "%~dp0runtime\\${entry}" %*`);
}
