import { chmodSync, existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { checkAgents, findAgents, removeFromAgents, setUpAgents } from '../../../broker/setup/agents/index.js';
import { scratchFolder } from '../cli/scratch.js';

function machineWith(files) {
  const userHome = scratchFolder(files);
  const read = (name) => readFileSync(join(userHome, name), 'utf8');
  return { userHome, root: userHome, system: 'linux', env: { PATH: join(userHome, 'bin'), HOME: userHome }, read };
}

const ZED = '.config/zed/settings.json';
const SKILL = '.agents/skills/tabtether/SKILL.md';

test("set-up keeps a person's settings and comments, and can be repeated and undone", () => {
  const own =
    '// Mine\r\n{\r\n  "theme": "One", // dark\r\n  "context_servers": {\r\n    "other": {},\r\n  },\r\n}\r\n';
  const machine = machineWith({ [ZED]: `\uFEFF${own}` });
  expect(findAgents(machine)).toEqual(['zed']);
  setUpAgents(['Zed', 'cursor'], machine);
  const written = machine.read(ZED);
  expect(written).toMatch(/\/\/ Mine[\s\S]*\/\/ dark/);
  expect(parse(written).context_servers).toMatchObject({
    other: {},
    tabtether: { command: process.execPath, timeout: 600 },
  });
  setUpAgents(['zed'], machine);
  expect(machine.read(ZED)).toBe(written);

  removeFromAgents(['zed'], machine);
  expect(parse(machine.read(ZED))).toEqual(parse(own));
  expect(machine.read(SKILL)).toContain('name: tabtether');
  removeFromAgents(['cursor'], machine);
  expect(existsSync(join(machine.userHome, SKILL))).toBe(false);
});

test("doctor finds an entry whose Node has gone, and set-up mends it without losing the person's flags or skill", () => {
  const tabtether = { command: '/gone/node', args: ['/gone/cli.js', 'mcp', '--allow', '/notes'], env: { A: 'b' } };
  const machine = machineWith({ '.cursor/mcp.json': JSON.stringify({ mcpServers: { tabtether } }), [SKILL]: 'My own' });
  expect(checkAgents(machine)).toMatchObject([{ status: 'broken', fix: 'Run `tabtether setup --agent cursor`.' }]);
  setUpAgents(['cursor'], machine);
  expect(checkAgents(machine)).toMatchObject([{ status: 'ok' }]);
  const { args, env } = parse(machine.read('.cursor/mcp.json')).mcpServers.tabtether;
  expect([args.slice(1), env, machine.read(SKILL)]).toEqual([['mcp', '--allow', '/notes'], { A: 'b' }, 'My own']);
});

test("what Codex's own command erases from an entry is put back", () => {
  const file = '.codex/config.toml';
  const machine = machineWith({
    [file]:
      '[mcp_servers.tabtether]\ncommand = "/gone"\nrequired = true\n[mcp_servers.tabtether.tools.ask]\napproval_mode = "approve"\n',
    'bin/codex': `#!/bin/sh\nprintf '[mcp_servers.tabtether]\\ncommand = "%s"\\n' "$5" > "$HOME/${file}"\n`,
  });
  chmodSync(join(machine.userHome, 'bin/codex'), 0o755);
  setUpAgents(['codex'], machine);
  expect(parseToml(machine.read(file)).mcp_servers.tabtether).toEqual({
    command: process.execPath,
    required: true,
    tools: { ask: { approval_mode: 'approve' } },
  });
});

test('a broken file is left as it is, and a missing agent is named', () => {
  const machine = machineWith({ [ZED]: '{\n"theme": ' });
  expect(() => setUpAgents(['zed'], machine)).toThrow('line 2');
  expect(machine.read(ZED)).toBe('{\n"theme": ');
  expect(() => setUpAgents(['claude'], machine)).toThrow('Claude Code was not found');
});
