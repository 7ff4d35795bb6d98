import { expect, test } from 'vitest';
import { witnessedPage } from './fake-page.js';
import { add, answer, END, load, message, pair, prompt, request, START, unfinished } from './wire.js';

const answers = (site, id) => site.exchanges(id).map((one) => one.answer?.markdown ?? one.status);

async function siteAfter(body) {
  const site = witnessedPage();
  await site.get('conversations/C?num_turns=10', body);
  return site;
}

test('an older page goes in front, even where it parts a prompt from its answer', async () => {
  const [first, second] = [pair('U'), pair('V')];
  const site = await siteAfter(
    load([first[1], ...second], { page_info: { has_previous_page: true, start_cursor: 'A-U' } }),
  );
  expect(site.view.conversation('C')).toMatchObject({ complete: false, exchanges: [{ userMessageId: 'V' }] });
  await site.get('conversations/C/messages?before=A-U', load([first[0]]));
  expect(answers(site)).toEqual(['U', 'V']);
  expect(site.view.conversation('C').complete).toBe(true);
});

test('a mapping is walked up from its current node, alone or in a batch', async () => {
  const mapping = {
    root: { message: null, parent: null },
    U: { message: prompt(), parent: 'root' },
    A: { message: answer('Chosen'), parent: 'U' },
    B: { message: answer('Other branch', {}, { id: 'B' }), parent: 'U' },
  };
  const site = witnessedPage();
  await site.get('conversation/C', { mapping, current_node: 'A' });
  await site.call('conversations/batch', {}, Response.json([{ id: 'D', mapping, current_node: 'B' }]));
  expect([answers(site, 'C'), answers(site, 'D')]).toEqual([['Chosen'], ['Other branch']]);
});

test.for([
  ['unfinished', [unfinished('Half')], {}, 'broken'],
  ['missing', [], {}, 'broken'],
  ['being written', [unfinished('Half')], { async_status: 3 }, 'waiting'],
  ['stopped', [answer('Half', { finish_details: { type: 'interrupted', reason: 'client_stopped' } })], {}, 'stopped'],
  ['cut at the length limit', [answer('Half', { finish_details: { type: 'max_tokens' } })], {}, 'failed'],
  ['regenerated', [answer('New', { turn_exchange_id: 'T2', message_type: 'variant' })], {}, 'New'],
  ["another exchange's", [answer('No', { turn_exchange_id: 'T2' })], {}, 'broken'],
])('a stored reply that is %s', async ([, reply, rest, expected]) => {
  expect(answers(await siteAfter(load([prompt(), ...reply], rest)))).toEqual([expected]);
});

test("a scheduled task's reply is not added to the answer before it", async () => {
  const metadata = { turn_exchange_id: 'T-S', is_visually_hidden_from_conversation: true };
  const scheduled = [message('S', 'user', 'Daily', { metadata }), pair('S')[1]];
  expect(answers(await siteAfter(load([...pair('U'), ...scheduled, ...pair('V')])))).toEqual(['U', 'V']);
});

test('a lagging load takes nothing away', async () => {
  const site = await siteAfter(load(pair('Q')));
  await site.play(request('U', { parent_message_id: 'A-Q' }), START, add(1, answer('Whole')), END);
  for (const tail of [[], [prompt()], [prompt(), unfinished('Wh')]]) {
    await site.get('conversations/C', load([...pair('Q'), ...tail]));
    expect(answers(site)).toEqual(['Q', 'Whole']);
  }
});

test('an edited prompt replaces the rest of the branch', async () => {
  const site = await siteAfter(load(['Q', 'R', 'S'].flatMap(pair)));
  await site.play(request('U', { parent_message_id: 'A-Q' }), START, add(1, answer('Edited')), END);
  expect(answers(site)).toEqual(['Q', 'Edited']);
});

test('a send with no response is delivered only if a load holds its id', async () => {
  const site = witnessedPage();
  site.page.respond = () => Promise.reject(new TypeError('Failed to fetch'));
  for (const id of ['U', 'V'])
    await expect(
      site.page.fetch('/backend-api/f/conversation', { method: 'POST', body: JSON.stringify(request(id)) }),
    ).rejects.toThrow('Failed to fetch');
  await site.get('conversations/C', load(pair('V')));
  expect(site.view.sent()).toMatchObject([
    { status: 'broken', delivered: false },
    { status: 'done', delivered: true },
  ]);
});

test.for([
  ['IS_STREAMING', 'waiting'],
  ['COMPLETE', 'broken'],
  ['FAILURE', 'failed'],
])('the stream status %s leaves an unfinished turn %s', async ([status, expected]) => {
  const site = await siteAfter(load([prompt(), unfinished('Half')]));
  await site.get('conversation/C/stream_status', { status });
  expect(answers(site)).toEqual([expected]);
});
