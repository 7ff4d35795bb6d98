import { expect, test } from 'vitest';
import { extractPart } from '../../../broker/client/answers/extract.js';
import { randomFor } from '../../chaos/random.js';

const block = (language, text, fence = '```') => `${fence}${language}\n${text}\n${fence}\n\n`;

test.for([
  ['code', `Here:\n\n${block('py', '\tgo()')}Done.`, '\tgo()'],
  ['code', block('md', '```\na\n```', '````'), '```\na\n```'],
  ['code', '1. Run:\n\n   ```sh\n   ls\n   ```', 'ls'],
  ['code:all', block('js', 'a') + block('JS', 'b'), 'a\n\nb'],
  ['code:last', block('js', 'a') + block('JS', 'b'), 'b'],
  ['code:js:last', block('js', 'a') + block('js', 'b') + block('sh', 'c'), 'b'],
  ['code:js:all', block('js', 'a') + block('sh', 'b') + block('js', 'c'), 'a\n\nc'],
  ['code', block('markdown', '# Use\n\n```sh\nls\n```\n\nDone.'), '# Use\n\n```sh\nls\n```\n\nDone.'],
  [
    'code:python',
    block('python', 'def f():\n  """\n  ```\n  f()\n  ```\n  """'),
    'def f():\n  """\n  ```\n  f()\n  ```\n  """',
  ],
  ['code:py', `${block('py', 'a')}Output:\n\n${block('', '1')}`, 'a'],
  ['code', '> - ```sh\r\n>   ls\r\n>\r\n>   pwd\r\n>   ```\r\n', 'ls\n\npwd'],
  ['code:sh', block('py', 'a') + block('sh', 'b'), 'b'],
  ['json', ' {"id": 12345678901234567890} ', '{"id": 12345678901234567890}'],
  ['json', block('sh', 'curl') + block('json', '[1]'), '[1]'],
  ['json', 'It is {"a": {"b": 1}}, as asked.', '{"a": {"b": 1}}'],
])('%s of %j', ([part, markdown, expected]) => {
  expect(extractPart(markdown, part)).toBe(`${expected}\n`);
});

test.for([
  ['code', 'Only `prose`.', 'no code block'],
  ['code', block('py', 'a') + block('sh', 'b'), 'py, sh'],
  ['code', `Your code:\n${block('js', 'a')}Fixed:\n${block('js', 'b')}`, '2 code blocks'],
  ['code:js', block('js', 'a') + block('js', 'b'), '2 code blocks'],
  ['code:go', block('js', 'a'), 'only in js'],
  ['code', '```js\nlet cut =', 'where its code block ends'],
  ['code:markdown', block('markdown', 'Run:\n```\n\nls\n```\nDone.'), 'where its code block ends'],
  ['code:py', block('py', 'HELP = """\n```\n\nf()\n```\n"""'), 'where its code block ends'],
  ['code:last', block('sh', 'cat <<END\n```\nls\n```\nEND'), 'where its code block ends'],
  ['json', 'As the source [1] says.', 'no valid JSON'],
  ['json', block('json', '{"a": {"b": 1},}'), 'no valid JSON'],
  ['json', block('json', '1') + block('json', '2'), '2 JSON blocks'],
])('%s of %j fails', ([part, markdown, cause]) => {
  expect(() => extractPart(markdown, part)).toThrow(cause);
});

test('among several blocks it names the ways to choose', () => {
  const fix = expect.stringMatching(/code:last or code:all/);
  expect(() => extractPart(block('js', 'a') + block('js', 'b'), 'code')).toThrow(expect.objectContaining({ fix }));
});

function randomAnswer({ pick, below }) {
  const some = (most, make) => Array.from({ length: 1 + below(most) }, make);
  const words = () => `x = ${below(1e9)}`;
  const inner = (indent = pick(['', '', '  ', '    ']), fence = pick(['```', '```', '````', '~~~'])) =>
    [fence + pick(['', 'sh']), words(), fence].map((line) => indent + line);
  const blocks = some(3, () => ({
    language: pick(['', 'py', 'markdown']),
    fence: pick(['```', '```', '````', '~~~']),
    margin: pick(['', '', '   ', '> ']),
    lines: [words(), ...some(4, () => pick([words, words, () => '', inner])()).flat()],
  }));
  const parts = blocks.flatMap(({ language, fence, margin, lines }) => [
    pick(['Here:', '1. Use `this`:']),
    [fence + language, ...lines, fence].map((line) => margin + line).join('\n'),
  ]);
  return { blocks, markdown: parts.join('\n\n').replaceAll('\n', pick(['\n', '\r\n'])) };
}

test('random answers give whole blocks or fail, and fail only for a bare fence like the outer one', () => {
  const random = randomFor(1, 'answers');
  let given = 0;
  for (let round = 0; round < 2000; round++) {
    const { blocks, markdown } = randomAnswer(random);
    const python = blocks.filter(({ language }) => language === 'py');
    const mayBeUnclear = blocks.some(
      ({ language, fence, lines }, index) =>
        lines.some((line, at) => line === fence && /^x/.test(lines[at + 1])) ||
        (language === 'markdown' && blocks[index + 1]?.language === ''),
    );
    const wanted = { code: blocks.length === 1 ? blocks : [], 'code:last': blocks.slice(-1), 'code:all': blocks };
    for (const [part, chosen] of Object.entries({ ...wanted, 'code:py:all': python })) {
      let outcome: string;
      try {
        outcome = extractPart(markdown, part);
      } catch (error) {
        expect([error.code, mayBeUnclear || chosen.length === 0], markdown).toEqual(['extract_failed', true]);
        continue;
      }
      expect(outcome, markdown).toBe(`${chosen.map(({ lines }) => lines.join('\n')).join('\n\n')}\n`);
      given++;
    }
  }
  expect(given).toBeGreaterThan(4000);
});

test.for(['x_1 = a *b + _c 1\n', '> - ', ' ', '`a', '```sh\na\n```\n\n'])('2 MB of %j take little time', (unit) => {
  const markdown = `${unit.repeat(2e6 / unit.length)}\n\n${block('js', 'go()')}`;
  const before = process.cpuUsage();
  expect(extractPart(markdown, 'code:js')).toBe('go()\n');
  expect(process.cpuUsage(before).user / 1e6).toBeLessThan(3);
});
