import { randomBytes, randomUUID } from 'node:crypto';
import { readdirSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test } from 'vitest';
import { makeImage } from '../../../simulator/index.js';
import { peakBytes } from '../../bench/meters.js';
import { oneOrAll } from '../../support/combinations.js';
import { until } from '../../support/rig.js';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig();
const LAYOUTS = ['shell-november', 'classic-section'];
const MB = 1024 * 1024;
const IMAGES = [1, 2, 3].map((seed) => makeImage(`image ${seed}`, 16));

/** For the tests of a fetch that comes later than the answer. */
const LATER = { fetchFiles: false };

async function answered(steps, options) {
  steps(rig.site.nextTurn());
  const key = await rig.ask({ prompt: 'Make it', ...options });
  expect((await rig.end(key)).state).toBe('done');
  return key;
}

/** Each artifact's bytes, or its problem. */
const contentsOf = ({ artifacts }) => artifacts.map(({ path, problem }) => (path ? readFileSync(path) : problem));
const kept = async (key) => contentsOf((await rig.end(key)).answer);
const fetched = async (key) => contentsOf(await rig.client.files(key, { save: join(rig.scratch, randomUUID()) }));

const downloads = () => readdirSync(rig.homeDir, { recursive: true }).filter((path) => /^Downloads\/./.test(path));

afterEach(() => {
  expect([downloads(), rig.site.calls.filter(({ mode }) => mode === 'navigate')]).toEqual([[], []]);
  const records = readdirSync(rig.home).filter((name) => /^(journal\.db|broker\.log)/.test(name));
  expect(records.filter((name) => readFileSync(join(rig.home, name)).includes('secret-'))).toEqual([]);
});

test.for([
  { layout: 'shell-november', savesBy: 'blob' },
  { layout: 'shell-october', savesBy: 'window', answerStyle: 'dil', fileClick: 'preview', language: 'zh' },
  { layout: 'shell-september', savesBy: 'link', signedAddresses: 'relative', downloadDetails: false },
  { layout: 'classic-section', savesBy: 'link', fileClick: 'dialog', language: 'de' },
  { layout: 'classic-article', savesBy: 'blob', fileClick: 'preview' },
])('several images, and files of one name, are each themselves: %j', async (settings) => {
  await rig.startOver(settings);
  const files = ['first', 'second', ''].map((text) => Buffer.from(text));
  const key = await answered((turn) =>
    turn
      .showImages(...IMAGES)
      .attach('a/data.csv', files[0], { label: 'Get it' })
      .write(' and ')
      .attach('b/data.csv', files[1], { label: 'Get it' })
      .write(' and ')
      .attach('empty.txt', files[2], { card: true })
      .finish(),
  );
  expect(await kept(key)).toEqual([...IMAGES, ...files]);
  expect(await rig.inTab(() => ({ previews: document.querySelectorAll('.side-panel').length }))).toEqual({
    previews: 0,
  });
});

test.for(oneOrAll(LAYOUTS, 0))('a 50 MB file comes from a hidden %s tab in level memory', async (layout) => {
  await rig.startOver({ layout, savesBy: layout === 'shell-november' ? 'blob' : 'link' });
  const bytes = randomBytes(50 * MB);
  const key = await answered((turn) => turn.attach('big.bin', bytes).finish());
  expect(await rig.inTab(() => document.hidden)).toBe(true);
  expect((await kept(key))[0].equals(bytes)).toBe(true);
  if (process.platform === 'linux') expect(peakBytes((await rig.client.status()).brokerPid)).toBeLessThan(200 * MB);
});

test.for(oneOrAll(LAYOUTS, 1))('what has expired says so in %s', async (layout) => {
  await rig.startOver({ layout, downloadFault: 'expired' });
  const key = await answered((turn) => turn.showImages(IMAGES[0]).attach('old.txt', Buffer.from('x')).finish());
  expect(await kept(key)).toEqual(Array(2).fill(expect.stringContaining('no longer')));
});

test('a file over the limit is refused, and the page does not save it either', async () => {
  await rig.startOver({ savesBy: 'link' });
  const key = await answered((turn) =>
    turn
      .attach('huge.bin', Buffer.alloc(100 * MB + 1))
      .write(' ')
      .attach('small.txt', Buffer.from('x'))
      .finish(),
  );
  expect(await kept(key)).toEqual([expect.stringContaining('100 MB'), Buffer.from('x')]);
});

