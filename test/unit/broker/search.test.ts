import { mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import fc from 'fast-check';
import Sqlite from 'libsql';
import { describe, expect, onTestFinished, test } from 'vitest';
import { list, similarKeys } from '../../../broker/daemon/api/reading/listing.js';
import { createJournal } from '../../../broker/daemon/journal/journal.js';
import { migrate } from '../../../broker/daemon/journal/open.js';
import { indexBacklog } from '../../../broker/daemon/journal/search/indexer.js';
import { openLog } from '../../../broker/daemon/log-file.js';
import { Signals } from '../../../broker/daemon/signals.js';
import { findOrAddTombstone, journalOnce, PLAIN_REQUEST } from '../../../broker/daemon/turns/keys.js';

function open(sql = '') {
  const sqlite = new Sqlite(':memory:');
  sqlite.exec(sql);
  migrate(sqlite);
  const journal = createJournal(sqlite, new Signals());
  const uses = { journal, views: { outline: ({ key }) => ({ key }) } };
  return {
    journal,
    add(key, prompt, markdown) {
      const { turn } = journalOnce(journal, { key, digest: 'd', request: PLAIN_REQUEST, attempt: 1 }, prompt);
      if (markdown) journal.texts.set(turn, 'answer', { markdown, source: 'stream' });
      return turn;
    },
    index: () => [...indexBacklog(journal.db)],
    keys: async (params) => (await list(uses, params)).turns.map(({ key }) => key),
    similar: (key) => similarKeys(uses, { key }).keys,
  };
}

describe.for(['before', 'after'])('%s indexing', (when) => {
  const { add, index, keys } = open();
  add('Review-1', 'Explain the Straße in İstanbul', 'ΟΔΟΣ means "road" (NEAR enough): 100% a_b');
  add('review-2', '東京の天気は？', 'Привет,\0мир 🙂 cafe\u0301');
  add('Über[1]*', 'abc bcd', 'explained');
  add('long', `first ${'filler '.repeat(4679)}straddling ${'filler '.repeat(9000)}`, 'last');
  if (when === 'after') index();

  test.for([
    [{ search: 'REVIEW' }, ['review-2', 'Review-1']],
    [{ search: 'xplai' }, ['Über[1]*', 'Review-1']],
    [{ search: ' road   explain view-1' }, ['Review-1']],
    [{ search: 'road 東京' }, []],
    [{ search: 'STRASSE istanbul οδος' }, ['Review-1']],
    [{ search: '天気 京 пРИВЕТ мир 🙂 CAFÉ' }, ['review-2']],
    [{ search: '"road" (near 0% _' }, ['Review-1']],
    [{ search: 'road OR 東京' }, []],
    [{ search: 'expl*' }, []],
    [{ search: 'abcd' }, []],
    [{ search: 'markdown' }, []],
    [{ search: 'first straddling last' }, ['long']],
    [{ search: 'first road' }, []],
    [{ search: 'e', limit: 2 }, ['long', 'Über[1]*']],
    [{ search: 'e', before: 'Über[1]*', limit: 1 }, ['review-2']],
    [{ search: 'e', states: ['done'] }, []],
    [{ search: 'explain', prefix: 'rev' }, ['Review-1']],
    [{ prefix: 'review-' }, ['review-2', 'Review-1']],
    [{ prefix: 'über[1]*' }, ['Über[1]*']],
    [{ prefix: '?' }, []],
    [{ prefix: 'view' }, []],
  ])('%j finds %j', async ([params, found]) => expect(await keys(params)).toEqual(found));
});

test('the index finds just what reading the texts finds', async () => {
  const text = (maxLength) => fc.string({ unit: fc.constantFrom(...'aAb"*- \0é天🙂\ud83d'), maxLength, size: 'max' });
  const prompts = fc.sample(text(30), { seed: 1, numRuns: 40 });
  const searches = fc.sample(text(5), { seed: 2, numRuns: 200 });
  const { add, index, keys } = open();
  for (const [at, prompt] of prompts.entries()) add(String(at), prompt);
  const searchAll = () => Promise.all(searches.map((search) => keys({ search })));
  const read = await searchAll();
  index();
  expect(await searchAll()).toEqual(read);
});

test('a turn of format 1 is found', async () => {
  const { index, keys } = open(readFileSync(new URL('format-1.sql', import.meta.url), 'utf8'));
  expect(await keys({ search: 'hello *you*' })).toEqual(['answered']);
  index();
  expect(await keys({ search: 'hello *you*' })).toEqual(['answered']);
});

test.for([1, 20_000])('a pruned text of %i words leaves the index, and its files are released', async (words) => {
  const { journal, add, index, keys } = open();
  const turn = add('old', '天 '.repeat(words));
  journal.texts.keepFiles(turn, [{ digest: 'artifact' }]);
  const blocks = 'SELECT block FROM search_turns_data UNION ALL SELECT block FROM search_pieces_data';
  const isStored = () => journal.db.all(`SELECT 1 FROM (${blocks}) WHERE instr(block, CAST('天' AS BLOB))`).length > 0;
  index();
  expect(isStored()).toBe(true);
  journal.texts.drop(turn);
  expect(await keys({ search: '天' })).toEqual([]);
  index();
  expect([await keys({ search: '天' }), await keys({ search: 'old' })]).toEqual([[], ['old']]);
  expect([isStored(), journal.texts.isFileUsed('artifact')]).toEqual([false, false]);
});

test('an answer that comes while its prompt is being indexed is found', async () => {
  const { journal, add, keys } = open();
  const turn = add('long', 'filler '.repeat(20_000));
  const steps = indexBacklog(journal.db);
  steps.next();
  journal.texts.set(turn, 'answer', { markdown: 'late' });
  Array.from(steps);
  expect(journal.db.all('SELECT * FROM unindexed')).toEqual([]);
  expect(await keys({ search: 'filler late' })).toEqual(['long']);
});

test('the nearest keys come first, and never a tombstone', () => {
  const { journal, add, similar } = open();
  for (const key of ['report-2024-final', 'report-12', 'Report-1', 'other']) add(key, 'Hello');
  journal.providers.set('browser', {});
  findOrAddTombstone(journal, 'reprot-1');
  expect(similar('reprot-1')).toEqual(['Report-1', 'report-12']);
  expect(similar('report')).toEqual(['Report-1', 'report-12', 'report-2024-final']);
  expect(similar('unrelated')).toEqual([]);
});

test('the log has a line for each committed event, and no text', async () => {
  const dir = mkdtempSync('/tmp/tt-');
  onTestFinished(() => rmSync(dir, { recursive: true }));
  const { journal, add } = open();
  journal.events.onAppend(openLog(join(dir, 'log')).event);
  const turn = add('one', 'A secret');
  journal.events.append({ type: 'held', detail: { code: 'signed_out' } }, turn);
  expect(() => journal.db.transaction(() => add('two', 'Undone').missing.field)).toThrow();
  await setImmediate();
  const about = { at: expect.any(String), key: 'one', attemptId: '1.1', state: 'queued' };
  expect(readFileSync(join(dir, 'log'), 'utf8').trim().split('\n').map(JSON.parse)).toEqual([
    { at: expect.any(String), what: 'log_begun', pid: process.pid },
    { ...about, what: 'queued' },
    { ...about, what: 'held', code: 'signed_out' },
  ]);
});

test('a preview is the start of its prompt, wherever an escape falls', () => {
  const { journal, add } = open();
  for (let shift = 0; shift < 11; shift++) {
    const prompt = `${'a'.repeat(shift)}${'\0"\\é'.repeat(100)}`;
    expect(journal.texts.preview(add(`${shift}`, prompt), 20)).toBe(prompt.slice(0, 20));
  }
});
