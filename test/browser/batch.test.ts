import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import { afterAll, beforeAll, beforeEach, expect, test } from 'vitest';
import { makeImage } from '../../simulator/index.js';
import { IS_FULL } from '../support/combinations.js';
import { startRig, until, withoutMarker } from '../support/rig.js';
import { startCli } from '../unit/cli/process.js';

const ROWS = IS_FULL ? 200 : 16;

let rig;
beforeAll(async () => {
  rig = await startRig({ config: { timing: { rateLimitMs: 500 } } });
});
beforeEach(() => rig.site.reset());
afterAll(() => rig?.close());

const inScratch = (...names) => join(rig.scratch, ...names);
const read = (...names) => readFileSync(inScratch(...names), 'utf8');
const results = (out) => parse(read(out, 'results.csv'), { columns: true, bom: true, delimiter: [',', ';'] });

test('rows follow each other, cells stay text, and a second run asks the changed row alone', async () => {
  rig.site.script('=1+1', 'Here:\n\n```json\n{"é": 1}\n```');
  const table = (second) =>
    `Prompts;;;\r\nID;Prompt;After;Extract\r\n../a;One, two;;\r\n;;;\r\nb;${second};../a;json\r\n`;
  writeFileSync(inScratch('two.csv'), `\uFEFF${table('As JSON')}`);
  expect(await rig.cli(['batch', 'two.csv', '--out', 'two'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('2 done'),
  });
  expect(readdirSync(inScratch('two')).sort()).toEqual([
    '_._a.md',
    'b.md',
    'results.csv',
    'results.jsonl',
    'tabtether-run.jsonl',
  ]);
  expect([read('two', '_._a.md'), read('two', 'b.md')]).toEqual(['=1+1', '{"é": 1}\n']);
  expect(results('two')[0]).toMatchObject({ id: '../a', state: 'done', prompt: 'One, two', answer: "'=1+1" });
  expect(rig.site.messages[1].conversationId).toBe(rig.site.messages[0].conversationId);

  writeFileSync(inScratch('two.csv'), table('As YAML'));
  expect(await rig.cli(['batch', 'two.csv', '--out', 'two'])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/0 new, 1 changed, 1 done[\s\S]*--redo failed/),
  });
  expect(results('two').map(({ state }) => state)).toEqual(['done', 'extract_failed']);
  expect(rig.site.requests).toHaveLength(3);
});

test('an image is saved beside its answer', async () => {
  rig.site.nextTurn().showImages(makeImage('a', 8)).finish('Here it is.');
  writeFileSync(inScratch('draw.csv'), 'id,prompt,tool\nheron,Draw one,image\n');
  expect((await rig.cli(['batch', 'draw.csv', '--out', 'draw'])).code).toBe(0);
  const [name] = readdirSync(inScratch('draw', 'heron'));
  expect(readFileSync(inScratch('draw', 'heron', name))).toEqual(makeImage('a', 8));
  expect(results('draw')[0]).toMatchObject({ answer: 'Here it is.', note: expect.stringContaining(`heron/${name}`) });
});

test('a batch outlasts a rate limit and the deaths of its caller, broker and browser', {
  timeout: 120_000 + ROWS * 5000,
}, async () => {
  const prompts = Array.from({ length: ROWS }, (_, at) => `Question ${at}.`);
  writeFileSync(inScratch('many.jsonl'), prompts.map((prompt, id) => JSON.stringify({ id, prompt })).join('\n'));
  for (const [id, prompt] of prompts.entries()) rig.site.nextTurn({ match: prompt }).finish(`Answer ${id}.`);
  const run = () => startCli(rig.home, ['batch', 'many.jsonl', '--out', 'many', '--json'], { cwd: rig.scratch });
  const reach = (share) =>
    until(() => rig.site.messages.length >= ROWS * share, `${share} of the rows`, 60_000 + ROWS * 2000);

  const first = run();
  await reach(0.1);
  first.child.kill('SIGKILL');
  const second = run();
  await reach(0.2);
  rig.site.configure({ sendFault: 'rateLimit' });
  await until(() => rig.site.requests.some(({ outcome }) => outcome === 'refused'), 'a refusal');
  rig.site.configure({ sendFault: 'none' });
  await reach(0.5);
  await rig.killBroker();
  await reach(0.7);
  await rig.restartBrowser();

  let ended = await second.ended;
  // The browser may have died between a permit and its press. Such a prompt goes again only when that is asked for.
  const lost = JSON.parse(ended.stdout).rows.filter(({ state }) => state === 'unknown');
  for (const { key } of lost) await rig.client.resend(key);
  if (lost.length > 0) ended = await run().ended;
  expect(JSON.parse(ended.stdout).rows.filter(({ state }) => state !== 'done')).toEqual([]);
  expect(ended.code).toBe(0);
  expect(rig.site.messages.map(({ text }) => withoutMarker(text)).sort()).toEqual([...prompts].sort());
  for (const id of prompts.keys()) expect(read('many', `${id}.md`)).toBe(`Answer ${id}.`);
  expect(results('many').map(({ answer }) => answer)).toEqual(prompts.map((_, id) => `Answer ${id}.`));
});