test.for(oneOrAll(LAYOUTS, 0))(
  'images that come after the stream are waited for, and found later behind many turns in %s',
  async (layout) => {
    await rig.startOver({ layout });
    const late = rig.site.nextTurn().finishBeforeImages();
    const key = await rig.ask({ prompt: 'Draw', ...LATER });
    await rig.awaitTurn(key, ({ workingOn }) => workingOn === 'image');
    late.preview(IMAGES[2]);
    late.finish(IMAGES[0], IMAGES[1]);
    expect((await rig.end(key)).answer.artifacts).toHaveLength(2);
    const { conversationId } = rig.site.messages[0];
    for (let count = 0; count < 12; count++)
      rig.site.addExchange(conversationId, `More ${count}`, 'Line\n\n'.repeat(9));
    await rig.browser.closeTab(await rig.tabOn('chatgpt.com'));
    expect(await fetched(key)).toEqual(IMAGES.slice(0, 2));
  },
);

test('after a reload, the turns that follow a late image each give their own file', async () => {
  await rig.startOver({ layout: LAYOUTS[0] });
  const late = rig.site.nextTurn().finishBeforeImages();
  const keys = [await rig.ask({ prompt: 'Draw', ...LATER })];
  await rig.awaitTurn(keys[0], ({ workingOn }) => workingOn === 'image');
  await rig.site.updateOpenPages({});
  late.finish(IMAGES[0]);
  const versions = ['First', 'Second'].map((text) => Buffer.from(text));
  await rig.end(keys[0]);
  for (const bytes of versions) {
    rig.site.nextTurn().attach('data.txt', bytes).finish();
    keys.push((await rig.turn({ prompt: 'Make it', after: keys.at(-1), ...LATER })).key);
  }
  await rig.browser.closeTab(await rig.tabOn('chatgpt.com'));
  for (const [index, bytes] of [IMAGES[0], ...versions].entries()) expect(await fetched(keys[index])).toEqual([bytes]);
});

test('a tab that loaded while the extension was off is loaded again for a file', async () => {
  await rig.startOver({ layout: LAYOUTS[0] });
  const key = await answered((turn) => turn.attach('data.txt', 'Text').finish(), LATER);
  // Such a page has no witness, which would cancel an order's event to show that it took it.
  await rig.inTab(() => Object.assign(CustomEvent.prototype, { preventDefault: () => undefined }) && true);
  expect(await fetched(key)).toEqual([Buffer.from('Text')]);
});

test.for(oneOrAll(LAYOUTS, 1))('a broker that is killed before the last byte loses nothing in %s', async (layout) => {
  await rig.startOver({ layout });
  const bytes = randomBytes(3 * MB);
  const key = await answered((turn) => turn.attach('data.bin', bytes).finish(), LATER);
  const gate = rig.site.hold('fileBytes');
  const fetching = fetched(key);
  await until(() => rig.site.calls.some(({ path }) => path.includes('estuary')));
  await rig.killBroker();
  gate.release();
  expect((await fetching)[0].equals(bytes)).toBe(true);
});

test("a file that a preview has loaded before is fetched, and the person's own download still reaches their folder", async () => {
  await rig.startOver({ savesBy: 'blob', fileClick: 'preview' });
  const key = await answered((turn) => turn.attach('mine.txt', Buffer.from('Mine')).finish(), LATER);
  const press = (css) => rig.inTab((one) => !!document.querySelector(one) && !document.querySelector(one).click(), css);
  // A preview ignores Download until it has loaded.
  const openPreview = async () => {
    await press('[data-file-reference]');
    await rig.inTab(() => document.querySelector('.side-panel pre')?.textContent === 'Mine');
  };
  await openPreview();
  await press('[aria-label="Close viewer"]');
  expect([await fetched(key), downloads()]).toEqual([[Buffer.from('Mine')], []]);
  await openPreview();
  await press('.side-panel [aria-label="Download"]');
  await expect.poll(downloads).toEqual(['Downloads/mine.txt']);
  rmSync(join(rig.homeDir, 'Downloads/mine.txt'));
});

test('an image that a hidden tab would not draw is fetched, since ours is drawn', async () => {
  await rig.startOver({ mediaWhenHidden: false });
  const key = await answered((turn) => turn.finishWithImages(IMAGES[0]));
  expect(await kept(key)).toEqual([expect.any(Buffer)]);
});
