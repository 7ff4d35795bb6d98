import { expect, test } from 'vitest';
import { answerOf } from '../../../extension/witness/reply/answer.js';
import { witnessedPage } from './fake-page.js';
import {
  add,
  answer,
  append,
  COMPLETE,
  DONE,
  END,
  event,
  finish,
  message,
  request,
  START,
  unfinished,
} from './wire.js';

const marker = (...parts) => `\ue200${parts.join('\ue202')}\ue201`;
const CITE = marker('cite', 'turn0search3');
const source = { title: 'A [b]', url: 'https://example.com/a (1)' };
const LINK = '[A \\[b\\]](https://example.com/a%20%281%29)';
const other = { title: 'Other', url: 'https://example.net/b' };
const tracked = { title: 'Again', url: `${other.url}?utm_source=chatgpt.com` };
const PRODUCTS = marker('products', '{"selections":[["p1","Pan"],["p2","Pot"]]}');
const entry = (fields) => ({ content_references: [{ matched_text: CITE, ...fields }] });
const dil = (text, fallbackMarkdown) => answerOf([answer(text, { model_dil_v2: { fallbackMarkdown } })]);

test.for([
  ['items', CITE, entry({ items: [source, source], alt: 'no' }), LINK, [source]],
  [
    'alt',
    CITE,
    entry({ items: [], alt: '([a](https://a.example))' }),
    '([a](https://a.example))',
    [{ title: 'a', url: 'https://a.example' }],
  ],
  ['a script address', CITE, entry({ items: [{ title: 'x', url: 'javascript:x' }] }), ''],
  ['a footnote', 'a b', entry({ matched_text: ' ', type: 'sources_footnote', alt: 'no' }), 'a b'],
  [
    'further sources',
    CITE,
    entry({ items: [{ ...source, supporting_websites: [other, tracked] }] }),
    `${LINK} [Other](${other.url})`,
    [source, other],
  ],
  [
    'a footnote of sources',
    'a b',
    entry({ matched_text: ' ', type: 'sources_footnote', sources: [other, tracked] }),
    'a b',
    [other],
  ],
  [
    'a file',
    marker('filecite', 'f'),
    entry({ matched_text: marker('filecite', 'f'), type: 'file', name: 'a.pdf' }),
    '(a.pdf)',
  ],
  [
    'products',
    PRODUCTS,
    entry({ matched_text: PRODUCTS, type: 'products', alt: '### [Pan [XL]]()\n*$9*' }),
    '### Pan [XL]\n*$9*',
  ],
  ['products and no reference', PRODUCTS, {}, '- Pan\n- Pot'],
  ['one product', marker('product_entity', '["p1","Pan"]'), {}, 'Pan'],
  [
    'pictures',
    marker('image_group', '{}'),
    entry({
      matched_text: marker('image_group', '{}'),
      images: [{ image_result: { title: 'Cat', content_url: other.url } }],
    }),
    `![Cat](${other.url})`,
  ],
  [
    'a dagger, placed by code point',
    '😀 a【1†x】 `【2†y】`',
    { citations: [{ start_ix: 3, metadata: other }] },
    `😀 a [Other](${other.url}) \`【2†y】\``,
    [other],
  ],
  ['an entity', marker('entity', '["city","Oslo","capital"]'), {}, 'Oslo'],
  ['an address', marker('url', 'Home', 'https://a.example'), {}, '[Home](https://a.example)'],
  ['a link after an exclamation mark', `Yes!${CITE}`, entry({ items: [source] }), `Yes! ${LINK}`, [source]],
  ['leftovers', `\ue203a\ue204${CITE}\ue206 b \ue200cite\ue202turn0`, {}, 'a b '],
])('a marker with %s', ([, text, metadata, markdown, sources]) => {
  expect(answerOf([answer(text, metadata)])).toEqual({ markdown, sources, messageId: 'A', source: 'stream' });
});

test("a citation is found among a tool's search results", () => {
  const entries = [{ ...source, ref_id: { turn_index: 0, ref_type: 'search', ref_index: 3 } }];
  const tool = message('W', 'tool', '', { metadata: { search_result_groups: [{ entries }] } });
  expect(answerOf([tool, answer(CITE)]).markdown).toBe(LINK);
});

test('a widget marker with no text makes the answer lossy', () => {
  expect(answerOf([answer(`a${marker('genui', '{}')}`)])).toMatchObject({ markdown: 'a', lossy: expect.any(String) });
});

