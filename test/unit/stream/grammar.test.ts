import { expect, test } from 'vitest';
import { applyDelta, emptyDeltaState } from '../../../extension/witness/decoder/delta.js';
import { witnessedPage } from './fake-page.js';
import * as wire from './wire.js';

const { add, answer, append, COMPLETE, DONE, delta, END, event, finish, message, request, START, unfinished } = wire;
const play = (...chunks) => witnessedPage().play(request(), ...chunks);

test.for([
  ['add', '/b', 1, { b: 1 }],
  ['add', '/list/1', 9, { list: [1, 9, 2] }],
  ['add', '/list/-', 9, { list: [1, 2, 9] }],
  ['replace', '/list/1', 9, { list: [1, 9] }],
  ['replace', '/a~1b~0', 1, { 'a/b~': 1 }],
  ['remove', '/list/0', undefined, { list: [2] }],
  ['remove', '/text', undefined, { text: undefined }],
  ['append', '/text', 'c', { text: 'abc' }],
  ['append', '/list', [3, 4], { list: [1, 2, 3, 4] }],
  ['append', '/map', { deep: { y: 2 }, z: 3 }, { map: { kept: 0, deep: { y: 2 }, z: 3 } }],
  ['truncate', '/text', 1, { text: 'a' }],
  ['truncate', '/list', 1, { list: [1] }],
  ['patch', '/map', [{ p: '/kept', o: 'replace', v: 5 }], { map: { kept: 5, deep: { x: 1 } } }],
  ['add', '/__proto__/polluted', 1, {}],
  ['add', '/list/4000000000', 1, {}],
])('%s at %s', ([o, p, v, change]) => {
  const document = () => ({ text: 'ab', list: [1, 2], map: { kept: 0, deep: { x: 1 } } });
  const state = emptyDeltaState();
  for (const one of [{ v: document() }, { o, p, v }]) applyDelta(state, one, () => {});
  expect(state.documents[0]).toEqual({ ...document(), ...change });
  expect({}.polluted).toBeUndefined();
});

test('channels interleave, and a delta repeats what the one before it said', async () => {
  const aside = message('P', 'assistant', '', { channel: 'commentary' });
  const deltas = [append('a', 1), delta({ c: 2, v: 'x' }), delta({ v: 'y' }), delta({ c: 1, v: 'b' }), finish()];
  expect(await play(START, add(1, unfinished()), add(2, aside), ...deltas, END)).toMatchObject({
    answer: { markdown: 'ab' },
    thoughts: 'xy',
  });
});

test('whole messages, comments, unknown events and CRLF are read', async () => {
  const stream = [START, ': ping\n\n', event({ type: 'new', v: 1 }), event({ message: answer('Hi') }), END].join('');
  expect((await play(`\ufeff${stream.replaceAll('\n', '\r\n')}`)).answer.markdown).toBe('Hi');
});

test.for([
  ['a hidden system message', message('S', 'system', '', { end_turn: true })],
  ['a hidden message', answer('No', { is_visually_hidden_from_conversation: true })],
  ['a preamble', answer('No', { is_thinking_preamble_message: true })],
  ['commentary', answer('No', {}, { channel: 'commentary' })],
  ['a tool call', answer('No', {}, { recipient: 'web.run' })],
  ['a recap', answer('', {}, { content: { content_type: 'reasoning_recap', content: 'No' } })],
  ['a message that does not end the turn', answer('No', {}, { end_turn: false })],
  ["another exchange's answer", answer('No', { turn_exchange_id: 'other' })],
  ['an unfinished message', unfinished('No')],
])('%s is no answer', async ([, reply]) => {
  expect(await play(wire.replyOf(reply))).toMatchObject({ status: 'broken', answer: undefined });
});

