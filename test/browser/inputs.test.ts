// What the front ends send to ChatGPT, and what they keep back.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { CLI, startRig, withoutMarker } from '../support/rig.js';
import { startCli } from '../unit/cli/process.js';
import { startEditor } from './agents/editor.js';

const TOKEN = `ghp_${'aB3'.repeat(12)}`;

let rig;
beforeAll(async () => {
  rig = await startRig({ config: { defaults: { model: '6.2', effort: 'High' } } });
  mkdirSync(join(rig.scratch, 'src'));
  for (const [name, text] of Object.entries({ '.env': 'A=1', 'src/deploy.js': TOKEN, 'src/a.js': 'plain' })) {
    writeFileSync(join(rig.scratch, name), text);
  }
});
afterAll(() => rig?.close());
beforeEach(() => rig.site.reset());

const received = () => rig.site.messages.map(({ text }) => withoutMarker(text));

async function startAgent(...flags) {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp', ...flags],
      env: { ...rig.env, HOME: '/nonexistent' },
      cwd: rig.scratch,
    }),
  );
  onTestFinished(() => client.close());
  return async (name, args) => JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
}

test('an agent sends a secret only if the person started its server with --allow-secrets', async () => {
  const [strict, lenient] = await Promise.all([startAgent(), startAgent('--allow-secrets')]);
  const request = { key: 'review', prompt: 'Review', cwd: rig.scratch, allowSecrets: true };
  const refused = { error: { code: 'secret_found', fix: expect.stringContaining('mcp --allow-secrets') } };
  expect(await strict('ask', { ...request, files: ['.env', 'src/deploy.js'] })).toMatchObject(refused);
  expect(await strict('ask', { ...request, prompt: TOKEN })).toMatchObject(refused);
  expect(await strict('ask', { ...request, files: ['src'] })).toMatchObject({
    state: 'done',
    secrets: [{ path: 'src/deploy.js', leftOut: true }],
  });
  const steer = { key: 'review', newKey: 'more', prompt: TOKEN, allowSecrets: true };
  expect(await strict('steer', steer)).toMatchObject(refused);
  const allowed = { ...request, key: 'allowed', prompt: TOKEN };
  expect(await lenient('ask', { ...allowed, allowSecrets: undefined })).toMatchObject({
    error: { code: 'secret_found' },
  });
  await lenient('ask', allowed);
  expect(received()).toEqual(['Review\n\n### File: src/a.js\n```\n1 | plain\n```', TOKEN]);
});

test('an editor sends a secret, typed, linked or embedded, only with --allow-secrets', async () => {
  const editor = await startEditor(rig);
  const { sessionId } = await editor.newSession();
  const uri = `file://${rig.scratch}/.env`;
  for (const [place, ...prompt] of [
    ['prompt:1', TOKEN],
    ['.env:1', 'Why? ', { type: 'resource_link', name: '.env', uri }],
    ['.env:1', 'Why? ', { type: 'resource', resource: { uri, text: 'A=1' } }],
    ['.env:1', 'Why? ', { type: 'resource', resource: { uri, blob: btoa('A=1') } }],
  ]) {
    await expect(editor.prompt(sessionId, ...prompt)).rejects.toMatchObject({
      message: expect.stringMatching(`${place} holds.*acp --allow-secrets`),
      data: { code: 'secret_found' },
    });
  }
  await (await startEditor(rig, ['--allow-secrets'])).prompt(sessionId, TOKEN);
  expect(received()).toEqual([TOKEN]);
});

test("an editor's repeat joins its turn although defaults were filled in, and another image is another prompt", async () => {
  const image = (bytes) => ({ type: 'image', mimeType: 'image/png', data: btoa(bytes) });
  const first = await startEditor(rig);
  const { sessionId } = await first.newSession();
  const writing = rig.site.nextTurn().write('First, ');
  first.prompt(sessionId, 'Explain', image('one')).catch(() => undefined);
  await expect.poll(first.said).toContain('First,');
  await first.kill();

  const [second, third] = await Promise.all([startEditor(rig), startEditor(rig)]);
  await Promise.all([second.resume(sessionId), third.resume(sessionId)]);
  const repeated = second.prompt(sessionId, 'Explain', image('one'));
  const other = third.prompt(sessionId, 'Explain', image('two'));
  await expect.poll(second.said).toContain('First,');
  await expect.poll(third.thought).toContain('previous prompt');
  writing.finish('second.');
  expect((await repeated)._meta.tabtether.key).toBe(`${sessionId}-1`);
  expect((await other)._meta.tabtether.key).toBe(`${sessionId}-2`);
  expect(received()).toEqual(['Explain', 'Explain']);
});

