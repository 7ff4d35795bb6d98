import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { runBatch } from '../../../broker/client/batch/run.js';
import { batchBroker } from './batch-broker.js';
import { scratchFolder } from './scratch.js';

function owner(files = {}) {
  const [dir, broker, notes] = [scratchFolder(files), batchBroker(), []];
  const at = (name) => join(dir, name);
  const read = (name) => readFileSync(at(name), 'utf8');
  function run(sheet, { name = 'rows.csv', out = 'out', ...options } = {}) {
    writeFileSync(at(name), sheet);
    return runBatch(
      broker,
      {},
      { file: at(name), out: at(out), timeoutMs: 0, onNote: (note) => notes.push(note), ...options },
    );
  }
  const table = (delimiter = ',') => parse(read('out/results.csv'), { columns: true, bom: true, delimiter });
  const lines = () => read('out/results.jsonl').split('\n').filter(Boolean).map(JSON.parse);
  return {
    broker,
    notes,
    at,
    read,
    run,
    table,
    lines,
    answers: () => table().map(({ id, answer }) => `${id}: ${answer}`),
  };
}

const TWO = 'id,prompt\na,One\nb,Two';

test('the same folder resumes, also once moved, and an emptied one is a new run', async () => {
  const { broker, run, at } = owner();
  await run(TWO);
  renameSync(at('out'), at('moved'));
  expect(await run(TWO, { out: 'moved' })).toMatchObject({ standing: { done: 2 }, counts: { done: 2 } });
  expect(broker.sent).toEqual(['One', 'Two']);
  for (const name of readdirSync(at('moved'))) rmSync(at(`moved/${name}`));
  expect(await run(TWO, { out: 'moved' })).toMatchObject({ standing: { new: 2 } });
  expect(broker.sent).toHaveLength(4);
});

test('a key column names its turns for good', async () => {
  const { broker, run, read } = owner();
  await run('key,id,prompt\nP-1,a,One');
  expect((await run('key,id,prompt\nP-1,a,One', { out: 'week2' })).rows).toMatchObject([
    { state: 'done', reused: true },
  ]);
  for (const _round of [1, 2]) expect((await run('key,id,prompt\nP-1,a,Other')).counts).toEqual({ changed: 1 });
  expect([broker.sent, read('out/a.md')]).toEqual([['One'], 'To One']);
});

test('without ids, a row is known by its content, and a dry run only counts', async () => {
  const { broker, run, answers, read } = owner();
  await run('prompt\napple\nbanana');
  const sheet = 'prompt\ncherry\napple\nbanana';
  const record = read('out/tabtether-run.jsonl');
  expect((await run(sheet, { dryRun: true })).standing).toMatchObject({ new: 1, changed: 0, done: 2 });
  expect(read('out/tabtether-run.jsonl')).toBe(record);
  await run(sheet);
  expect([broker.sent, answers()]).toEqual([
    ['apple', 'banana', 'cherry'],
    ['3: To cherry', '1: To apple', '2: To banana'],
  ]);
});

test('a changed row is asked again, and its earlier answer stays until then and is kept after', async () => {
  const { broker, run, answers, read, lines } = owner();
  await run(TWO);
  broker.allowance = 0;
  expect((await run(TWO, { model: '6.2' })).standing.changed).toBe(2);
  expect(answers()).toEqual(['a: To One', 'b: To Two']);
  broker.allowance = Infinity;
  await run(TWO.replace('Two', 'Three'));
  expect([broker.sent, answers()]).toEqual([
    ['One', 'Two', 'Three'],
    ['a: To One', 'b: To Three'],
  ]);
  expect([read('out/b.md'), read('out/earlier/b.md'), lines()[1].earlier[0].answer]).toEqual([
    'To Three',
    'To Two',
    'To Two',
  ]);
});

