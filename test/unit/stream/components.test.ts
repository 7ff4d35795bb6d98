import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerOf } from '../../../extension/witness/reply/answer.js';
import { answer } from './wire.js';

const marker = (...parts) => `\ue200${parts.join('\ue202')}\ue201`;
const resolved = (componentName, state) => ({ status: 'resolved', componentName, state });
const componentResults = {
  c1: resolved('Cite', {
    items: [{ ref_id: 'turn0search0', title: null, source_label: 'Ay', url: 'https://a.test/' }],
  }),
  c2: resolved('FileCite', { refid: 'turn0file0', file_name: 'style.md', safe_file_url: null }),
  c3: resolved('MemoryCite', {}),
  c4: resolved('Link', { url: 'sandbox:/mnt/data/a.csv' }),
};
const read = (text, metadata = {}, fallbackMarkdown = '') =>
  answerOf([
    answer(text, { model_dil_v2: { fallbackMarkdown, appData: { opGenui: { componentResults } } }, ...metadata }),
  ]);
const CITE = '<Cite refs={["turn0search0"]}/>';
const LINK = '[Ay](https://a.test/)';
const CHART = { xKey: 'year', series: [{ dataKey: 'sold', label: 'Sold' }], data: [{ year: 2025, sold: 3 }] };
const TABLE = '| year | Sold |\n| --- | --- |\n| 2025 | 3 |';

test.for([
  [`It is so! ${CITE}`, `It is so! ${LINK}`],
  ["So!<Cite refs={['turn0search0']} />", `So! ${LINK}`],
  [`So ${marker('cite', 'turn0search0')} ${marker('filecite', 'turn0file0', 'L2-L3')}`, `So ${LINK} (style.md)`],
  ['Use snake_case! <FileCite ref="turn0file0" line_range_start={92}/>', 'Use snake_case! (style.md)'],
  ['Done!<MemoryCite />', 'Done!'],
  ['<Link ref="x">The data</Link>', '[The data](sandbox:/mnt/data/a.csv)'],
  ['A\n\n<text color="secondary" size="sm">Small *print*</text>\n\nB', 'A\n\nSmall *print*\n\nB'],
  ['It is <badge>new</badge> here.', 'It is new here.'],
  [
    `<grid columns={2}>\n    <box gap={1}>\n        <title>Plan</title>\n        <text>Costs 5 ${CITE}</text>\n    </box>\n    <stat label="Users" value={12}/>\n</grid>\nEnd`,
    `## Plan\n\nCosts 5 ${LINK}\n\nUsers\n\n12\n\nEnd`,
  ],
  ['<list marker="number"><list-item>One</list-item><list-item>Two</list-item></list>', '1. One\n2. Two'],
  [
    '<table><table-row><table-cell>a</table-cell><table-cell>b</table-cell></table-row></table>',
    '| a | b |\n| --- | --- |',
  ],
  ['So <math>a < b</math>:\n\n<math>{"\\\\frac{1}{2}"}</math>', 'So \\(a < b\\):\n\n\\[\n\\frac{1}{2}\n\\]'],
  ['<Chart xKey="year" series={[{dataKey: "sold", label: \'Sold\'}]} data={[{year: 2025, sold: 3},]}/>', TABLE],
  [
    '<box>Use `<Cite/>` in a List<String>\n```jsx\n<box>{x}</box>\n```\n</box>',
    'Use `<Cite/>` in a List<String>\n```jsx\n<box>{x}</box>\n```',
  ],
  [marker('genui', '{"math_block_widget_v9":{"content":"A = r^2"}}'), '\\[\nA = r^2\n\\]'],
])('%j is whole', ([text, markdown]) => {
  const { markdown: written, lossy, componentSource } = read(text);
  expect([written, lossy, componentSource]).toEqual([markdown, undefined, undefined]);
});

