// Exit 0 means that the caller has the text, the files and the tool's work.
import { existsSync, readdirSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { makeImage } from '../../../simulator/index.js';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig();
beforeEach(() => rig.startOver());

const savedPaths = ({ stderr }) => [...stderr.matchAll(/^saved: (.*)$/gm)].map(([, path]) => path);
const textsOf = ({ answer }) => answer.artifacts.map(({ path }) => readFileSync(path, 'utf8'));
const inScratch = (name) => join(rig.scratch, name);

test('an image and a file are kept once in the home, and their paths are printed', async () => {
  const image = makeImage('heron', 16);
  rig.site.nextTurn().showImages(image).attach('data.csv', 'a,b').finish();
  const asked = await rig.cli(['ask', '-k', 'made', '--tool', 'image', '-o', 'made.md', 'Draw']);
  const paths = savedPaths(asked);
  expect([asked.code, paths.map((path) => readFileSync(path))]).toEqual([0, [image, Buffer.from('a,b')]]);
  expect(paths.map((path) => basename(path))).toEqual([expect.stringMatching(/\.png$/), 'data.csv']);
  const inHome = readdirSync(join(rig.home, 'files'), { recursive: true, withFileTypes: true });
  expect(inHome.filter((entry) => entry.isFile())).toHaveLength(2);

  renameSync(paths[1], inScratch('moved.csv'));
  expect(await rig.cli(['wait', 'made'])).toMatchObject({ code: 7, stderr: expect.stringContaining('moved') });
  expect(await rig.cli(['files', 'made'])).toMatchObject({ code: 0, stdout: expect.stringContaining(paths[1]) });

  rig.site.configure({ downloadFault: 'expired' });
  await rig.browser.closeTab(await rig.tabOn('chatgpt.com'));
  expect((await rig.cli(['files', 'made', '--save', 'out'])).code).toBe(0);
  expect(readFileSync(inScratch('out/data.csv'), 'utf8')).toBe('a,b');

  await rig.client.forget('made');
  expect(existsSync(dirname(paths[0]))).toBe(false);
});

test('a file that is linked twice does not pass for its namesake', async () => {
  rig.site.configure({ savesBy: 'blob' });
  const turn = rig.site.nextTurn().attach('2025/report.csv', 'old');
  turn.write(' [again](sandbox:/mnt/data/2025/report.csv) ').attach('2026/report.csv', 'new').finish();
  expect(textsOf(await rig.turn({ prompt: 'Make both' }))).toEqual(['old', 'new']);
});

test.for([false, true])(
  'a wait gives up on a slow file, and a follow-up waits for it; temporary: %s',
  async (temporary) => {
    const gate = rig.site.hold('fileBytes');
    const reply = rig.site.nextTurn().attach('data.txt', 'Slow');
    const first = await rig.ask({ prompt: 'Make it', temporary });
    const second = await rig.ask({ prompt: 'Change it', after: first });
    await rig.awaitTurn(first, ({ state }) => state === 'generating');
    await rig.configure({ timing: { loadMs: 500 } });
    reply.finish();
    expect(await rig.cli(['wait', first])).toMatchObject({ code: 7, stderr: expect.stringContaining('not arrived') });
    await rig.configure();
    expect([(await rig.now(second)).waitingFor, rig.site.messages.length]).toEqual(['conversation', 1]);
    gate.release();
    expect((await rig.end(second)).state).toBe('done');
    const turn = await rig.end(first);
    expect([textsOf(turn), turn.answer.lossy]).toEqual([['Slow'], undefined]);
  },
);

test("a temporary chat's tab outlasts the others, for room and for idleness", async () => {
  const tabs = { max: 3 };
  const pacing = { maxGenerating: 1 };
  await rig.configure({ tabs, pacing });
  const { key } = await rig.turn({ prompt: 'Private', temporary: true });
  for (const prompt of ['One', 'Two', 'Three']) await rig.turn({ prompt });
  await rig.configure({ tabs: { ...tabs, idleMs: 100 }, pacing });
  const chats = async () =>
    (await rig.browser.tabs()).map(({ url }) => url).filter((url) => url.includes('chatgpt.com'));
  await expect.poll(chats).toEqual([expect.stringContaining('temporary')]);
  expect((await rig.turn({ prompt: 'Go on', after: key })).state).toBe('done');

  const exported = async (...names) => (await rig.cli(['export', ...names])).stdout.includes('Private');
  expect([await exported(), await exported(key)]).toEqual([false, true]);
});

test.for(['research', 'image', 'search'])('a reply without %s is shown, and is no result', async (tool) => {
  rig.site.configure({ toolIgnored: 'byModel' });
  rig.site.nextTurn().write('Which region?').finish();
  const asked = await rig.cli(['ask', '-k', tool, '--tool', tool, '-o', 'report.md', 'Heat pumps']);
  expect([asked.code, asked.stdout, existsSync(inScratch('report.md'))]).toEqual([7, 'Which region?', false]);
  const extracted = await rig.cli(['wait', tool, '--extract', 'json']);
  expect(extracted).toMatchObject({ code: 7, stdout: '', stderr: expect.stringContaining('Which region?') });
});

test('a turn whose text has gone fails in every command, and replaces no file', async () => {
  await rig.turn({ key: 'gone', prompt: 'Say it' });
  await rig.client.forget('gone');
  writeFileSync(inScratch('earlier.md'), 'Earlier');
  for (const args of [
    ['ask', '-k', 'gone', 'Say it'],
    ['wait', 'gone', '--extract', 'json', '-o', 'earlier.md', '--save', 'none'],
    ['files', 'gone'],
    ['export', 'gone', '-o', 'earlier.md'],
  ]) {
    expect(await rig.cli(args)).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('text_erased') });
  }
  expect(readFileSync(inScratch('earlier.md'), 'utf8')).toBe('Earlier');
  const all = await rig.cli(['export', '--prefix', 'gone', '--json']);
  expect([all.code, all.json]).toMatchObject([7, { turns: [{ key: 'gone', pruned: true }], conversations: [] }]);
});

test("a tool's limit fails its turn and holds turns for that tool, and no others", async () => {
  rig.site.nextTurn().toolLimit().finish('No pictures are left.');
  const { code, json } = await rig.cli(['ask', '--json', 'Draw a heron']);
  expect([code, json.error.code, json.partial]).toEqual([6, 'usage_cap', 'No pictures are left.']);
  await rig.awaitWaitingFor(await rig.ask({ prompt: 'Again', tool: 'image' }), 'limit');
  expect((await rig.turn({ prompt: 'Words, then' })).state).toBe('done');
});

test('a lesser model exits 7 though none was named, and a newer one is only noted', async () => {
  rig.site.configure({ answerModel: 'gpt-5-5-mini' });
  expect(await rig.cli(['ask', 'One'])).toMatchObject({ code: 7, stderr: expect.stringContaining('gpt-5-5-mini') });
  rig.site.configure({ answerModel: 'gpt-7' });
  expect(await rig.cli(['ask', 'Two'])).toMatchObject({ code: 0, stderr: expect.stringContaining('gpt-7') });
});

test('read and export name the uploads and the images', async () => {
  rig.site.nextTurn().finishWithImages(makeImage('a', 8));
  const uploads = [{ name: 'lease.pdf', mimeType: 'application/pdf', base64: 'AAH/' }];
  const { conversationUrl } = await rig.turn({ prompt: 'Draw it', uploads });
  for (const command of ['read', 'export'])
    expect((await rig.cli([command, conversationUrl])).stdout).toMatch(
      /Attached: lease\.pdf[\s\S]*made the image sediment:/,
    );
});
