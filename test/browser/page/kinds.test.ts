import fc from 'fast-check';
import { expect, test } from 'vitest';
import { answerUnit, classicExchange, componentUnit, progress, ROW, shellTurn } from './fixtures.js';
import { useRig } from './rig.js';

const rig = useRig();
const lastOf = async (html) => (await rig.show(html)).last();
const shell = (html) => shellTurn(answerUnit(html) + ROW);
const components = (html) => shellTurn(componentUnit(html) + ROW);
const classic = (html) => classicExchange({ html });
const part = (name, html = '', attributes = '', tag = 'span') =>
  `<${tag} data-d-component="${name}" ${attributes}>${html}</${tag}>`;
const sentence = (html) => part('text', html, '', 'p');
const task = (isDone, label) =>
  part(
    'list-item',
    `<div><div>${part('checkbox', '', `role="checkbox" aria-checked="${isDone}"`, 'button')}<label>${label}</label></div></div>`,
    '',
    'li',
  );
const cite = (url, label) =>
  `<a data-testid="chatgpt-citation" href="${url}"><img src="data:,"><span>${label}</span></a>`;
const SIGNED = '/backend-api/estuary/content?id=file_07&ts=1&sig=SECRET';
const DRAWING = '<svg width="300" height="120"><text y="20">Start</text></svg>';

test.for([
  [
    'component styles',
    components(
      sentence(
        `Do ${part('text', 'not', 'data-d-inline data-d-font-style="italic"')} pay ${part('text', '5', 'data-d-inline data-d-default-strong')}.`,
      ) +
        part('divider', '', '', 'div') +
        sentence(
          part(
            'box',
            part('popover-trigger', `<a href="https://a.test/">terms${part('icon', '', '', 'svg')}</a>`),
            'data-d-inline',
          ),
        ),
    ),
    { markdown: 'Do *not* pay **5**.\n\n---\n\n[terms](https://a.test/)' },
  ],
  [
    'a task list',
    components(part('list', task(true, 'Sow') + task(false, 'Reap'), '', 'ul')),
    { markdown: '- [x] Sow\n- [ ] Reap' },
  ],
  [
    'raised and lowered text',
    shell('<p>10<sup>3</sup> H<sub>2</sub></p>'),
    { markdown: '10<sup>3</sup> H<sub>2</sub>' },
  ],
  [
    'citations, each source once',
    shell(
      `<p>A ${cite('https://a.test/?utm_source=chatgpt.com', 'Ay')} B ${cite('https://a.test/', 'Ay')} <a href="https://b.test/">b</a></p>`,
    ),
    {
      markdown: 'A [Ay](https://a.test/?utm_source=chatgpt.com) B [Ay](https://a.test/) [b](https://b.test/)',
      sources: [{ url: 'https://a.test/?utm_source=chatgpt.com', title: 'Ay' }],
    },
  ],
  [
    'a writing block',
    shell(
      '<div data-markdown-copy="rich-block" data-markdown-copy-text=\':::writing{id="1" subject="Rent"}\nDear *you*\n:::\'><button>Edit</button>Dear you</div>',
    ),
    { markdown: 'Subject: Rent\n\nDear *you*' },
  ],
  [
    'a diagram that is switched to its source',
    shell('<div><pre><code class="language-mermaid">graph TD; A</code></pre></div>'),
    { markdown: '```mermaid\ngraph TD; A\n```' },
  ],
  [
    'an image and a file, without their signatures',
    classicExchange({
      html: `<p><a download="a.zip" href="${SIGNED.replace('07', '08')}">Get it</a></p>`,
      inTurn: `<div><img alt="Cat" src="${SIGNED}"><img alt="" aria-hidden="true" src="${SIGNED}2"></div>`,
    }),
    {
      markdown: '[Get it](sediment://file_08)',
      artifacts: [
        { kind: 'image', ref: 'sediment://file_07', name: 'Cat' },
        { kind: 'file', ref: 'sediment://file_08', name: 'a.zip' },
      ],
    },
  ],
  [
    'a cited file of the person’s',
    shell('<p>See <chatgpt-library-file-citation>notes.pdf</chatgpt-library-file-citation></p>'),
    { markdown: 'See notes.pdf' },
  ],
  [
    "an agent's reply with no message around it",
    shellTurn(
      `<div>${progress('primary', 'First')}${progress('tertiary', 'Read it')}${progress('primary', 'Found it.')}</div>${ROW}`,
    ),
    { markdown: 'Found it.' },
  ],
  [
    'a card of text and numbers',
    components(
      part(
        'grid',
        part(
          'grid-item',
          part('box', part('text', 'Lamp') + part('badge', '30 €'), 'data-d-has-border', 'div'),
          'style="display:contents"',
          'div',
        ),
        '',
        'div',
      ),
    ),
    { markdown: 'Lamp 30 €' },
  ],
  [
    'a formula component',
    components(
      part('math', '<span class="katex"><annotation>x^2</annotation><span aria-hidden="true">x2</span></span>'),
    ),
    { markdown: '\\(x^2\\)' },
  ],
  [
    "the page's own furniture",
    classicExchange({
      html: '<div><table><tr><td>a</td></tr></table><div><button>Copy table</button></div></div><canvas hidden></canvas>',
      inTurn: '<div><button aria-expanded="true">Thought for 4s</button><div>Weighing it up</div></div>',
      row: '<div role="group"><span>2/2</span><button data-testid="copy-turn-action-button"></button><button>Sources</button></div><div>Is this helpful?</div>',
    }),
    { markdown: '| a |\n| --- |' },
  ],
])('%s: the answer is whole', async ([, html, expected]) => {
  const { status, answer } = await lastOf(html);
  const { source: _source, messageId: _id, ...rest } = answer;
  expect([status, rest]).toEqual(['done', expected]);
});

