import { beforeEach, describe, expect, test } from 'vitest';
import { oneOrAll } from '../../support/combinations.js';
import { useSiteRig } from '../../support/site-rig.js';

const rig = useSiteRig();
beforeEach(() => rig.startOver());

const exchanges = [{ prompt: 'Start', answer: 'Started' }];
/** Newest first. */
const storeChats = (count) =>
  Array.from({ length: count }, (_, index) =>
    rig.site.createConversation({ exchanges, title: `Chat ${index}` }),
  ).reverse();
const edits = () => rig.site.edits.map(({ kind, conversationId }) => [kind, conversationId]);

describe.for([
  ['shell-november', 'zh', {}],
  ['shell-september', 'en', { headerMenu: false, rowLinks: false, sidebar: 'narrow' }],
  ['classic-section', 'pt', { headerMenu: false, sidebar: 'collapsed', listLoad: 'whenShown' }],
])('%s in %s with %j', ([layout, language, more]) => {
  beforeEach(() => rig.site.configure({ layout, language, ...more }));

  test('only the named chat is renamed and archived', async () => {
    const [, { id, url }] = storeChats(3);
    const title = '<b>Q3</b> & "plans" 計画';
    expect(await rig.client.rename(url, title)).toMatchObject({ conversationId: id, title });
    expect(await rig.client.archive(url)).toEqual({ conversationId: id, title, archived: true });
    expect(rig.site.conversation(id)).toMatchObject({ title, archived: true });
    expect(edits()).toEqual([
      ['rename', id],
      ['archive', id],
    ]);
  });

  test('`chats` pages through the list', async () => {
    rig.site.configure({ listPageSize: 20 });
    const stored = storeChats(50).map(({ id }, index) => ({ conversationId: id, title: `Chat ${49 - index}` }));
    expect(await rig.client.chats({ offset: 15, limit: 10 })).toMatchObject({
      chats: stored.slice(15, 25),
      more: true,
    });
    expect(await rig.client.chats({ limit: 100 })).toMatchObject({ chats: stored, more: false });
  });
});

describe.for(['shell-november', 'classic-section'])('%s', (layout) => {
  test.for(oneOrAll(['rename', 'archive'], Number(layout === 'classic-section')))(
    'a sidebar that reorders before the click to %s changes no other chat',
    async (act) => {
      rig.site.configure({ layout, headerMenu: false, rowsRecycled: true });
      const [, ours, oldest] = storeChats(3);
      const menu = rig.site.hold('chatMenu');
      const change = rig.client[act](ours.url, ...(act === 'rename' ? ['Ours'] : []));
      await expect.poll(() => rig.pressed('chatMenu')).not.toEqual([]);
      await rig.site.moveToTop(oldest.id);
      menu.release();
      await change;
      expect(edits()).toEqual([[act, ours.id]]);
    },
  );
});

test('a menu without Archive is a failure, and nothing else in it is clicked', async () => {
  rig.site.configure({ missingMenuItems: ['Archive'] });
  await expect(rig.client.archive(storeChats(1)[0].url)).rejects.toMatchObject({ code: 'change_failed' });
  expect(new Set(rig.site.presses.map(({ kind }) => kind))).toEqual(new Set(['chatMenu']));
});

test('a title that the server drops is reported, and does not fail the answer', async () => {
  rig.site.configure({ editFault: 'ignored' });
  await expect(rig.client.rename(storeChats(1)[0].url, 'Lost')).rejects.toMatchObject({ code: 'change_failed' });
  const turn = await rig.turn({ prompt: 'Name it', title: 'Lost too' });
  expect(turn.state).toBe('done');
});

test("ChatGPT's late title does not replace ours", async () => {
  const late = rig.site.hold('title');
  const { conversationId } = await rig.turn({ prompt: 'Name it', title: 'Ours' });
  const title = () => rig.site.conversation(conversationId).title;
  await expect.poll(title).toBe('Ours');
  late.release();
  await expect.poll(() => rig.site.edits).toHaveLength(2);
  await expect.poll(title).toBe('Ours');
});

test('`archive` waits for the turns that follow', async () => {
  const [one, two] = [rig.site.nextTurn({ match: 'One' }), rig.site.nextTurn({ match: 'Two' })];
  const first = await rig.ask({ prompt: 'One', archive: true });
  const second = await rig.ask({ prompt: 'Two', after: first });
  one.finish('First');
  const { conversationId } = await two.write('Sec').received;
  await rig.awaitTurn(second, ({ partial }) => partial);
  expect(edits()).toEqual([]);
  two.finish('ond');
  expect((await rig.end(second)).answer.markdown).toBe('Second');
  await expect.poll(edits).toEqual([['archive', conversationId]]);
});

test('an account with no chats has an empty list, and a throttled one has none', async () => {
  expect(await rig.client.chats()).toEqual({ chats: [], more: false });
  await rig.startOver({ listFault: 'rateLimit' });
  storeChats(2);
  rig.site.createConversation({ exchanges, pinned: true });
  await expect(rig.client.chats()).rejects.toMatchObject({ code: 'list_unavailable' });
});

test('both witnesses are compared for doctor, without a word of the answer', async () => {
  rig.site.script('A *secret* reply\n\n1. with [a link](https://example.com)');
  const { key } = await rig.turn({ prompt: 'Check' });
  const { checks } = await rig.client.diagnose({ key });
  expect(checks.map(({ status }) => status)).toEqual(['ok', 'ok', 'ok', 'ok']);
  expect(JSON.stringify(checks)).not.toContain('secret');
});
