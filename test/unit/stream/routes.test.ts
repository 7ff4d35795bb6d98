import { describe, expect, test } from 'vitest';
import { witnessedPage } from './fake-page.js';
import * as wire from './wire.js';

const { add, answer, append, DONE, delta, END, finish, frame, HAND_OFF, items, request, START, unfinished } = wire;
const EVENTS = [START, add(1, unfinished('a')), append('b'), delta({ v: 'c' }), finish(), END];
const ABC = { status: 'done', answer: { markdown: 'abc' } };

async function siteAfter(...chunks) {
  const site = witnessedPage();
  await site.play(request(), ...chunks);
  return site;
}

describe('a hand-off', () => {
  const handedOff = () => siteAfter(wire.TOKEN, HAND_OFF, DONE);

  test('waits, and heartbeats are signs of life', async () => {
    const site = await handedOff();
    const { status, delivered, activity } = site.last();
    expect({ status, delivered }).toEqual({ status: 'waiting', delivered: true });
    site.socket()(wire.topicFrame({ type: 'heartbeat' }));
    expect(site.last().activity).toBeGreaterThan(activity);
  });

  test('takes each item once and in order, from two sockets and a late catch-up', async () => {
    const site = await handedOff();
    const [one, two, all] = [site.socket(), site.socket(), items(...EVENTS)];
    one(all[3]);
    two({ type: 'reply', reply: { catchups: all.slice(0, 3) } }, ...all.slice(2));
    one(...all.slice(4));
    expect(site.last()).toMatchObject(ABC);
  });

  test('hears one socket only when items have no id', async () => {
    const site = await handedOff();
    const sockets = [site.socket(), site.socket()];
    for (const encoded_item of EVENTS)
      for (const receive of sockets)
        receive(wire.topicFrame({ type: 'stream-item', stream_item_id: null, encoded_item }));
    expect(site.last()).toMatchObject(ABC);
  });

  test('is broken when an item never comes', async () => {
    const site = await handedOff();
    site.socket()(...items(...EVENTS).toSpliced(3, 1), wire.topicFrame({ type: 'done' }));
    expect(site.last()).toMatchObject({ status: 'broken', partial: 'ab' });
  });

  test('can go on in the middle of a message', async () => {
    const site = await siteAfter(...EVENTS.slice(0, 3), HAND_OFF, DONE);
    site.socket()(...items(...EVENTS.slice(3)));
    expect(site.last()).toMatchObject(ABC);
  });

  test('can be announced by the socket', async () => {
    const site = await siteAfter(START);
    const receive = site.socket();
    receive(frame('conversation-turn-handoff-control', { topic_id: 'K' }, 'conversations'));
    expect(site.last().status).toBe('waiting');
    receive(...items(...EVENTS));
    expect(site.last()).toMatchObject(ABC);
  });

  test('is not answered by a notice, but is by a whole message of its exchange', async () => {
    const site = await handedOff();
    const receive = site.socket();
    const update = (message) => receive(frame('conversation-update', { update_content: { messages: [message] } }));
    receive(frame('conversation-turn-complete', { current_message_id: 'A' }, 'conversations'));
    update(answer('No', { turn_exchange_id: 'other' }, { id: 'B' }));
    expect(site.last()).toMatchObject({ status: 'broken', partial: '' });
    update(answer('abc'));
    expect(site.last()).toMatchObject(ABC);
  });
});

describe('a resume', () => {
  // Five events, and the start of a sixth.
  const cut = () => siteAfter(...EVENTS.slice(0, 3), ': ping\n\nevent: delta\ndata: {"v":"c');

  test.for([
    [5, 3],
    [4, 2],
    [0, 0],
  ])('at offset %i gives the answer, and its text only ever grows', async ([offset, from]) => {
    const site = await cut();
    expect(site.last()).toMatchObject({ status: 'broken', partial: 'ab' });
    const partials = new Set();
    site.view.onChange(() => partials.add(site.last().partial));
    await (await site.resume(offset)).write(...EVENTS.slice(from));
    expect(site.last()).toMatchObject(ABC);
    expect([...partials]).toEqual(['ab', 'abc']);
  });

  test('past what was read proves nothing', async () => {
    const site = await cut();
    await (await site.resume(6)).write(finish(1), END);
    expect(site.last()).toMatchObject({ status: 'broken', partial: 'ab' });
  });

  test('takes over from a silent stream that is still open', async () => {
    const site = witnessedPage();
    const silent = await site.open(request());
    await silent.write(...EVENTS.slice(0, 3));
    const resumed = await site.resume(5);
    await silent.write(EVENTS[3]);
    await resumed.write(...EVENTS.slice(3));
    expect(site.last()).toMatchObject(ABC);
  });

  test("gives another turn's reply to no prompt, even where nothing was echoed", async () => {
    const site = await siteAfter(add(0, unfinished('a')));
    await (await site.resume(0)).write(add(0, answer('No', { turn_exchange_id: 'other' }, { id: 'B' })), END);
    expect(site.last()).toMatchObject({ status: 'broken', partial: 'a' });
  });
});

test('two streams in one tab keep to their own conversations', async () => {
  const site = witnessedPage();
  const [one, two] = [await site.open(request()), await site.open(request('U', { conversation_id: 'D' }))];
  for (const chunk of EVENTS) {
    await one.write(chunk);
    await two.write(chunk.replaceAll('"C"', '"D"').replace('"b"', '"B"'));
  }
  expect(['C', 'D'].map((id) => site.exchanges(id)[0].answer.markdown)).toEqual(['abc', 'aBc']);
});
