import { expect, test } from 'vitest';
import { withModelCheck } from '../../../broker/daemon/follow/served-model.js';
import { shortfallsOf } from '../../../shared/shortfall.js';
import { witnessedPage } from './fake-page.js';
import { add, answer, call, END, event, image, replyOf, request, START, tool } from './wire.js';

const limit = (id, name) =>
  tool(
    id,
    {},
    { author: { role: 'tool', name }, content: { content_type: 'system_error', name: 'ToolRateLimitException' } },
  );

test("a tool's limit fails the turn and keeps its words, unless the tool then works", async () => {
  const start = [call('K', 'image_gen.text2im', {}), limit('L', 'image_gen')];
  expect(await witnessedPage().play(request(), replyOf(...start, answer('Keine Bilder mehr.')))).toMatchObject({
    status: 'failed',
    trouble: { code: 'usage_cap', tool: 'image' },
    partial: 'Keine Bilder mehr.',
  });
  const drawn = { ...image('I', 'file_1'), author: { role: 'tool', name: 'image_gen' } };
  expect((await witnessedPage().play(request(), replyOf(...start, drawn, answer('Here.')))).status).toBe('done');
  expect((await witnessedPage().play(request(), replyOf(answer('ToolRateLimitException')))).status).toBe('done');
});

test.for(["You've hit max weighted tokens for this chat", 'Вы достигли максимальной длины этого обсуждения'])(
  'the error %j means a full chat',
  async (error) => {
    expect((await witnessedPage().play(request(), START, event({ error }))).trouble.code).toBe('conversation_full');
  },
);

test.for([
  ['gpt-5-6-thinking', undefined, undefined, 'gpt-5-5-mini', 'lesser'],
  ['auto', undefined, undefined, 'gpt-5-5-mini', 'same'],
  ['gpt-6', '6', 'gpt-5-5-mini', 'gpt-6', 'lesser'],
  ['gpt-6-thinking', undefined, 'gpt-6', undefined, 'lesser'],
  ['gpt-6-pro', undefined, 'gpt-6-thinking', undefined, 'lesser'],
  ['gpt-6', undefined, 'gpt-6-thinking', undefined, 'same'],
  ['gpt-6-instant', undefined, 'gpt-6', 'gpt-6', 'same'],
  ['gpt-5-6', 'GPT-5.6 Sol', 'gpt-5-6', undefined, 'same'],
  ['gpt-5-6', undefined, 'gpt-6', undefined, 'other'],
])(
  'the page asks for %s, the caller for %s, and the server names %s and %s: %s',
  async ([model, named, server, resolved, verdict]) => {
    const closing = server ? event({ type: 'server_ste_metadata', metadata: { model_slug: server } }) : '';
    const reply = answer('Hi', { model_slug: model, resolved_model_slug: resolved });
    const exchange = await witnessedPage().play(request('U', { model }), START, add(1, reply), closing, END);
    const judged = withModelCheck(exchange.answer, named);
    expect([judged.model, !!judged.modelMismatch, shortfallsOf(judged).length]).toEqual([
      server ?? resolved,
      verdict !== 'same',
      Number(verdict === 'lesser'),
    ]);
  },
);
