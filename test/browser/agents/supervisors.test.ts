import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, test } from 'vitest';
import { inPackage } from '../../../broker/package-root.js';
import { IS_FULL } from '../../support/combinations.js';
import { startRig, until } from '../../support/rig.js';
import { PortSupervisor } from './port-supervisor.js';
import { startScript } from './program.js';

let rig;
beforeAll(async () => {
  rig = await startRig();
});
afterAll(() => rig?.close());
beforeEach(() => rig.site.reset());

test('a stream goes on through two broker kills, with nothing doubled', async () => {
  const writing = rig.site.nextTurn().preamble('Counting').write('One');
  await rig.client.ask({ key: 'streamed', prompt: 'Count' });
  const events = [];
  const textOf = (wanted) => events.reduce((all, { type, text }) => (type === wanted ? all + text : all), '');
  const streamed = (async () => {
    for await (const event of (await rig.connect()).stream('streamed')) events.push(event);
  })();
  await expect.poll(() => textOf('text')).toBe('One');
  await rig.killBroker();
  writing.write(', two');
  await expect.poll(() => textOf('text')).toBe('One, two');
  await rig.killBroker();
  writing.finish(', three.');
  await streamed;

  expect([textOf('text'), textOf('reset'), textOf('thought').trim()]).toEqual(['One, two, three.', '', 'Counting']);
  expect(events.at(-1)).toMatchObject({ type: 'end', turn: { answer: { markdown: 'One, two, three.' } } });
  expect(rig.site.requests).toHaveLength(1);
});

test('the example supervisor survives its own SIGKILL, and sends each step once', async () => {
  const project = rig.site.createProject('Handbook');
  const jobs = [
    { name: 'short', goal: 'Write the short one', project: project.url },
    { name: 'endless', goal: 'Write the endless one', maxTurns: 3 },
  ];
  const [planFile, out] = [join(rig.scratch, 'plan.json'), join(rig.scratch, 'out')];
  writeFileSync(planFile, `\uFEFF${JSON.stringify({ name: 'plan', jobs })}\r\n`);
  const start = () =>
    startScript(['examples/supervisor/supervisor.ts', planFile, out], { cwd: inPackage('.'), env: rig.env });
  const inProject = ({ conversationId }) => rig.site.conversation(conversationId).projectId === project.id;
  const stepsOf = ({ conversationId }) => rig.site.messages.filter((each) => each.conversationId === conversationId);
  const held = [];
  rig.site.respondWith((message, turn) => {
    const step = stepsOf(message).length;
    if (step !== 2) return `Step ${step}`;
    held.push(() => turn.finish(inProject(message) ? 'Step 2\n\nDONE' : 'Step 2'));
  });

  const first = start();
  await expect.poll(() => held.length).toBe(2);
  await first.kill();
  for (const finish of held) finish();
  expect(await start().ended).toMatchObject({ code: 0, stderr: '' });
  expect(await start().ended).toEqual({ code: 0, stdout: '', stderr: '' });

  const saved = (file) => readFileSync(join(out, file), 'utf8');
  expect(['short/1.md', 'short/2.md', 'endless/2.md', 'endless/3.md'].map(saved)).toEqual([
    'Step 1',
    'Step 2\n\nDONE',
    'Step 2',
    'Step 3',
  ]);
  expect(saved('short/result.txt')).toMatch(/^done: https:/);
  expect(saved('endless/result.txt')).toMatch(/^out of turns: https:/);
  expect([rig.site.requests.length, rig.site.messages.filter(inProject).length]).toEqual([5, 2]);
});

// At full size it takes about five minutes.
const LOAD = IS_FULL
  ? { tasks: 20, minGapMs: 3000, tickMs: 1000, rateLimitMs: 10_000, timeout: 1_200_000 }
  : { tasks: 3, minGapMs: 200, tickMs: 200, rateLimitMs: 1000, timeout: 120_000 };

test('no task of the target port is blocked by rotations, a limit or a browser kill', {
  timeout: LOAD.timeout,
}, async () => {
  const { tasks, minGapMs, tickMs, rateLimitMs, timeout } = LOAD;
  await rig.configure({ pacing: { minGapMs, loadGapMs: minGapMs * 2 }, timing: { rateLimitMs } });
  onTestFinished(() => rig.configure());
  rig.site.respondWith(({ text }) => `Working.\n\n**END_${text.split(' ')[0]}**`);
  const supervisor = new PortSupervisor((await rig.connect({ clientId: 'supervisor' })).targets, tasks, tickMs);
  const running = supervisor.run();
  const reach = (condition) => until(() => condition() || supervisor.blocked.length > 0, String(condition), timeout);

  await reach(() => rig.site.messages.length >= tasks / 2);
  rig.site.configure({ sendFault: 'rateLimit' });
  await reach(() => rig.site.requests.some(({ outcome }) => outcome === 'refused'));
  rig.site.configure({ sendFault: 'none' });
  await reach(() => rig.site.messages.length >= tasks * 2);
  await rig.restartBrowser();
  await running;

  expect(supervisor.blocked).toEqual([]);
  const texts = rig.site.messages.map(({ text }) => text);
  expect(new Set(texts).size).toBe(texts.length);
  for (const { id } of supervisor.tasks) {
    const chatOf = (step) => rig.site.messages.findLast(({ text }) => text.startsWith(`${id}_${step}_`)).conversationId;
    expect([chatOf(1) === chatOf(0), chatOf(2) === chatOf(0)]).toEqual([true, false]);
  }
  if (IS_FULL) console.log(texts.length, 'prompts;', rig.site.pageLoads.length, 'loads;', supervisor.causes);
});