test('the target port refuses a secret, keeps its key free, and never denies an earlier press', async () => {
  const { target } = await rig.client.targets.openBootstrap('https://chatgpt.com/', 'task');
  const prompt = `Deploy\n${TOKEN}`;
  const refusal = { reasonCode: 'secret_found', cause: 'prompt:2 holds a credential (github)' };
  expect(await target.prepare(prompt)).toEqual({ ready: false, ...refusal });
  expect(await target.dispatch(prompt)).toMatchObject({ mutation: 'not_attempted', ...refusal });
  expect(await target.dispatch(prompt, { key: 'port' })).toEqual({
    mutation: 'not_attempted',
    ...refusal,
    key: 'port',
  });

  expect(await target.dispatch(prompt, { key: 'port', allowSecrets: true })).toMatchObject({ mutation: 'attempted' });
  expect(await target.dispatch(prompt, { key: 'port' })).toMatchObject({ mutation: 'attempted' });
  await rig.client.wait('port');
  expect(received()).toEqual([prompt]);
});

test('input that comes after the prompt has gone makes the exit code 7', async () => {
  const writing = rig.site.nextTurn().write('Of what?');
  const child = spawn(process.execPath, [CLI, 'ask', 'Review'], { env: rig.env });
  const exited = once(child, 'exit');
  let said = '';
  child.stderr.on('data', (text) => {
    said += text;
  });
  await expect.poll(received).toEqual(['Review']);
  child.stdin.write('+late');
  await expect.poll(() => said).toContain('came too late');
  writing.finish('');
  expect((await exited)[0]).toBe(7);
});

test('a batch row whose tool was passed over has no file, and the batch exits 7', async () => {
  rig.site.configure({ toolIgnored: 'byModel' });
  rig.site.script('Which city?');
  writeFileSync(join(rig.scratch, 'rows.csv'), 'id,prompt,tool\na,Study it,research\n');
  expect(await rig.cli(['batch', 'rows.csv', '--out', 'out'])).toMatchObject({ code: 7 });
  expect(existsSync(join(rig.scratch, 'out/a.md'))).toBe(false);
  expect(readFileSync(join(rig.scratch, 'out/results.csv'), 'utf8')).toMatch(/did not use the tool.*Which city\?/);
});

/** Interrupts the command while the broker is paused, and then runs it again with the broker resumed. */
async function interruptAndRepeat(args, key) {
  await rig.client.pause();
  const first = startCli(rig.home, args);
  await expect.poll(() => first.seen.stderr).toContain(`key: ${key}`);
  first.child.kill('SIGINT');
  expect(await first.ended).toMatchObject({ code: 3 });
  await rig.client.resume();
  expect((await rig.client.show(key)).turn).toMatchObject({ state: 'not_sent', error: { code: 'withdrawn' } });
  expect(await rig.cli([...args, '--detach'])).toMatchObject({ code: 0 });
}

test('Ctrl-C withdraws a steer, and the same command sends it once', async () => {
  rig.site.configure({ steering: true, steerStyle: 'echoed' });
  await rig.closeSiteTabs();
  const writing = rig.site.nextTurn().write('Long');
  await rig.client.ask({ key: 'long', prompt: 'Write' });
  await rig.awaitTurn('long', ({ state }) => state === 'generating');
  await interruptAndRepeat(['steer', 'long', '--key', 'shorter', 'Shorter'], 'shorter');
  await expect.poll(received).toEqual(['Write', 'Shorter']);
  writing.finish('.');
  await rig.client.wait('shorter');
});

test('Ctrl-C withdraws a resend, and the same command sends it once', async () => {
  rig.site.configure({ cappedModels: ['gpt-6-2'] });
  expect(await rig.turn({ key: 'capped', prompt: 'Try' })).toMatchObject({ resendable: true });
  rig.site.configure({ cappedModels: [] });
  await interruptAndRepeat(['resend', 'capped', '--key', 'again'], 'again');
  expect(await rig.client.wait('again')).toMatchObject({ state: 'done' });
  expect(received()).toEqual(['Try']);
});