test('a split marker is held back, and its reference may follow the end of the turn', async () => {
  const site = witnessedPage();
  const stream = await site.open(request());
  await stream.write(START, add(1, unfinished('See ')), append(CITE.slice(0, 4)), append(CITE.slice(4)));
  await stream.write(finish(), COMPLETE);
  expect(site.last()).toMatchObject({ status: 'streaming', partial: 'See ' });
  await stream.write(event({ type: 'content_references_patch', message_id: 'A', ...entry({ items: [source] }) }), DONE);
  expect(site.last().answer.markdown).toBe(`See ${LINK}`);
});

test.for([
  'ok!',
  'a List<String>, 1 < 2 > 0!',
  'Use `<box></box>`!',
  '```html\n<div><Link url="x"/></div>\n```\nok!',
  '1. Step!\n   ~~~\n   {#if x}\n   ~~~',
])('with no component, %j is kept as written', (text) => {
  expect(dil(text, 'changed\\!')).toEqual({ markdown: text, messageId: 'A', source: 'stream' });
});

test('component markup never shows in the partial text', async () => {
  const site = witnessedPage();
  const stream = await site.open(request());
  const started = unfinished('`<a>` ', { model_dil_v2: { fallbackMarkdown: '`<a>` x' } });
  await stream.write(START, add(1, started), append('<'), append('box>x</box>'));
  expect(site.last().partial).toBe('`<a>` ');
  await stream.write(finish(), END);
  expect(site.last().partial).toBe('`<a>` x');
});

test('images and files are listed', async () => {
  const parts = [{ content_type: 'image_asset_pointer', asset_pointer: 'sediment://file_1' }];
  const image = message('I', 'tool', '', { content: { content_type: 'multimodal_text', parts } });
  expect((await witnessedPage().play(request(), START, add(1, image))).status).toBe('broken');
  expect((await witnessedPage().play(request(), START, add(1, image), END)).answer).toMatchObject({
    markdown: '',
    artifacts: [{ kind: 'image', ref: 'sediment://file_1' }],
  });
  expect(answerOf([answer('[Get it](sandbox:/mnt/data/a(1).csv).')]).artifacts).toEqual([
    { kind: 'file', ref: 'sandbox:/mnt/data/a(1).csv', name: 'a(1).csv' },
  ]);
});

test.for([
  [
    'Hi.\n\n:::writing{variant="email" subject="A \\"b\\""}\nBody\n:::\n\nMore',
    'Hi.\n\nSubject: A "b"\n\nBody\n\nMore',
  ],
  [':::writing{id="1"}\n```\n:::\n```\n:::', '```\n:::\n```'],
  ['a\n:::writing{id="1"}\nb\n:::\nc', 'a\n\nb\n\nc'],
  ['```md\n:::writing{id="1"}\nb\n:::\n```', undefined],
  [':::note\nMine\n:::', undefined],
])('the writing block in %j streams and ends without its fences', async ([text, markdown = text]) => {
  const site = witnessedPage();
  const partials = [];
  site.view.onChange(() => partials.push(site.last().partial));
  const exchange = await site.play(
    request(),
    START,
    add(1, unfinished()),
    ...[...text].map((sign) => append(sign)),
    finish(),
    END,
  );
  expect(exchange.answer).toEqual({ markdown, messageId: 'A', source: 'stream' });
  expect(partials.filter((partial) => !markdown.startsWith(partial))).toEqual([]);
});

test.for([
  [
    '<Entity value="Oslo" category="city"/> is <Link url="https://a.example" title="here"/>.',
    'Oslo is [here](https://a.example).',
  ],
  ['Run:\n<CodeBlock language="jsx">\n<b>{x}</b> ```\n</CodeBlock>', 'Run:\n````jsx\n<b>{x}</b> ```\n````'],
  ['<WritingBlock subject="Hi">\nDear <Entity value="Al"/>\n</WritingBlock>', 'Subject: Hi\n\nDear Al'],
  ['<escape><box></box></escape>', '\\<box>\\</box>'],
  ['So. <Cite refs={["turn0search3"]}/>', `So. ${LINK}`],
])('the components of %j are Markdown', ([text, markdown]) => {
  const search_result_groups = [{ entries: [{ ...source, ref_id: 'turn0search3' }] }];
  const written = answerOf([answer(text, { search_result_groups, model_dil_v2: { fallbackMarkdown: 'plain' } })]);
  expect([written.markdown, written.lossy]).toEqual([markdown, undefined]);
});