test("a person's edits and files are never replaced", async () => {
  const { broker, run, at, read, notes } = owner({ 'own/a.md': 'Mine' });
  await expect(run(TWO, { out: 'own' })).rejects.toThrow(/own\/a\.md/);
  expect([broker.sent, readdirSync(at('own'))]).toEqual([[], ['a.md']]);
  await run(TWO);
  for (const name of ['out/a.md', 'out/results.csv']) writeFileSync(at(name), 'Edited');
  expect((await run(`${TWO}\nc,Three`)).results).toBe(at('out/results-2.csv'));
  expect([read('out/a.md'), read('out/results.csv'), notes.length]).toEqual(['Edited', 'Edited', 2]);
  await expect(run(TWO, { redo: 'a' })).rejects.toThrow(/out\/a\.md/);
  expect(broker.sent).toHaveLength(3);
});

test("another file's rows are kept, or it is refused, and erased texts blank nothing", async () => {
  const { broker, run, answers } = owner();
  await run(TWO);
  broker.turns.clear();
  await expect(run('id,prompt\na,Else', { name: 'other.csv' })).rejects.toThrow(/answers to rows\.csv/);
  await run('id,prompt\nc,Else', { name: 'other.csv' });
  await run(TWO);
  expect([answers(), broker.sent.length]).toEqual([['a: To One', 'b: To Two', 'c: To Else'], 3]);
});

test('a table that cannot be written stops nothing', async () => {
  const { broker, run, at, read, answers } = owner();
  await run('id,prompt\na,One');
  rmSync(at('out/results.csv'));
  mkdirSync(at('out/results.csv'));
  expect(await run(TWO)).toMatchObject({
    counts: { done: 2 },
    resultsError: { fix: expect.stringContaining('same command') },
  });
  expect(read('out/b.md')).toBe('To Two');
  rmSync(at('out/results.csv'), { recursive: true });
  await run(TWO);
  expect([answers().length, broker.sent.length]).toEqual([2, 2]);
});

test('the state shows each shortfall, and redo asks just those rows again', async () => {
  const { broker, run, read } = owner();
  const good = broker.reply;
  const bad = {
    fail: { state: 'failed' },
    lose: { state: 'unknown' },
    lack: { state: 'done', answer: { markdown: 'Half', source: 'page', lossy: 'x' } },
  };
  broker.reply = (prompt) => bad[prompt] ?? good(prompt);
  const sheet = 'id,prompt,extract\na,fail,\nb,lack,\nc,lose,\nd,prose,json\ne,fine,';
  const statesAfter = async (redo) => (await run(sheet, { redo })).rows.map(({ state }) => state);
  expect(await statesAfter()).toEqual(['failed', 'lossy', 'unknown', 'extract_failed', 'done']);
  expect(read('out/d.md')).toBe('To prose');
  broker.reply = good;
  await statesAfter('failed');
  expect(await statesAfter(['lossy,e'])).toEqual(['done', 'done', 'unknown', 'extract_failed', 'done']);
  await statesAfter();
  expect(broker.sent.slice(5)).toEqual(['fail', 'prose', 'lack', 'fine']);
  await expect(statesAfter('z')).rejects.toThrow(/no row has the id "z"/);
});

test("the results have the input's columns and the JSON's fields, in the input's locale", async () => {
  const { broker, run, table, lines } = owner();
  broker.reply = () => ({ state: 'done', answer: { markdown: '{"area":1.5,"city":"=Oslo"}', source: 'stream' } });
  await run('id;City;low;note\n1;Oslo;-7,5;cold', { template: 'Describe {city}', extract: 'json' });
  expect(table(';')).toMatchObject([
    { City: 'Oslo', low: '-7,5', 'input note': 'cold', area: '1,5', 'answer city': "'=Oslo" },
  ]);
  expect(lines()).toMatchObject([
    { id: '1', input: { City: 'Oslo' }, prompt: 'Describe Oslo', answer: expect.stringContaining('area') },
  ]);
});

