import { describe, expect, test } from 'vitest';
import { witnessedPage } from './fake-page.js';
import * as wire from './wire.js';

const { add, answer, END, event, finish, load, message, prompt, replyOf, request, START, unfinished } = wire;
const respond = (status, body = {}) => Response.json(body, { status });

test.for([
  ['[Web search](chatgpt-system-hint://search) Hi', undefined, 'Hi'],
  ['Hi\nthere [$app](app://connector_x) ', undefined, 'Hi\nthere'],
  ['@Deep research Hi @you', [{ startIndex: 0, endIndex: 14 }], 'Hi @you'],
  ['Hi@Deep research ', [{ startIndex: 2, endIndex: 17 }], 'Hi'],
  [' [a](https://a.example) @you ', undefined, ' [a](https://a.example) @you '],
])('the prompt of %j is what was typed', async ([text, custom_symbol_offsets, typed]) => {
  const sent = message('U', 'user', text, { metadata: { serialization_metadata: { custom_symbol_offsets } } });
  const [live, loaded] = [witnessedPage(), witnessedPage()];
  await live.play(request('U', { messages: [sent] }), END);
  await loaded.get('conversations/C', load([sent]));
  expect([live.last().prompt, loaded.exchanges()[0].prompt]).toEqual([typed, typed]);
});

test.for([
  [[408], 'broken'],
  [[409], 'broken'],
  [[401, 429], 'refused'],
  [[502, 429], 'broken'],
])('one message that is answered with %j is %s', async ([statuses, expected]) => {
  const site = witnessedPage();
  for (const status of statuses) await site.call('f/conversation', request(), respond(status));
  expect(site.view.sent()).toMatchObject([{ status: expected }]);
});

test.for(['api', 'alt', 'anon'])('a send under /backend-%s is read', async (prefix) => {
  const site = witnessedPage();
  await site.call(`../backend-${prefix}/f/conversation`, request(), new Response(replyOf(answer('x'))));
  expect(site.last().status).toBe('done');
});

test('a stop is unconfirmed until the server agrees', async () => {
  const site = witnessedPage();
  await site.play(request(), START, add(1, unfinished('Half')));
  const stop = await site.open({ conversation_id: 'C' }, 'stop_conversation');
  expect(site.last()).toMatchObject({ status: 'stopped', isStopUnconfirmed: true });
  await stop.write('{"status":"ok"}');
  await stop.end();
  await site.get('conversations/C', load([prompt(), answer('Half and', { finish_details: { type: 'interrupted' } })]));
  expect(site.last()).toMatchObject({ status: 'stopped', partial: 'Half and' });
  expect(site.last().isStopUnconfirmed).toBeUndefined();
});

test('a temporary chat outlives a load that denies it, until a send is denied too', async () => {
  const site = witnessedPage();
  const temporary = (id) => request(id, { history_and_training_disabled: true });
  await site.play(temporary('U'), replyOf(answer('x')));
  await site.call('conversation/C', undefined, respond(404));
  expect([site.exchanges()[0].partial, site.view.loadTrouble('C')]).toEqual(['x', undefined]);
  await site.call('f/conversation', temporary('V'), respond(404));
  expect(site.last()).toMatchObject({ status: 'refused', trouble: { code: 'temporary_chat_lost' } });
});

describe('a steering prompt', () => {
  const echo = (turn_exchange_id) => message('V', 'user', 'Shorter', { metadata: { turn_exchange_id } });
  const second = (turn_exchange_id) => answer('New', { turn_exchange_id }, { id: 'B' });
  const BOTH = [
    { isSteered: true, answer: { markdown: 'New' } },
    { steers: 'U', answer: { markdown: 'New' } },
  ];
  async function running() {
    const site = witnessedPage();
    const stream = await site.open(request());
    await stream.write(START, add(1, unfinished('Old')));
    return [site, stream];
  }

  test.for([
    ['sent here and echoed', true, 'T-U'],
    ['sent elsewhere', false, 'T-U'],
    ['given an exchange of its own', true, 'T-V'],
  ])('that is %s ends both with the answer that follows', async ([, isSentHere, exchange]) => {
    const [site, stream] = await running();
    if (isSentHere) await site.call('f/steer_turn', request('V'), respond(200, { status: 'accepted' }));
    await stream.write(event({ type: 'input_message', input_message: echo(exchange) }), add(2, second(exchange)), END);
    expect(site.exchanges()).toMatchObject(BOTH);
  });

  test('is known in a load', async () => {
    const site = witnessedPage();
    await site.get('conversations/C', load([prompt(), unfinished('Old'), echo('T-U'), second('T-U')]));
    expect(site.exchanges()).toMatchObject(BOTH);
  });

  test('is not answered by what was finished before it', async () => {
    const [site, stream] = await running();
    await stream.write(finish(), add(2, echo('T-U')));
    await stream.abort();
    expect(site.exchanges().map(({ status }) => status)).toEqual(['broken', 'broken']);
  });

  test.for([
    [200, { outcome: 'rejected' }],
    [400, {}],
  ])('that gets %i %j is refused', async ([status, body]) => {
    const [site, stream] = await running();
    await site.call('f/steer_turn', request('V'), respond(status, body));
    await stream.write(finish(), END);
    expect(site.view.sent().map((one) => [one.status, one.delivered, one.isSteered])).toEqual([
      ['done', true, undefined],
      ['refused', false, undefined],
    ]);
  });
});
