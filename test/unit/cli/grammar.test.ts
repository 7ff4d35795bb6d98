import { readdirSync, readFileSync } from 'node:fs';
import { Command } from 'commander';
import { expect, test } from 'vitest';
import { defineAsking } from '../../../broker/frontends/cli/grammar/asking.js';
import { defineChats } from '../../../broker/frontends/cli/grammar/chats.js';
import { defineRunning } from '../../../broker/frontends/cli/grammar/running.js';
import { defineTurns } from '../../../broker/frontends/cli/grammar/turns.js';
import { MAX_PROMPT_BYTES } from '../../../shared/limits.js';
import { runCli, runJson } from './process.js';
import { scratchFolder } from './scratch.js';

const PROMPT = '\tcafé ☕\n\n  `<b>&`\n';
const FILES = {
  'windows.md': `\uFEFF${PROMPT.replaceAll('\n', '\r\n')}`,
  'wide.md': Buffer.from(`\uFEFF${PROMPT}`, 'utf16le'),
  'wide-be.md': Buffer.from(`\uFEFF${PROMPT}`, 'utf16le').swap16(),
  'latin.md': Buffer.from('café', 'latin1'),
};

test('the manual names every command, and help explains every option', () => {
  const program = new Command();
  for (const define of [defineAsking, defineChats, defineTurns, defineRunning]) define(program);
  const names = program.commands.map((command) => command.name());
  const options = program.commands.flatMap((command) => command.options);
  const manual = readFileSync('docs/command-line.md', 'utf8');
  expect(options.length).toBeGreaterThan(60);
  expect(options.filter(({ description }) => !description)).toEqual([]);
  expect(names.filter((name) => !new RegExp(`[\` ]${name}[\` ]`).test(manual))).toEqual([]);
});

test('help has examples and the exit codes, and goes to standard output', async () => {
  const { code, stdout, stderr } = await runCli(scratchFolder(), ['--help']);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/only these:\n\n {2}tabtether setup.*Exit codes:/s);
});

test.for([
  { from: 'an argument', args: ['--', PROMPT] },
  { from: 'a file', args: ['--prompt-file', 'windows.md'] },
  { from: 'a UTF-16 file', args: ['--prompt-file', 'wide.md'] },
  { from: 'a big-endian file', args: ['--prompt-file', 'wide-be.md'] },
  { from: 'standard input', args: [], input: FILES['windows.md'] },
])('a prompt from $from is read exactly', async ({ args, input }) => {
  const plan = await runJson(scratchFolder(FILES), ['ask', '--dry-run', '-c', ' chatgpt.com/c/abc?x ', ...args], {
    input,
  });
  expect(plan).toMatchObject({ code: 0, prompt: PROMPT, conversationUrl: 'https://chatgpt.com/c/abc' });
});

test.for([
  { args: ['aks'], error: 'invalid_request', cause: 'Did you mean ask?' },
  { args: ['ask', 'two', 'words'], error: 'invalid_request', cause: 'Put quotes around a prompt' },
  { args: ['ask', '--draft', 'drop', 'hi'], error: 'invalid_request', cause: 'wait, stash, fail' },
  { args: ['ask', '-f', 'wide.md', 'windows.md'], error: 'invalid_request', cause: 'is the name of a file' },
  { args: ['ask', '-o', 'absent/answer.md', 'hi'], error: 'invalid_request', cause: 'folder does not exist' },
  { args: ['ask'], error: 'prompt_required', cause: 'empty' },
  { args: ['ask'], input: 'x'.repeat(MAX_PROMPT_BYTES + 1), error: 'prompt_too_large', cause: '4 MB' },
  { args: ['ask', '--prompt-file', 'latin.md'], error: 'prompt_invalid', cause: 'latin.md is not UTF-8' },
  { args: ['ask', '--file', '-'], error: 'invalid_request', cause: 'both the prompt and a file' },
  { args: ['ask', '--save', 'wide.md/out', 'hi'], error: 'invalid_request', cause: 'is a file' },
  { args: ['ask', '--extract', 'yaml', 'hi'], error: 'invalid_request', cause: 'json, code' },
  { args: ['cancel'], error: 'invalid_request', cause: '--prefix' },
  { args: ['ask', '--file', '*.py', 'hi'], error: 'file_missing', cause: '*.py' },
  { args: ['read', 'chatgpt.com/share/abc'], error: 'CHATGPT_CONVERSATION_ID_MISSING', cause: '/c/<id>' },
  { args: ['resolve', 'plan'], error: 'invalid_request', cause: '--abandon' },
])('$args exits 2 with $error, and starts no broker', async ({ args, input, error, cause }) => {
  const home = scratchFolder(FILES);
  const result = await runJson(home, args, { input });
  expect(result).toMatchObject({ code: 2, error: { code: error } });
  expect(`${result.error.message} ${result.error.fix}`).toContain(cause);
  expect(readdirSync(home).sort()).toEqual(Object.keys(FILES).sort());
});

test('without --json, an error goes to standard error with its code and the next step', async () => {
  expect(await runCli(scratchFolder(), ['ask', ' '])).toEqual({
    code: 2,
    stdout: '',
    stderr: 'error: The prompt is empty. (prompt_required)\n  Give a prompt with some text in it.\n',
  });
});
