import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { afterAll, beforeAll, beforeEach, describe, expect, onTestFinished, test } from 'vitest';
import { makeImage } from '../../../simulator/index.js';
import { CLI, startRig, withoutMarker } from '../../support/rig.js';
import { runCli } from '../../unit/cli/process.js';

let rig;
let folder;
beforeAll(async () => {
  rig = await startRig();
  folder = join(rig.scratch, 'project');
  mkdirSync(folder);
});
afterAll(() => rig?.close());
beforeEach(() => rig.site.reset());

async function startAgent(mode = 'legacy') {
  const transport = new StdioClientTransport({
    command: process.execPath,
    args: [CLI, 'mcp', '--allow', join(rig.scratch, 'project')],
    cwd: rig.homeDir,
    env: { ...rig.env, TMPDIR: rig.scratch },
  });
  const client = new Client({ name: 'test', version: '1' }, { versionNegotiation: { mode } });
  await client.connect(transport);
  onTestFinished(() => client.close());
  // The client checks each result against the output schemas of this list.
  const { tools } = await client.listTools();
  async function call(name, args, options) {
    const { content, structuredContent, isError } = await client.callTool({ name, arguments: args }, options);
    if (isError) return { refused: content[0].text };
    expect(JSON.parse(content[0].text)).toEqual(structuredContent);
    return structuredContent;
  }
  return { client, transport, tools, call };
}

describe.for([
  ['2025', 'legacy'],
  ['2026', { pin: '2026-07-28' }],
])('a %s client', ([year, mode]) => {
  test('finishes a turn that outlasts several waits, with progress', async () => {
    const { client, tools, call } = await startAgent(mode);
    expect(client.getNegotiatedProtocolVersion()).toMatch(new RegExp(`^${year}-`));
    expect(tools.map(({ name }) => name)).toEqual([
      'ask',
      'wait',
      'resend',
      'steer',
      'compact',
      'cancel',
      'forget',
      'files',
      'list',
      'read',
      'chats',
      'update_chat',
      'usage',
      'models',
    ]);
    const readOnly = tools.filter(({ annotations }) => annotations.readOnlyHint);
    expect(readOnly.map(({ name }) => name)).toEqual(['list', 'read', 'chats', 'usage', 'models']);
    expect(tools[0].inputSchema.required.toSorted()).toEqual(['key', 'prompt']);

    const key = `long-${year}`;
    const writing = rig.site.nextTurn().write('Slowly, ');
    const asked = await call('ask', { key, prompt: 'Take your time', timeoutSeconds: 0 });
    expect(asked.next).toContain(`Call wait with key "${key}"`);
    await rig.awaitTurn(key, ({ partial }) => partial);
    for (let waits = 0; waits < 3; waits++) {
      const turn = await call('wait', { key, timeoutSeconds: 0.1 });
      expect(turn).toMatchObject({ state: 'generating', next: expect.stringContaining('Call wait') });
      expect(turn).not.toHaveProperty('partial');
    }

    const reports = [];
    const waited = call('wait', { key }, { onprogress: (report) => reports.push(report) });
    await expect.poll(() => reports.at(-1)?.message).toMatch(/^generating, \d+ characters so far$/);
    writing.finish('surely.');
    expect(await waited).toMatchObject({ state: 'done', answer: { markdown: 'Slowly, surely.' } });
    expect(reports.map(({ progress }) => progress)).toEqual(reports.map((_, index) => index + 1));
    expect(rig.site.requests).toHaveLength(1);
  });

  test('sends once and keeps the answer through a cancelled call, repeats and a killed server', async () => {
    const first = await startAgent(mode);
    const request = { key: `once-${year}`, prompt: 'Only once' };
    const writing = rig.site.nextTurn().write('Just ');
    const impatience = new AbortController();
    const cancelled = first.call('ask', request, { signal: impatience.signal });
    await writing.received;
    impatience.abort();
    await expect(cancelled).rejects.toThrow();

    const repeated = await first.call('ask', { ...request, timeoutSeconds: 0 });
    expect(repeated).toMatchObject({ replayed: true, mutation: 'attempted' });
    process.kill(first.transport.pid, 'SIGKILL');
    writing.finish('once.');

    const { call } = await startAgent(mode);
    const turns = await Promise.all([call('ask', request), call('ask', request), call('wait', { key: request.key })]);
    expect(turns.map(({ answer }) => answer.markdown)).toEqual(Array(3).fill('Just once.'));
    expect(rig.site.requests).toHaveLength(1);
  });
});