test.for([
  ['a delta that is not JSON', `${START}${add(1, unfinished('a'))}event: delta\ndata: {"v":"b\n\n`],
  ['an unknown operation on the text', START + add(1, unfinished('a')) + delta({ p: wire.TEXT, o: 'splice', v: 'b' })],
  ['an unknown encoding', START.replace('v1', 'v2') + add(1, unfinished('a'))],
])('after %s, nothing proves the answer whole', async ([, start]) => {
  expect(await play(start, append('c', 1), finish(1), END)).toMatchObject({ status: 'broken', delivered: true });
});

test('an unknown operation on metadata is harmless', async () => {
  const odd = delta({ p: '/message/metadata/x', o: 'splice', v: 1 });
  expect((await play(START, add(1, unfinished('a')), odd, finish(1), END)).status).toBe('done');
});

test('the answer waits for the end of the turn, and for nothing after it', async () => {
  const site = witnessedPage();
  const stream = await site.open(request());
  await stream.write(START, add(1, unfinished('x')));
  const { activity } = site.last();
  await stream.write(': ping\n\n');
  expect(site.last()).toMatchObject({ status: 'streaming', partial: 'x' });
  expect(site.last().activity).toBeGreaterThan(activity);
  await stream.write(finish(), COMPLETE);
  expect(site.last()).toMatchObject({ status: 'done', partial: 'x', replyId: 'A' });
  await stream.abort();
  expect(site.last().answer.markdown).toBe('x');
});

test('several visible messages make one answer, but two rivals make none', async () => {
  const second = (parent_id) => answer('Two', { parent_id }, { id: 'B' });
  for (const parent of ['A', undefined])
    expect((await play(wire.replyOf(answer('One', { parent_id: 'U' }), second(parent)))).partial).toBe('One\n\nTwo');
  expect(await play(wire.replyOf(answer('One', { parent_id: 'U' }), second('U')))).toMatchObject({
    status: 'waiting',
    pendingWork: 'choice',
    partial: '',
    answer: undefined,
  });
});

test('a follow-up does not complete a reply that was cut between its messages', async () => {
  const site = witnessedPage();
  await site.play(request(), START, add(1, answer('First of two', {}, { end_turn: null })));
  await site.play(request('V', { parent_message_id: 'A' }), ...wire.pair('V').map((one, c) => add(c, one)), END);
  expect(site.exchanges().map(({ status }) => status)).toEqual(['broken', 'done']);
});

test('a regeneration replaces the answer, and a lagging load does not bring the old one back', async () => {
  const site = witnessedPage();
  await site.play(request(), wire.replyOf(answer('Old')));
  const again = answer('New', { message_type: 'variant', turn_exchange_id: 'T2' }, { id: 'B' });
  await site.play({ action: 'variant', conversation_id: 'C', parent_message_id: 'U' }, add(0, again), END);
  await site.get('conversations/C', wire.load([wire.prompt(), answer('Old')]));
  expect(site.view.sent()).toMatchObject([{ userMessageId: 'U', answer: { markdown: 'New' } }]);
});

test('a steering prompt shares a running reply, never a finished one', async () => {
  const site = witnessedPage();
  const steer = (id) => site.call('f/steer_turn', request(id), Response.json({}));
  const stream = await site.open(request());
  await stream.write(START, add(1, unfinished('x')));
  await steer('V');
  await stream.write(finish(), END);
  await steer('W');
  expect(site.view.sent().map((one) => one.answer?.markdown)).toEqual(['x', 'x', undefined]);
});

test('a new chat gets its id from the server, and the model is the one that answered', async () => {
  const served = event({ type: 'server_ste_metadata', metadata: { model_slug: 'served' } });
  const first = request('U', { conversation_id: 'WEB:1', model: 'asked' });
  const play = (metadata) => witnessedPage().play(first, START, add(1, answer('x', metadata)), served, COMPLETE, DONE);
  expect(await play({ model_slug: 'auto' })).toMatchObject({ conversationId: 'C', answer: { model: 'served' } });
  expect((await play({ resolved_model_slug: 'resolved' })).answer).toMatchObject({
    model: 'served',
    resolvedModel: 'resolved',
  });
});
