import { existsSync, mkdirSync, readFileSync } from 'node:fs';
import { dirname, isAbsolute, parse } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import spawn from 'cross-spawn';
import { TabtetherError } from '../../../shared/errors.js';
import type { Check } from '../../../shared/wire/page-reports.js';
import { isForwarded } from '../../client/reach-broker.js';
import { locateHome, resolveTyped } from '../../home.js';
import { inPackage } from '../../package-root.js';
import { codeOf, isProgram } from '../../platform/files.js';
import { type Machine, thisMachine } from '../../platform/machine.js';
import { onPath } from '../../platform/unix/unix.js';
import { explainingFileErrors } from '../install.js';
import { readRecord } from '../registration.js';
import { agentNamed, type Entry, type KnownAgent, knownAgents, SERVER_NAME } from './known-agents.js';
import { editJson, entryIn, extendToml, fieldsIn, fieldsOf } from './settings-file.js';
import { copySkill, removeSkill, skillFileOf, stateOfSkill } from './skill.js';

export interface AgentChanges {
  /** The files that were changed, or were right already. */
  files: string[];
  steps: string[];
  notes: string[];
}

const RUN_LIMIT_MS = 60_000;

function runAgent({ name, title }: KnownAgent, args: string[], { env, userHome }: Machine): void {
  // Not in the home folder, where Gemini CLI takes the user's settings for a project's.
  const { status, error, stdout, stderr } = spawn.sync(name, args, {
    env,
    cwd: parse(userHome).root,
    encoding: 'utf8',
    timeout: RUN_LIMIT_MS,
  });
  if (status === 0) return;
  const isAbsent = error && codeOf(error) === 'ENOENT';
  const cause = error?.message ?? (stderr || stdout).trim().slice(0, 400);
  throw isAbsent
    ? new TabtetherError('service_failed', `${title} was not found.`, {
        fix: `Install it, and put \`${name}\` on your PATH.`,
      })
    : new TabtetherError('service_failed', `\`${name} ${args.slice(0, 2).join(' ')}\` failed: ${cause}`);
}

/** Absolute paths, since an editor may lack the shell's PATH. The person's own flags and variables stay. */
function wantedEntry(agent: KnownAgent, { env }: Machine, present?: Entry): Entry {
  const ownFlags = present?.args.includes('mcp') ? present.args.slice(present.args.indexOf('mcp') + 1) : [];
  const { TABTETHER_HOME, TABTETHER_VIA } = env;
  return {
    command: process.execPath,
    args: [inPackage('dist/node/cli.js'), 'mcp', ...(ownFlags.length > 0 ? ownFlags : (agent.flags ?? []))],
    env: {
      ...present?.env,
      ...(TABTETHER_HOME && { TABTETHER_HOME: resolveTyped(TABTETHER_HOME) }),
      ...(TABTETHER_VIA && { TABTETHER_VIA }),
    },
  };
}

function addServer(agent: KnownAgent, machine: Machine): void {
  const [stored, present] = [fieldsIn(agent), entryIn(agent)];
  const wanted = wantedEntry(agent, machine, present);
  if (isDeepStrictEqual(present, wanted)) return;
  const { command, args, env, environment, ...others } = { ...agent.fields, ...stored };
  const isToml = agent.file.endsWith('.toml');
  // An agent's own command refuses or replaces an entry that exists, so that is edited in place where it can be.
  if (!agent.add || (stored && !isToml)) {
    editJson(agent, { ...fieldsOf(agent, wanted), ...others });
    return;
  }
  mkdirSync(dirname(agent.file), { recursive: true });
  runAgent(agent, agent.add(wanted), machine);
  if (isToml && fieldsIn(agent)) extendToml(agent, others);
}

/** Adds the MCP server and the skill to each agent. Harmless to repeat. */
export function setUpAgents(names: string[], machine = thisMachine()): AgentChanges {
  const changes: AgentChanges = { files: [], steps: [], notes: [] };
  const home = locateHome();
  if (!machine.env.TABTETHER_VIA && !isForwarded(home) && !readRecord(home))
    changes.steps.push('Run `tabtether setup`, which connects your browser.');
  for (const agent of names.map((name) => agentNamed(machine, name))) {
    explainingFileErrors(() => {
      addServer(agent, machine);
      const skill = skillFileOf(agent);
      if (stateOfSkill(skill) === 'edited') changes.notes.push(`${skill} has been edited, and is left as it is.`);
      else copySkill(skill);
      changes.files.push(agent.file, skill);
    });
    changes.steps.push(`Start ${agent.title} anew, and tell it: "Ask ChatGPT to say hello."`);
    if (agent.note) changes.notes.push(agent.note);
  }
  return changes;
}

const mentionsServer = ({ file }: KnownAgent): boolean =>
  existsSync(file) && readFileSync(file, 'utf8').includes(SERVER_NAME);

export function removeFromAgents(names: string[], machine = thisMachine()): AgentChanges {
  const files: string[] = [];
  for (const agent of names.map((name) => agentNamed(machine, name))) {
    explainingFileErrors(() => {
      if (fieldsIn(agent)) {
        if (agent.remove) runAgent(agent, agent.remove, machine);
        else editJson(agent, undefined);
        files.push(agent.file);
      }
      const skill = skillFileOf(agent);
      const isShared = knownAgents(machine).some(
        (other) => other.name !== agent.name && skillFileOf(other) === skill && mentionsServer(other),
      );
      if (isShared || ['missing', 'edited'].includes(stateOfSkill(skill))) return;
      removeSkill(skill);
      files.push(skill);
    });
  }
  return { files, steps: [], notes: files.length > 0 ? [] : ['There was nothing to remove.'] };
}

/** The names of the agents that have been used on this machine. */
export function findAgents(machine = thisMachine()): string[] {
  const isFound = ({ name, file }: KnownAgent): boolean =>
    existsSync(dirname(file) === machine.userHome ? file : dirname(file)) || onPath(machine, [name]).some(isProgram);
  return knownAgents(machine)
    .filter(isFound)
    .map(({ name }) => name);
}

function faultOf(agent: KnownAgent, { command, args }: Entry): string | undefined {
  const gone = [command, ...args.slice(0, 1)].find((path) => isAbsolute(path) && !existsSync(path));
  if (gone) return `Its entry in ${agent.file} runs ${gone}, which is gone.`;
  return stateOfSkill(skillFileOf(agent)) === 'outdated' ? 'Its skill is of another version.' : undefined;
}

/** One check for each agent that has the server. */
export function checkAgents(machine = thisMachine()): Check[] {
  return knownAgents(machine)
    .filter(mentionsServer)
    .flatMap((agent): Check[] => {
      const entry = entryIn(agent);
      if (!entry) return [];
      const [name, fault] = [`agent ${agent.name}`, faultOf(agent, entry)];
      if (fault)
        return [{ name, status: 'broken', detail: fault, fix: `Run \`tabtether setup --agent ${agent.name}\`.` }];
      return [{ name, status: 'ok', detail: `${agent.title} has the server, in ${agent.file}.` }];
    });
}