test('ask takes a project, a model, files and a predecessor; read and list find them again', async () => {
  const { call } = await startAgent();
  const project = rig.site.createProject('Notes');
  writeFileSync(join(folder, 'notes.txt'), 'Remember the milk\n');
  writeFileSync(
    join(folder, 'key.txt'),
    `-----BEGIN RSA ${'PRIVATE'} KEY-----\n${'MIIE'.repeat(40)}\n-----END RSA PRIVATE KEY-----\n`,
  );
  rig.site.script('Noted', 'Milk');
  const options = { project: project.url, model: '6.2', effort: 'High', files: ['*.txt'], cwd: folder };
  const first = await call('ask', { key: 'notes-1', prompt: 'Read this', ...options });
  await call('ask', { key: 'notes-2', prompt: 'Buy what?', after: 'notes-1' });
  expect(first).toMatchObject({
    secrets: [{ path: 'key.txt', leftOut: true }],
    next: expect.stringContaining('1 left out'),
  });
  const { conversationId, conversationUrl: conversation } = first;
  expect(rig.site.messages).toMatchObject([
    { projectId: project.id, model: 'gpt-6-2', effort: 'extended', text: expect.stringContaining('the milk') },
    { conversationId },
  ]);

  const whole = await call('read', { conversation: ` ${conversationId} ` });
  expect(whole.complete).toBe(true);
  expect(whole.messages.slice(1).map(({ markdown }) => withoutMarker(markdown))).toEqual([
    'Noted',
    'Buy what?',
    'Milk',
  ]);
  expect(await call('read', { conversation, last: 1 })).toMatchObject({
    complete: false,
    messages: [{ markdown: 'Milk' }],
  });
  const newest = await call('list', { conversation, limit: 1 });
  expect(newest).toMatchObject({ turns: [{ key: 'notes-2', promptPreview: 'Buy what?' }], more: true });
  expect(await call('list', { conversation, before: 'notes-2' })).toMatchObject({ turns: [{ key: 'notes-1' }] });
});

test('cancel withdraws an unsent turn, and stops a sent one only when told to', async () => {
  const { call } = await startAgent();
  await rig.client.pause();
  const [, withdrawn] = await Promise.all([
    call('ask', { key: 'unsent', prompt: 'Never mind' }),
    call('cancel', { key: 'unsent' }),
  ]);
  expect(withdrawn).toMatchObject({ state: 'not_sent', error: { code: 'cancelled' } });
  await rig.client.resume();

  rig.site.nextTurn().write('Half');
  await call('ask', { key: 'sent', prompt: 'Go on and on', timeoutSeconds: 0 });
  await rig.awaitTurn('sent', ({ partial }) => partial);
  expect(await call('cancel', { key: 'sent' })).toMatchObject({ state: 'generating' });
  await call('cancel', { key: 'sent', stop: true });
  expect(await call('wait', { key: 'sent' })).toMatchObject({ state: 'stopped', partial: 'Half' });
  expect(rig.site.messages.map(({ text }) => withoutMarker(text))).toEqual(['Go on and on']);
});

test('a wrong call names its cause, and a mistyped key is no leave to send again', async () => {
  const { call } = await startAgent();
  await call('ask', { key: 'taken', prompt: 'First' });
  for (const [args, cause] of [
    [{ key: 'taken', prompt: 'Second' }, 'key_conflict'],
    [{ prompt: 'No key' }, 'key'],
    [{ key: 'blank', prompt: ' ' }, 'prompt_required'],
    [{ key: 'url', prompt: 'Hi', conversation: 'https://chatgpt.com/' }, 'CHATGPT_CONVERSATION_ID_MISSING'],
    [{ key: 'file', prompt: 'Hi', files: ['absent.md'], cwd: folder }, 'file_missing'],
  ]) {
    expect((await call('ask', args)).refused).toContain(cause);
  }
  expect((await call('wait', { key: 'takn' })).next).toContain('Call list');
  expect(rig.site.requests).toHaveLength(1);
});