test('two runs at once in one folder send nothing twice', async () => {
  const { broker, run, answers } = owner();
  await Promise.all([run('prompt\nx\ny'), run('prompt\nx\ny'), run('prompt\nz\nx', { name: 'more.csv' })]);
  await run('prompt\nx\ny\nz');
  expect([broker.sent.sort(), answers().map((line) => line.slice(3))]).toEqual([
    ['x', 'y', 'z'],
    ['To x', 'To y', 'To z'],
  ]);
});

test.for([
  ['ids', 'id,prompt,file\n1,=One,\n2,Two,gone.txt\n3,Three,\n4,Four,'],
  ['no ids, and a row on top', 'prompt,file\nFour,\n=One,\nTwo,gone.txt\nThree,'],
])('a folder that 0.2.0 left half done resumes, with %s', async ([, sheet]) => {
  const key = (id) => `batch-0123abcd-${id}`;
  const { broker, run, lines, read } = owner({
    'out/1.md': 'To =One',
    'out/results.csv': `id,state,key,file,conversation,model,note,prompt,answer\n1,done,${key(1)},1.md,,,,'=One,To =One\n2,queued,${key(2)},,,,,Two,\n3,not_queued,${key(3)},,,,,Three,\n`,
  });
  await broker.call('ask_many', {
    requests: [
      { key: key(1), prompt: '=One' },
      { key: key(2), prompt: 'Two with its file' },
    ],
  });
  await run(sheet);
  expect(broker.sent.sort()).toEqual(['=One', 'Four', 'Three', 'Two with its file']);
  expect(
    lines()
      .map(({ id, state }) => id + state)
      .sort(),
  ).toEqual(['1done', '2done', '3done', '4done']);
  expect([read('out/1.md'), read('out/2.md')]).toEqual(['To =One', 'To Two with its file']);
});

test('however rows are edited between interrupted runs, each is sent once and no answer is lost or misplaced', async () => {
  const edit = fc.tuple(fc.constantFrom('insert', 'insert', 'delete', 'reword', 'move'), fc.nat(9), fc.nat(9));
  const steps = fc.array(fc.tuple(fc.array(edit, { maxLength: 3 }), fc.nat(3), fc.nat(2)), {
    minLength: 1,
    maxLength: 5,
  });
  const property = fc.asyncProperty(steps, fc.boolean(), async (steps, hasIds) => {
    const { broker, run, lines, at, read } = owner();
    let count = 0;
    const newRow = () => ({ id: `r${++count}`, prompt: `p${count}` });
    const rows = [newRow(), newRow()];
    const sheet = () =>
      [hasIds ? 'id,prompt' : 'prompt', ...rows.map(({ id, prompt }) => (hasIds ? `${id},${prompt}` : prompt))].join(
        '\n',
      );
    for (const [edits, during, after] of steps) {
      for (const [kind, from, to] of edits) {
        const place = from % rows.length;
        if (kind === 'insert') rows.splice(place, 0, newRow());
        if (kind === 'delete' && rows.length > 1) rows.splice(place, 1);
        if (kind === 'reword') rows[place].prompt = newRow().prompt;
        if (kind === 'move') rows.splice(to % rows.length, 0, ...rows.splice(place, 1));
      }
      broker.allowance = during;
      await run(sheet());
      broker.allowance = after;
      broker.work();
    }
    broker.allowance = Infinity;
    await run(sheet());
    broker.work();
    await run(sheet());
    expect(broker.sent).toEqual([...new Set(broker.sent)]);
    expect(
      lines()
        .slice(0, rows.length)
        .map(({ answer, file }) => [answer, read(`out/${file}`)]),
    ).toEqual(rows.map(({ prompt }) => [`To ${prompt}`, `To ${prompt}`]));
    const files = readdirSync(at('out'), { recursive: true }).filter((name) => name.endsWith('.md'));
    expect(files.map((name) => read(`out/${name}`)).sort()).toEqual(broker.sent.map((prompt) => `To ${prompt}`).sort());
  });
  await fc.assert(property, { seed: 24, numRuns: 60 });
});
