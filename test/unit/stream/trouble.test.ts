import { expect, test } from 'vitest';
import { witnessedPage } from './fake-page.js';
import { add, answer, DONE, delta, event, load, pair, replyOf, request, START, unfinished } from './wire.js';

const respond = (status, body) => new Response(typeof body === 'string' ? body : JSON.stringify(body), { status });
const CHALLENGE = '<title>Just a moment...</title><script>_cf_chl_opt="SECRET"</script>';
const FULL = event({ message: null, error: 'Too long.', error_code: 'conversation_too_large' });

test.for([
  [413, { detail: { code: 'message_length_exceeds_limit' } }, 'refused', { code: 'message_too_long' }],
  [400, { detail: { code: 'input_too_large' } }, 'refused', { code: 'message_too_long' }],
  [429, { detail: { code: 'model_cap_exceeded', clears_in: 60 } }, 'refused', { code: 'usage_cap', retryAfterMs: 6e4 }],
  [429, { detail: { code: 'work_usage_limit_exceeded' } }, 'refused', { code: 'usage_cap' }],
  [429, { detail: 'Slow down' }, 'refused', { code: 'rate_limit', message: 'ChatGPT said: Slow down' }],
  [401, {}, 'refused', { code: 'signed_out' }],
  [403, CHALLENGE, 'refused', { code: 'challenge' }],
  [502, '<h1>SECRET</h1>', 'broken', { code: 'turn_failed' }],
  [200, '<h1>A proxy</h1>\n\n', 'broken', undefined],
])('a send answered with %i %j', async ([httpStatus, body, status, trouble]) => {
  const site = witnessedPage();
  await site.call('f/conversation', request(), respond(httpStatus, body));
  expect(site.last()).toMatchObject({ status, delivered: false, ...(trouble && { trouble }) });
  expect(site.view.conversation('C')).toBeUndefined();
  expect(site.page.crossed.join()).not.toContain('SECRET');
});

test.for([
  [429, { detail: { code: 'usage_limit' } }, 'rate_limit'],
  [401, {}, 'signed_out'],
  [403, CHALLENGE, 'challenge'],
  [404, { detail: 'Not found' }, 'cannot_load'],
  [500, 'Oops', 'cannot_load'],
])('a load answered with %i is in trouble until one succeeds', async ([status, body, code]) => {
  const site = witnessedPage();
  await site.call('conversations/C', undefined, respond(status, body));
  expect(site.view.loadTrouble('C').code).toBe(code);
  await site.get('conversations/C', load(pair('U')));
  expect(site.view.loadTrouble('C')).toBeUndefined();
});

test.for([
  ['alone', FULL, 'failed', 'conversation_full'],
  ['after a good answer', add(1, answer('x')) + FULL, 'done', 'conversation_full'],
  ['in a delta', add(1, unfinished('x')) + delta({ p: '/error', o: 'replace', v: 'Oops' }), 'failed', 'turn_failed'],
])('an error %s', async ([, events, status, code]) => {
  expect(await witnessedPage().play(request(), START, events, DONE)).toMatchObject({ status, trouble: { code } });
});

test('an answer that quotes an error is an answer', async () => {
  const exchange = await witnessedPage().play(request(), replyOf(answer(FULL + DONE)));
  expect(exchange.answer.markdown).toBe(FULL + DONE);
  expect(exchange.trouble).toBeUndefined();
});

test("an abort is a stop only on the server's word", async () => {
  const site = witnessedPage();
  const stop = (status) => site.call('stop_conversation', { conversation_id: 'C' }, respond(status, { status: 'ok' }));
  const stream = await site.open(request());
  await stream.write(START, add(1, unfinished('Half')));
  await stream.abort();
  await stop(500);
  expect(site.last().status).toBe('broken');
  await stop(200);
  expect(site.last()).toMatchObject({ status: 'stopped', partial: 'Half', answer: undefined });
});
