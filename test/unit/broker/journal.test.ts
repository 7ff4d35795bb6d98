import { copyFileSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Sqlite from 'libsql';
import { afterEach, beforeEach, expect, test } from 'vitest';
import { connect, stopBroker } from '../../../broker/index.js';

const FORMAT_1 = readFileSync(new URL('format-1.sql', import.meta.url), 'utf8');

let home;
let journal;
beforeEach(() => {
  home = mkdtempSync('/tmp/tt-');
  journal = join(home, 'journal.db');
});
afterEach(async () => {
  await stopBroker({ home });
  rmSync(home, { recursive: true });
});

function writeJournal(sql) {
  const draft = join(home, 'draft.db');
  new Sqlite(draft).exec(sql);
  copyFileSync(draft, journal);
}

test('a journal of format 1 opens whole, and its keys keep their requests', async () => {
  writeJournal(FORMAT_1);
  const client = await connect({ home });
  expect((await client.status()).turns).toMatchObject({ done: 1, unknown: 1, queued: 1, not_sent: 1 });
  expect(await client.ask({ key: 'answered', prompt: 'Hello' })).toMatchObject({
    replayed: true,
    state: 'done',
    answer: { markdown: 'Hello, *you*.' },
  });
  expect((await client.show('answered')).timeline.map(({ type }) => type)).toContain('armed');
  expect(await client.ask({ key: 'unheard', prompt: 'Anyone?' })).toMatchObject({
    state: 'unknown',
    mutation: 'attempted',
  });
  expect(await client.wait('held', { timeoutMs: 0 })).toMatchObject({ state: 'queued', waitingFor: 'resume' });
  expect((await client.events({ consumer: 'reader', limit: 1 })).cursor).toBe(3);
  await client.close();
});

test.for([
  ['newer', 'journal_newer', () => writeJournal(`${FORMAT_1} PRAGMA user_version = 999; PRAGMA journal_mode = WAL;`)],
  ["another program's", 'journal_damaged', () => writeJournal('CREATE TABLE notes (text);')],
  ['text', 'journal_damaged', () => writeFileSync(journal, 'Not a database. '.repeat(100))],
  ['empty', 'journal_damaged', () => writeFileSync(journal, '')],
  ['cut short', 'journal_damaged', () => spoil((bytes) => bytes.subarray(0, bytes.length / 2))],
  ['overwritten in the middle', 'journal_damaged', () => spoil((bytes) => bytes.fill(0xab, 8192, 12_288))],
])('a journal that is %s is refused as %s, and left as it was', async ([, code, make]) => {
  make();
  const before = readFileSync(journal);
  await expect(connect({ home })).rejects.toMatchObject({ code, message: expect.stringContaining('journal.db') });
  expect(readFileSync(journal).equals(before)).toBe(true);
});

function spoil(change) {
  writeJournal(FORMAT_1);
  writeFileSync(journal, change(readFileSync(journal)));
}
