import { expect, test } from 'vitest';
import { plainText } from '../../../broker/daemon/api/port/plain-text.js';

test.for([
  ['# Title\n\n**Bold**, *soft*, ~~gone~~ and `a_b`', 'Title\n\nBold, soft, gone and a_b'],
  ['Done.\nSTATUS\\_OK a_b_c 2 * 3 ~5~\n', 'Done.\nSTATUS_OK a_b_c 2 * 3 ~5~'],
  ['<<<END_V1:a_b>>>\n\n<<<END>>>', '<<<END_V1:a_b>>>\n\n<<<END>>>'],
  ['```js\nconst a = `**b** &amp;`;\n```', 'const a = `**b** &amp;`;'],
  ['- [x] one\n  - two\n\n---\n\n> [three](https://example.org) &amp; &#65;', 'one\ntwo\n\nthree & A'],
  ['| a | b |\n|---|---|\n| *1* | 2 |', 'a\tb\n1\t2'],
])('%j reads as %j', ([markdown, text]) => expect(plainText(markdown)).toBe(text));

test('a huge paragraph of stray marks does not hide the last line', () => {
  expect(
    plainText(`${'*a '.repeat(200_000)}\n\n**DONE**`)
      .split('\n')
      .at(-1),
  ).toBe('DONE');
});
