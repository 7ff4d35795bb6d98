import { execFile } from 'node:child_process';
import { mkdirSync, readdirSync, utimesSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { unzipSync } from 'fflate';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { CLI, startRig, until, withoutMarker } from '../../support/rig.js';
import { startCli } from '../../unit/cli/process.js';

let rig;
beforeAll(async () => {
  rig = await startRig();
  mkdirSync(join(rig.scratch, 'src'));
  const code = (lines) =>
    Array.from({ length: lines }, (_, at) => `export const value${at} = compute(${at}, 'item');`).join('\n');
  for (const [name, lines] of [
    ['a.ts', 1000],
    ['b.ts', 2500],
    ['c.ts', 10],
  ])
    writeFileSync(join(rig.scratch, 'src', name), code(lines));
});
afterAll(() => rig?.close());
beforeEach(() => rig.site.reset());

const cli = async (...args) => (await rig.cli([...args, '--json'])).json;
const received = () => rig.site.messages.map(({ text }) => withoutMarker(text));
const inMs = (ms) => new Date(Date.now() + ms).toISOString();
const waitsForLimit = (key) => rig.awaitTurn(key, ({ waitingFor }) => waitingFor === 'limit');

test('what is used up waits unsent, through a restart, while other turns go on', async () => {
  const resetsAt = inMs(3_600_000);
  const limits_progress = [{ feature_name: 'deep_research', remaining: 0, reset_after: resetsAt }];
  rig.site.configure({ quota: { limits_progress, model_limits: [{ model_slug: 'gpt-6-2', resets_after: resetsAt }] } });
  await rig.closeSiteTabs();
  await cli('ask', '--detach', '-k', 'capped', '--model', '6.2', 'Capped');
  expect(await waitsForLimit('capped')).toMatchObject({ retryAt: resetsAt, mutation: 'not_attempted' });
  await cli('ask', '--detach', '-k', 'study', '--tool', 'research', 'Study');
  await waitsForLimit('study');
  await rig.killBroker();
  expect(await cli('ask', 'Plain')).toMatchObject({
    state: 'done',
    usage: { inputTokens: 2, outputTokens: expect.any(Number) },
  });
  expect(received()).toEqual(['Plain']);
  expect((await rig.cli(['usage'])).stdout).toMatch(
    /\ds ago[\s\S]*research +0 left +resets[\s\S]*gpt-6-2 +used up[\s\S]*TURNS/,
  );

  await rig.client.cancel('study');
  rig.site.configure({ quota: {} });
  await rig.client.resume();
  expect(await cli('wait', 'capped')).toMatchObject({ state: 'done' });
});

test('a budget is not passed by turns that start together, nor after a restart', async () => {
  await rig.configure({ budgets: [{ effort: 'high', turns: 2, per: '1d' }] });
  onTestFinished(() => rig.configure());
  const keys = ['b1', 'b2', 'b3'];
  await Promise.all(keys.map((key) => rig.client.ask({ key, prompt: key, effort: 'High' })));
  const states = async () =>
    (await rig.client.list({ prefix: 'b' })).turns.map(({ state, error }) => error?.code ?? state).sort();
  await expect.poll(states).toEqual(['budget_spent', 'done', 'done']);
  await rig.killBroker();
  expect(await cli('ask', '--effort', 'Instant', 'Cheap')).toMatchObject({ state: 'done' });
  expect(await states()).toEqual(['budget_spent', 'done', 'done']);
  expect((await cli('usage')).budgets).toMatchObject([{ used: 2, turns: 2, freeAt: expect.any(String) }]);
  await rig.client.cancelMany({ prefix: 'b' });
});

test('as much is typed as the effort takes, and the rest is attached', async () => {
  const sentAs = ({ files }) => files.map((file) => file.sentAs);
  const plan = await cli('ask', '--dry-run', '-f', 'src', 'Review');
  expect([sentAs(plan), plan.totals.tokenLimit]).toEqual([['prompt', 'bundle', 'prompt'], 28_000]);
  const { stderr } = await rig.cli(['ask', '-f', 'src', 'Review']);
  expect(stderr).toContain('so attached: src/b.ts');
  const thought = await cli('ask', '-f', 'src', '--effort', 'High', 'Review');
  expect(Math.abs(thought.usage.inputTokens - plan.totals.estimatedTokens)).toBe(0);
  rig.site.configure({ thinkingSendLimit: 130_000 });
  await rig.closeSiteTabs();
  expect(await cli('ask', '-f', 'src', '--effort', 'High', 'Again')).toMatchObject({ state: 'done' });
  expect(
    rig.site.messages.map(({ text, attachments }) => [
      text.match(/File: src\S+/g)?.length,
      attachments.map(({ name }) => name),
    ]),
  ).toEqual([
    [2, ['attached-files.txt']],
    [3, []],
    [undefined, ['prompt.txt']],
  ]);
});

test('--zip sends the same bytes whenever and wherever it is repeated', async () => {
  const args = ['ask', '-k', 'zipped', '--zip', '-f', 'src', '--json', 'Open it'];
  await rig.cli(args);
  utimesSync(join(rig.scratch, 'src/a.ts'), 1000, 1000);
  expect((await rig.cli(args, { env: { ...rig.env, TZ: 'Asia/Tokyo' } })).json).toMatchObject({ replayed: true });
  expect(rig.site.messages).toHaveLength(1);
  expect(Object.keys(unzipSync(rig.site.messages[0].attachments[0].bytes))).toEqual([
    'src/a.ts',
    'src/b.ts',
    'src/c.ts',
  ]);
});

test('--context, --continue and current each mean what they meant when the key was first used', async () => {
  rig.site.script('Paris.');
  const first = await cli('ask', '-k', 'capital', 'The capital?');
  const repeats = [
    ['ask', '-k', 'more', '--continue', 'And its river?'],
    ['ask', '-k', 'elsewhere', '--context', 'capital', 'Sum it up'],
    ['ask', '-k', 'here', '--conversation', 'current', 'One more'],
  ];
  expect(await cli(...repeats[0])).toMatchObject({ conversationId: first.conversationId });
  expect((await cli(...repeats[1])).conversationId).not.toBe(first.conversationId);
  expect(received()[2]).toMatch(/^Sum it up[\s\S]*The capital\?[\s\S]*Paris\.[\s\S]*And its river/);
  expect(received()[2]).not.toMatch(/tt[a-z\d]{14}/);
  expect(await cli('read', 'current')).toMatchObject({ error: { code: 'state_conflict' } });
  const tab = await rig.browser.openTab(first.conversationUrl);
  await until(async () => (await rig.client.targets.inventory()).conversations.some(({ isCurrent }) => isCurrent));
  expect(await cli(...repeats[2])).toMatchObject({ state: 'done', conversationId: first.conversationId });
  expect((await rig.cli(['export', 'current'])).stdout).toContain('One more');
  await rig.browser.closeTab(tab);
  for (const args of repeats) expect(await cli(...args)).toMatchObject({ state: 'done', replayed: true });
  expect(received()).toHaveLength(4);
});

test('compact, killed between its steps, sends each once, in the same project and with the same model', async () => {
  const project = rig.site.createProject('Notes');
  await cli('ask', '-k', 'old', '--project', project.url, '--model', '6.2', 'Begin');
  const summary = rig.site.nextTurn().write('We had begun.');
  const killed = startCli(rig.home, ['compact', 'old']);
  await until(() => rig.site.messages.length === 2);
  killed.child.kill('SIGKILL');
  summary.finish();
  await rig.killBroker();
  const turn = await cli('compact', 'old');
  expect(await cli('compact', 'old')).toMatchObject({ key: turn.key, state: 'done', replayed: true });
  const [old, , fresh, ...more] = rig.site.messages;
  expect(fresh).toMatchObject({
    projectId: old.projectId,
    model: old.model,
    text: expect.stringContaining('We had begun.'),
  });
  expect([fresh.conversationId === old.conversationId, more]).toEqual([false, []]);
});

test('--interrupt sends only once the stop is confirmed, also across a kill', async () => {
  rig.site.nextTurn().write('On and on');
  await rig.client.ask({ key: 'endless', prompt: 'Write' });
  await rig.awaitTurn('endless', ({ partial }) => partial);
  const gate = rig.site.hold('stop');
  const args = ['ask', '-k', 'enough', '--after', 'endless', '--interrupt', 'Enough'];
  await cli(...args, '--detach');
  await gate.reached;
  await rig.killBroker();
  expect(await cli('wait', 'enough', '--timeout', '500ms')).toMatchObject({ state: 'queued' });
  gate.release();
  expect(await cli(...args)).toMatchObject({ state: 'done' });
  expect(rig.site.messages).toMatchObject([
    { state: 'stopped' },
    { forks: false, conversationId: rig.site.messages[0].conversationId },
  ]);
});

test('through MCP: a steer with files, an interrupt, compact, usage, and the + menu', async () => {
  const client = new Client({ name: 'test', version: '1' });
  await client.connect(
    new StdioClientTransport({
      command: process.execPath,
      args: [CLI, 'mcp'],
      env: rig.env,
      cwd: join(rig.scratch, 'src'),
    }),
  );
  onTestFinished(() => client.close());
  await client.listTools();
  const call = async (name, args) => JSON.parse((await client.callTool({ name, arguments: args })).content[0].text);
  rig.site.configure({ steering: true, steerStyle: 'echoed' });
  await rig.closeSiteTabs();
  rig.site.nextTurn().write('Working');
  await call('ask', { key: 'work', prompt: 'Work', files: ['c.ts'], zip: true, timeoutSeconds: 0 });
  await rig.awaitTurn('work', ({ partial }) => partial);
  await call('steer', { key: 'work', newKey: 'hint', prompt: 'See this', files: ['c.ts'], timeoutSeconds: 0 });
  await rig.awaitTurn('hint', ({ state }) => state === 'generating');
  expect(received()[1]).toContain('File: c.ts');
  expect(await call('ask', { key: 'halt', prompt: 'Halt', continue: true, interrupt: true })).toMatchObject({
    state: 'done',
  });
  expect(await call('compact', { conversation: 'halt', key: 'anew' })).toMatchObject({ key: 'anew', state: 'done' });
  expect((await call('usage', {})).sent.length).toBeGreaterThan(0);
  const { tools, apps } = await call('models', {});
  expect([tools.toSorted(), apps.length > 0]).toEqual([['image', 'research', 'search'], true]);
});

test("a day's work: the example supervisor gets 30 answers through a used-up model and a full chat", async () => {
  const resetsAt = inMs(4000);
  rig.site.configure({ fullAfter: 20, quota: { model_limits: [{ model_slug: 'gpt-6-2', resets_after: resetsAt }] } });
  await rig.closeSiteTabs();
  const [plan, out] = [join(rig.scratch, 'plan.json'), join(rig.scratch, 'day')];
  writeFileSync(
    plan,
    JSON.stringify({ name: 'day', jobs: [{ name: 'job', goal: 'Count', model: '6.2', maxTurns: 30 }] }),
  );
  let answers = 0;
  rig.site.respondWith(() => `Answer ${++answers}`);
  await promisify(execFile)(process.execPath, ['--import', 'tsx', 'examples/supervisor/supervisor.ts', plan, out], {
    env: rig.env,
  });
  expect(readdirSync(join(out, 'job'))).toHaveLength(31);
  expect((await rig.client.show('day/job/1')).turn.sentAt >= resetsAt).toBe(true);
  const carried = rig.site.messages.filter(({ text }) => text.includes('<earlier-conversation>'));
  expect(carried).toMatchObject([{ model: 'gpt-6-2', text: expect.stringContaining('Answer 20') }]);
  expect(new Set(rig.site.messages.map(({ conversationId }) => conversationId)).size).toBe(2);
});
