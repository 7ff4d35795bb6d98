// The parser of component answers: any text gives Markdown, in time, and text with no tag stays as it is.
import assert from 'node:assert/strict';
import { answerOf } from '../../extension/witness/reply/answer.js';
import { answer } from '../unit/stream/wire.js';

const PIECES = [
  ...[
    '<box>',
    '</box>',
    '<text a={',
    '}',
    '{',
    '/>',
    '>',
    '<math>',
    '</math>',
    '<code>',
    '<list>',
    '<list-item>',
    '</list>',
  ],
  ...[
    '<table><tr>',
    '<Chart data={[{a:1}]}',
    '<Cite refs={["',
    '<Link ',
    '<x a="',
    "'",
    '"',
    '`',
    '\\',
    '=',
    '\n',
    '  ',
    'a',
  ],
  ...['{@body ', '{#each a}', '{/each}', '{#if ', '{:else}', '{a.b}', '{"'],
];

export const readComponents = (text) => answerOf([answer(text, { model_dil_v2: { fallbackMarkdown: 'plain' } })]);

export const components = () => ({
  run({ below, pick, some, text }) {
    const piece = () => some(6, () => (below(8) ? pick(PIECES) : text().slice(0, 20))).join('');
    const source = piece() + piece().repeat(below(20) ? 2 : 5000) + piece();
    const { markdown } = readComponents(source);
    assert.equal(typeof markdown, 'string');
    if (!/[<{:【\ue200-\ue206]/.test(source)) assert.equal(markdown, source);
  },
});
