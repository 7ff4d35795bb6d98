// Each runtime has its own tsconfig, so that Node's globals cannot leak into a page, or the reverse.
import { spawnSync } from 'node:child_process';
import { scriptOf } from './run.mjs';

const runtimes = ['shared', 'extension', 'broker', 'simulator', 'simulator/page', 'examples/supervisor'];
const chosen = process.argv.length > 2 ? process.argv.slice(2) : runtimes;
const failed = chosen.filter(
  (folder) => spawnSync(process.execPath, [scriptOf('tsc'), '-p', folder], { stdio: 'inherit' }).status,
);
process.exitCode = failed.length > 0 ? 1 : 0;
