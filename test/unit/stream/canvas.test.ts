import { expect, test } from 'vitest';
import { witnessedPage } from './fake-page.js';
import { answer, call, load, message, prompt, replyOf, request, tool } from './wire.js';

const create = (id, content, type = 'document') => [
  call(`${id}-call`, 'canmore.create_textdoc', { name: id, type, content }),
  tool(`${id}-made`, { canvas: { textdoc_id: id, version: 1 } }),
];
const edit = (updates, canvas = {}) => [
  call('E', 'canmore.update_textdoc', { updates }),
  tool('R', { canvas: { textdoc_id: 'D', from_version: 1, version: 2, ...canvas } }),
];
const inSecondTurn = (one) => ({ ...one, metadata: { ...one.metadata, turn_exchange_id: 'T-V' } });

test('documents stand in their place, and the partial text only grows', async () => {
  const site = witnessedPage();
  const partials = [];
  site.view.onChange(() => partials.push(site.last().partial));
  const older = message('O', 'assistant', '{"type":"document","content":"# Plan"}', {
    recipient: 'canmore.create_textdoc',
  });
  const events = replyOf(older, tool('T', { canvas: { textdoc_id: 'D' } }), answer('Done.')).split(/(?<=\n\n)/);
  expect((await site.play(request(), ...events)).answer).toEqual({
    markdown: '# Plan\n\nDone.',
    messageId: 'A',
    source: 'stream',
  });
  expect([...new Set(partials)]).toEqual(['', '# Plan', '# Plan\n\nDone.']);
});

test('several documents are named, code is fenced, and no words need follow', async () => {
  const closing = answer('', { is_visually_hidden_from_conversation: true });
  const reply = replyOf(...create('D', 'Text'), ...create('F', 'x = 1', 'code/python'), closing);
  expect((await witnessedPage().play(request(), reply)).answer.markdown).toBe(
    '**D**\n\nText\n\n**F**\n\n```python\nx = 1\n```',
  );
});

test.for([
  ['a rewrite', [{ pattern: '.*', replacement: 'a\\n$&', multiple: true }], {}, 'a\\n$&'],
  ['a rewrite of a hand edit', [{ pattern: '.*', replacement: 'New' }], { from_version: 5 }, 'New'],
  ['one match', [{ pattern: 'o', replacement: '0' }], {}, '0ne\ntwo'],
  ['every match', [{ pattern: 'o', replacement: '0', multiple: true }], {}, '0ne\ntw0'],
  ['groups', [{ pattern: '(?P<a>one).(two)\\Z', replacement: '\\2 \\g<a>' }], {}, 'two one'],
  ['a failed call', [{ pattern: '.*', replacement: 'No' }], { is_failure: true }, ''],
  ['a change to a hand edit', [{ pattern: 'one', replacement: '1' }], { from_version: 5 }, undefined],
  ['no match', [{ pattern: 'three', replacement: '3' }], {}, undefined],
  ['a pattern that may not end', [{ pattern: '(.*)*x', replacement: '' }], {}, undefined],
  ['a pattern of another dialect', [{ pattern: '(?#c)one', replacement: '' }], {}, undefined],
])('an edit in a later turn: %s', async ([, updates, canvas, expected]) => {
  const site = witnessedPage();
  const second = [prompt('V'), ...edit(updates, canvas), answer('Ok', {}, { id: 'B' })].map(inSecondTurn);
  await site.get('conversations/C', load([prompt(), ...create('D', 'one\ntwo'), answer('Made'), ...second]));
  const { markdown, lossy } = site.exchanges()[1].answer;
  expect([markdown, !!lossy]).toEqual([expected ? `${expected}\n\nOk` : 'Ok', expected === undefined]);
});
