// The real journal and files of a home, with turns put straight into the states that a browser would bring them to.
import { randomBytes } from 'node:crypto';
import { existsSync, mkdtempSync, readdirSync, readFileSync, rmSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { forget } from '../../../broker/daemon/api/forget.js';
import { list } from '../../../broker/daemon/api/reading/listing.js';
import { Views } from '../../../broker/daemon/api/reading/views.js';
import { erase } from '../../../broker/daemon/journal/erase.js';
import { FileStore } from '../../../broker/daemon/journal/file-store.js';
import { HomeJournal } from '../../../broker/daemon/journal/home/home-journal.js';
import { prune } from '../../../broker/daemon/journal/prune.js';
import { indexBacklog } from '../../../broker/daemon/journal/search/indexer.js';
import { Signals } from '../../../broker/daemon/signals.js';
import { journalOnce, PLAIN_REQUEST } from '../../../broker/daemon/turns/keys.js';
import { breakOff, finish, queueAgain } from '../../../broker/daemon/turns/transitions.js';
import { locateHome } from '../../../broker/home.js';
import { Config } from '../../../shared/config.js';
import { describeError } from '../../../shared/errors.js';

const DAY_MS = 24 * 60 * 60_000;
/** Three characters, so that the search index holds it as it is. */
const SECRET = '秘密鍵';

let home;
let uses;
let journal;
beforeEach(() => {
  home = locateHome(mkdtempSync('/tmp/tt-'));
  const base = { signals: new Signals(), log: { note() {}, fault: (_, error) => expect.unreachable(error) } };
  ({ journal } = new HomeJournal(home, base, expect.unreachable));
  const files = new FileStore(home.files);
  const views = new Views(journal, files, { find() {} }, { nameOf() {} });
  uses = { ...base, journal, files, views, settings: { config: Config.parse({}) } };
});
afterEach(() => {
  vi.useRealTimers();
  uses.signals.close();
  rmSync(home.dir, { recursive: true });
});

/** The files of the home that hold the text, in their bytes or their name. */
function holdersOf(text) {
  return readdirSync(home.dir, { recursive: true }).filter((name) => {
    const path = join(home.dir, name);
    return name.includes(text) || (statSync(path).isFile() && readFileSync(path).includes(text));
  });
}

const record = (key) => journal.turns.get(key);
const view = (key) => uses.views.whole(record(key));
const index = () => [...indexBacklog(journal.db)];
const found = async (search) => (await list(uses, { search })).turns.map(({ key }) => key);
const erased = async (which) => (await forget(uses, which)).turns.map(({ key }) => key);
const upload = (name, text) => uses.files.store(name, 'text/plain', [Buffer.from(text)]);
const letPass = (days) => vi.setSystemTime(Date.now() + days * DAY_MS);

function ask(key, prompt, request = {}, fields = {}) {
  return journalOnce(
    journal,
    { key, digest: key, attempt: 1, request: { ...PLAIN_REQUEST, ...request }, ...fields },
    prompt,
  ).turn;
}

function deliver(turn) {
  return journal.turns.write(turn, { state: 'generating', sentAt: Date.now(), confirmedAt: Date.now() });
}

function answer(turn, markdown, artifacts) {
  finish(journal, deliver(turn), { markdown, source: 'stream', artifacts });
}

test.for([1, 3000])('forget leaves no byte of a turn of %i lines in the home, and spares the others', async (lines) => {
  const text = `my ${SECRET} ${randomBytes(8).toString('hex')}\n`.repeat(lines);
  const shared = await upload('shared.txt', 'shared bytes');
  const files = [await upload(`${SECRET}.txt`, text), shared];
  for (let at = 0; at < 150; at++) answer(ask(`before ${at}`, 'harmless '.repeat(at)), 'fine');
  const turn = ask('secret', text, { files, title: SECRET });
  journal.texts.set(turn, 'stashed', [text]);
  journal.drafts.set(
    'new print',
    files.map(({ name }) => name),
  );
  journal.chores.set('rename chat', { id: '1', key: 'secret', kind: 'rename', title: SECRET });
  const made = await uses.files.made.store(
    turn,
    [Buffer.from(text)],
    Promise.resolve({ kind: 'file', ref: 'r', name: `${SECRET}.csv` }),
  );
  answer(turn, text, [made]);
  answer(ask('other', 'harmless', { files: [shared] }), 'kept');
  index();
  expect(await found(SECRET)).toEqual(['secret']);

  expect(await erased({ keys: ['secret'] })).toEqual(['secret']);
  expect(holdersOf(SECRET)).toEqual([]);
  expect(view('secret')).toMatchObject({ state: 'done', pruned: true, error: { code: 'text_erased' } });
  expect(view('other').answer.markdown).toBe('kept');
  expect(holdersOf('shared bytes')).toHaveLength(1);
  expect(await found('harmless kept')).toEqual(['other']);
  expect(journal.drafts.get('new print')).toHaveLength(2);
});

test('forget reaches text that an older build deleted without overwriting it', async () => {
  journal.db.all('PRAGMA secure_delete = FAST');
  answer(ask('old', SECRET.repeat(5000)), 'fine');
  journal.texts.drop(journal.turns.change(record('old'), { pruned: true }));
  journal.custody.flush();
  expect(holdersOf(SECRET)).toEqual(['journal.db']);
  await erased({ keys: ['old'] });
  expect(holdersOf(SECRET)).toEqual([]);
});

test('a forgotten key is withdrawn, and neither a repeat, a retry nor a late report brings its text back', async () => {
  ask('unsent', SECRET);
  breakOff(journal, deliver(ask('broken', 'Go')), describeError('turn_failed', `No ${SECRET}`), { partial: SECRET });
  await erased({ keys: ['unsent', 'broken'] });
  expect(ask('unsent', SECRET)).toMatchObject({ state: 'not_sent', pruned: true });
  expect(() => queueAgain(journal, record('unsent'))).toThrow(expect.objectContaining({ code: 'text_erased' }));
  journal.turns.change(record('broken'), { error: describeError('turn_failed', SECRET) });
  finish(journal, record('broken'), { markdown: SECRET, source: 'page' });
  expect(view('broken')).toMatchObject({ state: 'done', error: { code: 'text_erased' } });
  expect(holdersOf(SECRET)).toEqual([]);
});

test('a turn that is forgotten while it is being indexed stays out of the index', async () => {
  answer(ask('long', `${SECRET} `.repeat(30_000)), 'fine');
  answer(ask('short', SECRET), 'fine');
  answer(ask('other', 'harmless'), 'fine');
  const steps = indexBacklog(journal.db);
  steps.next();
  await erased({ keys: ['long', 'short'] });
  [...steps];
  expect(holdersOf(SECRET)).toEqual([]);
});

test('resends and steers go with their turn, and follow-ups only with their conversation', async () => {
  const chat = { conversationId: 'chat', conversationUrl: 'https://chatgpt.com/c/chat' };
  answer(ask('first', 'A', {}, chat), 'a');
  answer(ask('first~2', 'A', { resend: { of: 'first' } }), 'a');
  answer(ask('steer', 'B', { steers: 'first~2' }), 'a');
  answer(ask('second', 'C', { after: 'first' }, chat), 'c');
  ask('third', 'D', { after: 'second' });
  ask('elsewhere', 'E');
  expect(await erased({ keys: ['first~2'] })).toEqual(['first', 'first~2', 'steer']);
  expect(await erased({ conversation: chat.conversationUrl })).toEqual([
    'first',
    'first~2',
    'steer',
    'second',
    'third',
  ]);
  expect(record('elsewhere').state).toBe('queued');
});

test('nothing is erased if a key is unknown or a turn is being answered', async () => {
  answer(ask('done', 'A'), 'a');
  deliver(ask('running', 'B'));
  await expect(erased({ keys: ['done', 'typo'] })).rejects.toMatchObject({ code: 'key_unknown' });
  await expect(erased({ keys: ['done', 'running'] })).rejects.toMatchObject({ code: 'state_conflict' });
  await expect(erased({ keys: [] })).rejects.toMatchObject({ code: 'invalid_request' });
  expect(view('done').answer.markdown).toBe('a');
});

test('an erasure that was cut short after its commit is finished by the next pruning', async () => {
  answer(ask('secret', SECRET), 'fine');
  await erase(uses, [record('secret')], 'forgotten');
  expect(holdersOf(SECRET)).not.toEqual([]);
  await prune(uses);
  expect(holdersOf(SECRET)).toEqual([]);
});

test('a temporary chat is not searched or previewed, and is erased a day after its last turn', async () => {
  const inChat = { identity: { namespace: 'chatgpt.bootstrap', bootstrapKey: 'chat' } };
  answer(ask('first', `my ${SECRET}`, { temporary: true }, inChat), SECRET);
  expect(await found(SECRET)).toEqual([]);
  index();
  expect(await found(SECRET)).toEqual([]);
  expect((await list(uses, {})).turns).toMatchObject([{ temporary: true, promptPreview: '' }]);
  letPass(0.9);
  answer(ask('second', 'Go on', { temporary: true, after: 'first' }, inChat), SECRET);
  letPass(0.9);
  await prune(uses);
  expect(view('first').answer.markdown).toBe(SECRET);
  letPass(0.2);
  await prune(uses);
  expect(view('first').error.code).toBe('text_erased');
  expect(holdersOf(SECRET)).toEqual([]);
});

test('by default only the copies of delivered uploads go with age', async () => {
  const [sent, unsent, generated] = await Promise.all(
    ['sent', 'unsent', 'generated'].map((name) => upload(name, name)),
  );
  const turn = ask('old', 'Draw', { files: [sent] });
  journal.texts.keepFiles(turn, [generated]);
  answer(turn, 'Here', [{ kind: 'file', ref: 'r', sha256: generated.digest, size: generated.size }]);
  ask('withdrawn', 'Read', { files: [unsent] }, { error: describeError('cancelled', '') });
  const areKept = () => [sent, unsent, generated].map(({ digest }) => existsSync(join(home.files, digest)));
  letPass(89);
  await prune(uses);
  expect(areKept()).toEqual([true, true, true]);
  letPass(1000);
  await prune(uses);
  expect(areKept()).toEqual([false, true, true]);
  expect(view('old')).toMatchObject({ answer: { markdown: 'Here' }, error: undefined });
});

test('texts that are pruned for keepTextDays leave the disk, and the turn says so', async () => {
  for (let at = 0; at < 5; at++) answer(ask(`old ${at}`, SECRET.repeat(900)), `${SECRET} line\n`.repeat(500));
  index();
  uses.settings.config = Config.parse({ keepTextDays: 30 });
  letPass(31);
  answer(ask('new', 'Hello'), 'Hi');
  await prune(uses);
  expect(holdersOf(SECRET)).toEqual([]);
  expect(view('old 0')).toMatchObject({ state: 'done', error: { code: 'text_erased' } });
  expect(view('new').answer.markdown).toBe('Hi');
});