const file = (ref, name) => ({ artifacts: [{ kind: 'file', ref, ...(name && { name }) }] });

test.for([
  ['a diagram', shell(`<p>So:</p><div>${DRAWING}</div><p>End</p>`), /drawing/, { markdown: 'So:\n\nEnd' }],
  [
    'a component citation',
    components(
      sentence(
        `Yes. ${part('popover-trigger', part('badge', `${part('favicon', '<img src="data:,">')}${part('text', 'Almanac +2')}`))}`,
      ),
    ),
    /^a citation has no address/,
    { markdown: 'Yes. Almanac +2' },
  ],
  [
    'a citation with more sources',
    classic('<p><span data-testid="webpage-citation-pill"><a href="https://a.test/">Ay +1</a></span></p>'),
    /^a citation shows only/,
    { sources: [{ url: 'https://a.test/', title: 'Ay' }] },
  ],
  [
    "Classic's file button",
    classic('<p><button class="behavior-btn">Take it home</button></p>'),
    /no address/,
    { markdown: 'Take it home', ...file('Take it home') },
  ],
  [
    "Shell's file reference",
    shell('<p><span data-file-reference="true" role="button" data-markdown-copy-text="a b.csv">the data</span></p>'),
    /no address/,
    { markdown: 'the data', ...file('a b.csv', 'a b.csv') },
  ],
  [
    "Shell's file card",
    shellTurn(
      `${answerUnit('Here', '<div class="group/resource-row"><button></button><span title="a.pdf">a.pdf</span>PDF</div>')}${ROW}`,
    ),
    /^a link has no address in the page$/,
    file('a.pdf', 'a.pdf'),
  ],
  [
    'nothing but an unknown block',
    shellTurn(`<weather-card>12°</weather-card>${ROW}`),
    /weather-card/,
    { markdown: '' },
  ],
])('%s: the answer says what it lacks', async ([, html, lossy, expected]) => {
  expect(await lastOf(html)).toMatchObject({
    status: 'done',
    answer: { lossy: expect.stringMatching(lossy), ...expected },
  });
});

test.for([
  ['while it runs', shellTurn(progress('primary', 'Looking') + ROW, 'in_progress')],
  ['without an action row', shellTurn(progress('primary', 'Looking'))],
  ['before further steps', shellTurn(progress('primary', 'Looking') + progress('tertiary', 'Reading') + ROW)],
  [
    'before an error',
    shellTurn(`${progress('primary', 'Looking')}<aside role="alert">?<button>?</button></aside>${ROW}`),
  ],
])("an agent's prose is no answer %s", async ([, html]) => {
  const { status, answer } = await lastOf(html);
  expect([status === 'done', answer]).toEqual([false, undefined]);
});