test('a long answer comes whole over its pages, from wait and from read, and stands once in each', async () => {
  const { client, call } = await startAgent();
  const answer = Array.from({ length: 500 }, (_, line) => `第${line}行、長い答えの一部です。`).join('\n\n');
  rig.site.script(answer);
  const raw = (name, args) => client.callTool({ name, arguments: args });
  const first = await raw('ask', { key: 'paged', prompt: 'At length' });
  const { pages, next, conversationId: conversation } = first.structuredContent;
  expect(next).toContain('call wait with key "paged", page 2');
  expect(first.content[0].text).not.toContain('長い');
  let [waited, read] = ['', ''];
  for (let page = 1; page <= pages; page++) {
    waited += JSON.parse((await raw('wait', { key: 'paged', page, asText: true })).content[0].text).answer.markdown;
    read += (await raw('read', { conversation, last: 1, page })).structuredContent.messages[0].markdown;
  }
  expect([waited, read]).toEqual([answer, answer]);
  expect((await call('wait', { key: 'paged', page: pages + 1 })).refused).toContain(`The last page is ${pages}`);
  expect(await call('list', { search: '第499行' })).toMatchObject({ turns: [{ key: 'paged' }] });
});

test('a small image comes as an image, files are saved, and the chat is named, found and archived', async () => {
  const { client, call } = await startAgent();
  const image = makeImage('fox', 16);
  rig.site.nextTurn().showImages(image).attach('fox.txt', Buffer.from('A fox')).finish();
  const request = { key: 'drawn', prompt: 'Draw a fox', tool: 'image' };
  const { content, structuredContent } = await client.callTool({ name: 'ask', arguments: request });
  expect(content.slice(1)).toEqual([{ type: 'image', mimeType: 'image/png', data: image.toString('base64') }]);
  const file = structuredContent.answer.artifacts.find(({ kind }) => kind === 'file');
  expect(readFileSync(file.path, 'utf8')).toBe('A fox');
  await call('files', { key: 'drawn', save: 'out', cwd: folder });
  expect(readFileSync(join(folder, 'out/fox.txt'), 'utf8')).toBe('A fox');

  const { conversationId, tool } = rig.site.messages[0];
  expect(tool).toBe('image');
  expect(await call('update_chat', { conversation: 'drawn', title: 'Foxes' })).toMatchObject({ title: 'Foxes' });
  expect(await call('chats', { search: 'foxes' })).toMatchObject({ chats: [{ conversationId }] });
  await call('update_chat', { conversation: 'drawn', archive: true });
  expect(rig.site.conversation(conversationId).archived).toBe(true);
  expect((await call('models', {})).models.map(({ name }) => name)).toContain('6.2');
});

test('a refused prompt is resent once, and a steer that comes too late says how to follow up', async () => {
  const { call } = await startAgent();
  rig.site.configure({ sendFault: 'rateLimit' });
  const refused = await call('ask', { key: 'refused', prompt: 'Try me' });
  expect(refused).toMatchObject({ resendable: true, next: expect.stringContaining('Call resend with key "refused"') });
  rig.site.configure({ sendFault: 'none' });
  await rig.client.resume();
  const resent = await call('resend', { key: 'refused' });
  expect(resent).toMatchObject({ state: 'done', resendOf: 'refused' });
  expect(await call('resend', { key: 'refused' })).toMatchObject({ key: resent.key });
  expect(await call('steer', { key: resent.key, newKey: 'too-late', prompt: 'Shorter' })).toMatchObject({
    state: 'not_sent',
    next: expect.stringContaining(`after "${resent.key}"`),
  });
  expect(rig.site.messages).toHaveLength(1);
});

test('the server exits when its input ends, even with calls under way', async () => {
  const clientInfo = { name: 'test', version: '1' };
  const input = [
    { id: 0, method: 'initialize', params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo } },
    ...[1, 2].map((id) => ({ id, method: 'tools/call', params: { name: 'list', arguments: {} } })),
  ].map((message) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`);
  expect(await runCli(rig.home, ['mcp'], { input: input.join('') })).toMatchObject({ code: 0 });
});
