import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { TabtetherError } from '../../../shared/errors.js';
import type { Machine } from '../../platform/machine.js';

/** How an agent starts the server. */
export interface Entry {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export interface KnownAgent {
  name: string;
  title: string;
  /** Its settings, and the table in them that lists MCP servers. */
  file: string;
  table: string;
  /** The folder whose `skills` it reads. */
  skillsIn: string;
  /** For `tabtether mcp`, in a new entry. */
  flags?: string[];
  /** More fields of a new entry. */
  fields?: Record<string, unknown>;
  /** Its entry has the program and its arguments in one list, and the variables under `environment`. */
  hasCommandList?: true;
  /** The arguments of its own program that add and remove the server. Without them, its file is edited. */
  add?(entry: Entry): string[];
  remove?: string[];
  note?: string;
}

export const SERVER_NAME = 'tabtether';

const variables = (flag: string, { env }: Entry): string[] =>
  Object.entries(env).flatMap(([name, value]) => [flag, `${name}=${value}`]);

const addByName = (entry: Entry): string[] => [
  'mcp',
  'add',
  SERVER_NAME,
  ...variables('--env', entry),
  '--',
  entry.command,
  ...entry.args,
];

export function knownAgents({ env, userHome, system }: Machine): KnownAgent[] {
  const config = env.XDG_CONFIG_HOME || join(userHome, '.config');
  const skillsIn = join(userHome, '.agents');
  const openCodeFiles = ['opencode.json', 'opencode.jsonc'].map((name) => join(config, 'opencode', name));
  return [
    {
      name: 'claude',
      title: 'Claude Code',
      file: join(env.CLAUDE_CONFIG_DIR || userHome, '.claude.json'),
      table: 'mcpServers',
      skillsIn: env.CLAUDE_CONFIG_DIR || join(userHome, '.claude'),
      add: (entry) => [
        'mcp',
        'add',
        '--scope',
        'user',
        SERVER_NAME,
        ...variables('-e', entry),
        '--',
        entry.command,
        ...entry.args,
      ],
      remove: ['mcp', 'remove', '--scope', 'user', SERVER_NAME],
    },
    {
      name: 'codex',
      title: 'Codex',
      file: join(env.CODEX_HOME || join(userHome, '.codex'), 'config.toml'),
      table: 'mcp_servers',
      skillsIn,
      flags: ['--wait', '4m40s'],
      // Codex drops the variables that it is not told to keep, and ssh needs this one.
      fields: env.TABTETHER_VIA ? { env_vars: ['SSH_AUTH_SOCK'] } : {},
      add: addByName,
      remove: ['mcp', 'remove', SERVER_NAME],
      note: '`codex exec` cannot ask you, so it refuses the tools until their table has default_tools_approval_mode = "approve".',
    },
    {
      name: 'cursor',
      title: 'Cursor',
      file: join(userHome, '.cursor/mcp.json'),
      table: 'mcpServers',
      skillsIn,
      // biome-ignore lint/suspicious/noTemplateCurlyInString: Cursor fills it in.
      flags: ['--project', '${workspaceFolder}'],
    },
    {
      name: 'gemini',
      title: 'Gemini CLI',
      file: join(userHome, '.gemini/settings.json'),
      table: 'mcpServers',
      skillsIn,
      flags: ['--wait', '9m40s', '--as-text'],
      add: (entry) => [
        'mcp',
        'add',
        '-s',
        'user',
        ...variables('-e', entry),
        SERVER_NAME,
        entry.command,
        ...entry.args,
      ],
      note: 'Gemini CLI starts servers only in folders that you have trusted.',
    },
    {
      name: 'opencode',
      title: 'OpenCode',
      file: openCodeFiles.find((file) => existsSync(file)) ?? join(config, 'opencode/opencode.jsonc'),
      table: 'mcp',
      skillsIn,
      flags: ['--as-text'],
      hasCommandList: true,
      add: addByName,
    },
    {
      name: 'zed',
      title: 'Zed',
      file: system === 'win32' ? join(env.APPDATA ?? userHome, 'Zed/settings.json') : join(config, 'zed/settings.json'),
      table: 'context_servers',
      skillsIn,
      flags: ['--wait', '9m40s'],
      fields: { timeout: 600 },
    },
  ];
}

/** Takes a name as people write it: `claude`, `Claude Code`, `gemini-cli`. */
export function agentNamed(machine: Machine, typed: string): KnownAgent {
  const plain = (name: string): string => name.toLowerCase().replace(/[^a-z]/g, '');
  const all = knownAgents(machine);
  const agent = all.find(({ name, title }) => [name, plain(title)].includes(plain(typed)));
  if (agent) return agent;
  throw new TabtetherError('invalid_request', `${JSON.stringify(typed)} is not an agent that tabtether knows.`, {
    fix: `Name one of ${all.map(({ name }) => name).join(', ')}.`,
  });
}
