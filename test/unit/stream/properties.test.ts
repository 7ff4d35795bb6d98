import fc from 'fast-check';
import { afterEach, expect, test, vi } from 'vitest';
import { WitnessUpdate } from '../../../shared/wire/witness.js';
import { witnessedPage } from './fake-page.js';
import * as wire from './wire.js';

const { add, append, delta, END, event, finish, request, START, unfinished } = wire;
const check = (numRuns, ...parts) => fc.assert(fc.asyncProperty(...parts), { seed: 7, numRuns });
afterEach(() => vi.restoreAllMocks());

const piece = fc.oneof(
  fc.string({ unit: 'grapheme' }),
  fc.constantFrom('\n\ndata: [DONE]\n\n', '<', '`', '\r', '\\', '{', '\ud83d'),
);

test('however a stream is cut, the answer is exact and every partial text starts it', () =>
  check(200, fc.array(piece), fc.array(fc.nat(), { maxLength: 40 }), fc.boolean(), async (pieces, cuts, isDil) => {
    const whole = pieces.join('');
    const started = unfinished('', isDil ? { model_dil_v2: { fallbackMarkdown: whole } } : {});
    const bytes = Buffer.from([START, add(1, started), ...pieces.map((one) => append(one)), finish(), END].join(''));
    const ends = [...cuts.map((cut) => cut % bytes.length), bytes.length].sort((a, b) => a - b);
    const site = witnessedPage();
    const partials = [];
    site.view.onChange(() => partials.push(site.last().partial));
    const exchange = await site.play(request(), ...ends.map((end, index) => bytes.subarray(ends[index - 1], end)));
    expect(exchange.answer.markdown).toBe(whole);
    expect(partials.filter((partial, index) => !partial.startsWith(partials[index - 1] ?? ''))).toEqual([]);
  }));

test('a stream that ends before its message does is never done', () => {
  const stream = [START, add(1, unfinished('a')), append('b'), finish()].join('');
  return check(100, fc.nat(stream.length - 1), async (length) => {
    expect((await witnessedPage().play(request(), stream.slice(0, length))).status).toBe('broken');
  });
});

/** The value with some of its parts, at any depth, replaced by arbitrary JSON. */
function mangled(value) {
  const isNested = typeof value === 'object' && value !== null;
  const parts = isNested && Object.entries(value).map(([key, part]) => [key, mangled(part)]);
  const kept = !parts
    ? fc.constant(value)
    : Array.isArray(value)
      ? fc.tuple(...parts.map(([, part]) => part))
      : fc.record(Object.fromEntries(parts));
  return fc.oneof({ weight: 14, arbitrary: kept }, { weight: 1, arbitrary: fc.jsonValue({ maxDepth: 2 }) });
}

test('garbage on any route never throws, spoils an update or lets a token out', () => {
  const reply = wire.answer('\ue200cite\ue202turn0search0\ue201 <a/>', {
    content_references: [{ matched_text: 'x', items: [{ title: 't', url: 'https://a.example' }] }],
    search_result_groups: [{ entries: [{ ref_id: { turn_index: 0, ref_type: 'search', ref_index: 0 } }] }],
    model_dil_v2: { fallbackMarkdown: 'x' },
    finish_details: { type: 'stop' },
  });
  const operation = fc.record({
    c: fc.nat(1),
    p: fc.constantFrom('', '/message', '/message/id', '/message/content/parts', '/message/metadata', wire.TEXT),
    o: fc.constantFrom('add', 'replace', 'remove', 'append', 'truncate', 'patch'),
    v: fc.jsonValue({ maxDepth: 2 }),
  });
  const chunks = fc.array(
    fc.oneof(
      fc.string(),
      fc.constantFrom(START, wire.TOKEN, wire.HAND_OFF, wire.COMPLETE),
      operation.map(delta),
      mangled({ c: 1, p: '', o: 'add', v: { message: reply } }).map(delta),
      mangled({ type: 'input_message', input_message: wire.prompt(), error: null }).map(event),
      mangled({ error: { code: 'x', message: 'y', clears_in: 1 }, error_code: 'z' }).map(event),
    ),
  );
  const frames = mangled([
    ...wire.items(START, add(1, reply), END),
    wire.frame('conversation-update', { message: reply }),
  ]);
  const loads = fc.oneof(
    mangled(wire.load([wire.prompt(), reply, ...wire.pair('V')])),
    mangled({ current_node: 'A', mapping: { A: { message: reply, parent: 'U' }, U: { parent: 'A' } } }),
  );
  // The witness logs whatever it has to catch.
  const caught = vi.spyOn(console, 'debug');
  return check(
    400,
    mangled(request()),
    chunks,
    frames,
    loads,
    chunks,
    async (body, first, received, loaded, second) => {
      const site = witnessedPage();
      await site.play(body || {}, ...first);
      site.socket()(JSON.stringify(received));
      await site.get('conversations/C', loaded);
      await (await site.resume(first.length % 3)).write(...second);
      expect(caught).not.toHaveBeenCalled();
      for (const update of site.page.crossed) WitnessUpdate.parse(JSON.parse(update));
      expect(site.page.crossed.join()).not.toContain('SECRET');
    },
  );
});