test.for([
  ['<button onClick={() => go(1 > 0)}>Go</button>', 'Go', 'button'],
  ['<AsyncImage query="a heron"/>', '', 'AsyncImage'],
  ['{@body const rows = [{ a: "}" }]}\n\n{#each rows as row}<text>{row.a}</text>{/each}', 'From the loop', '#each'],
  ['<Cite refs={["turn9search9"]}/>', '', 'citation'],
  [marker('genui', '{"weather_widget":{"location":"Oslo"}}'), '', 'weather_widget'],
])('%j costs only its own place', ([text, standIn, name]) => {
  const { markdown, lossy, sources } = read(
    `So_so! ${CITE}\n\n${text}\n\nEnd`,
    {},
    'So\\_so\\!\n\nFrom the loop\n\nEnd',
  );
  expect(markdown.split(/\n+/)).toEqual([`So_so! ${LINK}`, standIn, 'End'].filter(Boolean));
  expect([lossy, sources]).toEqual([expect.stringContaining(name), [{ url: 'https://a.test/', title: 'Ay' }]]);
});

const FENCE = '1. Run:\n   ```sh\n   ls\n   pwd\n   ```';
const WIDGET = marker('genui', 'x1');
test.for([
  ['code that is in the text', FENCE, { category: 'code_block', data: { content: 'ls\npwd' } }, FENCE, false],
  ['code that is not', 'Run:', { category: 'code_block', data: { content: 'ls' } }, 'Run:\n\n```\nls\n```', true],
  [
    'a chart',
    `A\n\n${WIDGET}`,
    { category: 'visualization', matched_text: WIDGET, data: { content: CHART } },
    `A\n\n${TABLE}`,
    false,
  ],
  ['a draft', 'Here:', { category: 'writing_block', data: { content: 'Dear Al' } }, 'Here:\n\nDear Al', false],
  [
    'a map',
    WIDGET,
    { category: 'map', matched_text: WIDGET, data: { points: [{ name: 'Pier', address: 'Quay 1' }] } },
    '- Pier, Quay 1',
    false,
  ],
  ['a new kind with no content', 'See Oslo', { type: 'follow_up', matched_text: 'Oslo' }, 'See Oslo', false],
  ['a new kind with content', 'Play:', { category: 'quiz', data: { questions: [{}] } }, 'Play:', true],
])('a reference with %s', ([, text, entry, markdown, isLossy]) => {
  const written = read(text, { content_references: [{ type: 'client_defined_widget', ...entry }] });
  expect([written.markdown, !!written.lossy]).toEqual([markdown, isLossy]);
});

test('however text is wrapped, renamed and nested, every word is given in order, and only a widget is a loss', () => {
  const name = fc.oneof(
    fc.constantFrom('box', 'text', 'row', 'badge', 'title', 'list', 'list-item', 'table'),
    fc.stringMatching(/^[zZ][qxk]{2,5}$/),
  );
  const attributes = fc.constantFrom('', ' gap={2}', ' color="a>b"', " style={{ a: '}' }}");
  const { part } = fc.letrec((tie) => ({
    part: fc.oneof(
      { maxDepth: 5 },
      fc.constantFrom('@', '**@** @', `@ ${CITE}`, '`<a>@`', '@ <MemoryCite/>'),
      fc
        .tuple(
          name,
          attributes,
          fc.array(tie('part'), { minLength: 1, maxLength: 3 }),
          fc.constantFrom(' ', '\n', '\n    '),
        )
        .map(([tag, rest, parts, gap]) => `<${tag}${rest}>${gap}${parts.join(gap)}${gap}</${tag}>`),
    ),
  }));
  const property = fc.property(fc.array(part, { minLength: 1, maxLength: 3 }), fc.boolean(), (parts, hasWidget) => {
    let count = 0;
    const source = parts.join('\n\n').replaceAll('@', () => `w${count++}w`);
    const { markdown, lossy } = read(hasWidget ? `${source}\n\n<slider max={3}/>` : source);
    expect([markdown.match(/w\d+w/g), !!lossy]).toEqual([source.match(/w\d+w/g), hasWidget]);
    expect(markdown.replace(/`<a>/g, '')).not.toMatch(/<\/?\w/);
  });
  fc.assert(property, { seed: 23, numRuns: 500 });
});
