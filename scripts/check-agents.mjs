// Sets up each of the real agents that is on PATH, in a scratch home, and has it list the server. Needs `npm run build`.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';

const CLI = resolve('dist/node/cli.js');
const home = mkdtempSync(join(tmpdir(), 'agents-'));
const cwd = join(home, 'project');
const env = { PATH: process.env.PATH, HOME: home, TABTETHER_HOME: join(home, 'tabtether'), NO_COLOR: '1' };
for (const folder of [cwd, join(home, '.gemini')]) mkdirSync(folder);
writeFileSync(join(home, '.gemini/trustedFolders.json'), JSON.stringify({ [cwd]: 'TRUST_FOLDER' }));

function run(command, ...args) {
  const { status, stdout, stderr, error } = spawnSync(command, args, { env, cwd, encoding: 'utf8', timeout: 120_000 });
  if (status !== 0) throw new Error(`${command} ${args.join(' ')}: ${error?.message ?? stderr}`);
  return stdout + stderr;
}

for (const agent of ['claude', 'codex', 'gemini', 'opencode']) {
  const setUp = (...flags) => run(process.execPath, CLI, 'setup', '--agent', agent, ...flags);
  const listed = () =>
    run(agent, 'mcp', 'list')
      .split('\n')
      .find((line) => /\btabtether\b/.test(line));
  try {
    setUp();
    setUp();
    const line = listed();
    if (!line) throw new Error('It does not list the server.');
    setUp('--remove');
    if (listed()) throw new Error('It still lists the server after --remove.');
    console.log(`ok: ${agent}: ${line.trim().replace(/\s+/g, ' ')}`);
  } catch (error) {
    console.error(`failed: ${agent}: ${error.message}`);
    process.exitCode = 1;
  }
}
rmSync(home, { recursive: true, force: true });