/** Every `@` is a place where a block could stand. */
const KNOWN_BLOCKS = [
  '<p>Plain <strong>bold@</strong> text@</p>',
  '<h2>Title@</h2>',
  '<ul><li><p>one</p>@</li><li>two<ol><li>three@</li></ol></li></ul>',
  '<blockquote>@<p>quoted</p></blockquote>',
  '<div><table><tr><td>cell@</td></tr></table>@<button aria-label="Copy"></button></div>',
  `<p>Cited ${cite('https://a.test/', 'Ay')}@</p>`,
  '<pre><code>code</code></pre>@',
];
const PAGES = [
  (body) =>
    shellTurn(`@<div><div class="group/activity-header">Worked</div></div>@${answerUnit(`@${body}@`, '@')}@${ROW}`),
  (body) => shellTurn(`@${componentUnit(`@${body}@`)}@${ROW}`),
  (body) => classicExchange({ html: `@${body}@`, inMessage: '@', inTurn: '<div>@</div>@' }),
];
/** Each gives the word by which its loss must be named, and its markup. */
const LOSSES = [
  (name) => [name, `<span data-client-defined-widget="${name}"></span>`],
  (name) => [name, `<span data-d-component="${name}"><input type="range"></span>`],
  ...['canvas', 'video', 'textarea', 'meter'].map((tag) => () => [tag, `<${tag}></${tag}>`]),
  () => ['svg', DRAWING],
  () => ['frame', '<iframe></iframe>'],
];
const WRAPPERS = [
  (name, html) => `<${name}-view>${html}</${name}-view>`,
  (name, html) => `<span data-d-component="${name}">${html}</span>`,
  (name, html) => `<span data-client-defined-widget="${name}">${html}</span>`,
  (name, html) => `<span data-testid="${name}" data-markdown-copy="${name}">${html}</span>`,
];
const NAME = fc.stringMatching(/^z[a-z]{3,8}$/);
const BLOCKS = fc.array(fc.constantFrom(...KNOWN_BLOCKS), { minLength: 1, maxLength: 4 });
const PLACE = fc.noBias(fc.nat(999));
const sample = (...parts) => fc.sample(fc.tuple(...parts), { seed: 12, numRuns: 300 });

/** Puts `html` in the place of one `@`. */
function placed(page, place, html) {
  const pieces = page.split('@');
  return pieces.toSpliced(1 + (place % (pieces.length - 1)), 0, html).join('');
}

async function answersTo(pages) {
  return (await rig.show('')).run(
    (pages) =>
      pages.map((html) => {
        document.body = new DOMParser().parseFromString(html, 'text/html').body;
        const last = page.lastExchange();
        return { html, ...(last.status() === 'done' ? last.answer() : { lossy: 'not done' }) };
      }),
    pages,
  );
}

test('what has no form as text is named, wherever in a reply it stands', async () => {
  const cases = sample(fc.constantFrom(...PAGES), BLOCKS, fc.constantFrom(...LOSSES), NAME, PLACE).map(
    ([layout, blocks, loss, name, place]) => [loss(name)[0], placed(layout(blocks.join('')), place, loss(name)[1])],
  );
  const answers = await answersTo(cases.map(([, html]) => html));
  expect(answers.filter(({ lossy }, at) => !lossy?.includes(cases[at][0])).slice(0, 2)).toEqual([]);
});

test('text in a message is whole, however it is wrapped, renamed and nested', async () => {
  const layouts = [
    (body) => shell(body),
    (body) => classic(body),
    (body) => shellTurn(answerUnit('<p>First</p>', body) + ROW),
    (body) => classic(body).replaceAll('"markdown ', '"renamed '),
    (body) => shell(body).replace('data-markdown-text-style', 'data-renamed'),
  ];
  const wrappers = fc.array(fc.tuple(fc.constantFrom(...WRAPPERS), NAME), { minLength: 1, maxLength: 3 });
  const pages = sample(fc.constantFrom(...layouts), BLOCKS, wrappers, PLACE).map(([layout, blocks, around, place]) => {
    const wrap = (inner) => around.reduce((html, [wrapper, name]) => wrapper(name, html), inner);
    let count = 0;
    const body = placed(
      blocks.join('').replace(/\b(one|Plain|Title|quoted|cell|code)(?=[ @<])/g, () => `w${count++}w`),
      place,
      wrap('w99w'),
    );
    return layout(wrap(body));
  });
  const isWrong = ({ html, markdown, lossy }) =>
    lossy || String(markdown.match(/w\d+w/g)) !== String(html.match(/w\d+w/g));
  expect((await answersTo(pages)).filter(isWrong).slice(0, 2)).toEqual([]);
});

test('a visible word anywhere in a reply is in the Markdown, or the answer is lossy', async () => {
  const hiders = [
    '<span aria-hidden="true">w1w</span>',
    '<span data-d-marker="x"><b hidden></b></span>w1w',
    '<x-y>w1w</x-y>',
  ];
  const pages = sample(fc.constantFrom(...PAGES), BLOCKS, fc.constantFrom(...hiders), PLACE).map(
    ([layout, blocks, html, place]) => placed(layout(blocks.join('')), place, html),
  );
  const silent = (await answersTo(pages)).filter(({ markdown, lossy }) => !lossy && !markdown.includes('w1w'));
  expect(silent.slice(0, 2)).toEqual([]);
});

test.for([
  ['Thinking failed', 'failed'],
  ['思考に失敗しました', 'failed'],
  ['Stopped thinking', 'stopped'],
])('a cancelled turn that says %j has %s', async ([words, status]) => {
  expect((await lastOf(shellTurn(`<div class="group/activity-header">${words}</div>`, 'cancelled'))).status).toBe(
    status,
  );
});
