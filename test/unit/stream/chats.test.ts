import { setImmediate } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { createStreamView } from '../../../extension/content/stream/create-stream-view.js';
import { witnessedPage } from './fake-page.js';
import { load, pair } from './wire.js';

const row = (day) => ({ id: `c${day}`, title: `Day ${day}`, update_time: `2026-03-0${day}T10:00:00.000000+00:00` });
const page = (site, offset, days, total = 4) =>
  site.get(`conversations?is_archived=false&is_starred=false&limit=2&offset=${offset}`, {
    items: days.map(row),
    total,
  });
const ids = (site) => site.view.chats().items.map(({ conversationId }) => conversationId);

async function change(site, method, path, body, response = Response.json({ success: true })) {
  site.page.respond = async () => response;
  await site.page.fetch(`/backend-api/conversation/${path}`, { method, body: JSON.stringify(body) });
  await setImmediate();
}

test('the chats are those of every list, newest first, once the main list has come', async () => {
  const site = witnessedPage();
  await site.get('conversations?conversation_origin=tpp&offset=0', { items: [], total: 0 });
  await site.get('pins', [{ item: row(5) }, { item: { id: 'g-p-1', title: 'A project' } }]);
  await site.get('gizmos/snorlax/sidebar', { items: [{ conversations: { items: [row(7)] } }] });
  await site.call('conversations?offset=0', undefined, new Response('', { status: 429 }));
  expect(site.view.chats()).toBeUndefined();
  await page(site, 0, [8, 6]);
  expect([ids(site), site.view.chats().hasMore]).toEqual([['c8', 'c7', 'c6', 'c5'], true]);
  await page(site, 2, [2, 1]);
  await page(site, 0, [9, 6]);
  expect([ids(site), site.view.chats().hasMore]).toEqual([['c9', 'c7', 'c6', 'c5', 'c2', 'c1'], false]);
  expect(site.view.chats().items[0]).toEqual({
    conversationId: 'c9',
    title: 'Day 9',
    updatedAt: '2026-03-09T10:00:00.000Z',
  });
  expect(createStreamView(site.page).chats()).toEqual(site.view.chats());
  site.view.setEnabled(false);
  expect(site.view.chats()).toBeUndefined();
});

test('only an accepted change counts, and a slow response does not undo it', async () => {
  const site = witnessedPage();
  await page(site, 0, [3, 2, 1], 3);
  await site.get('conversations/c1', load(pair('U'), { title: 'Day 1', is_archived: false }));
  await change(site, 'PATCH', 'c1', { title: 'No' }, new Response('', { status: 500 }));
  await change(site, 'POST', 'id/c1/rename', { title: 'No' }, Response.json({ success: false }));
  expect(site.view.details('c1')).toEqual({ title: 'Day 1', isArchived: false });

  const [slowList, slowLoad] = [
    await site.open(undefined, 'conversations?offset=0'),
    await site.open(undefined, 'conversations/c1'),
  ];
  await change(site, 'POST', 'id/c1/rename', { title: 'Mine' });
  await change(site, 'PATCH', 'c2', { is_archived: true });
  await change(site, 'DELETE', 'id/c3');
  await slowList.write(JSON.stringify({ items: [3, 2, 1].map(row), total: 3 }));
  await slowLoad.write(JSON.stringify(load(pair('U'), { title: 'Day 1' })));
  await Promise.all([slowList.end(), slowLoad.end()]);
  expect(site.view.chats().items).toMatchObject([{ conversationId: 'c1', title: 'Mine' }]);
  expect([site.view.details('c1').title, site.view.details('c2').isArchived]).toEqual(['Mine', true]);
});
