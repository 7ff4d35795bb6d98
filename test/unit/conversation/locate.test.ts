import { expect, test } from 'vitest';
import { locate } from '../../../extension/content/conversation/locate.js';
import { createScene, shown } from './scene.js';

const marker = 'tt0123456789abcd';
const text = `${marker}\n1. Check [the list](https://a.test) twice`;
const find = (...prompts) => {
  const { witnesses } = createScene({ shown: prompts.map((text, index) => shown(`u${index}`, 'done', { text })) });
  return locate(witnesses, { attemptId: 'a', marker, text })?.exchange.id;
};

test.for([
  ['before', `Hello! ${text}`],
  ['inside', text.replace('Check', 'Ch, please, eck')],
  ['after', `${text}and be brief`],
  ['around its rendering', `Hi ${marker}\nCheck the list twice. Thanks`],
])("a person's words %s leave the message ours", ([, prompt]) => {
  expect(find('Earlier', prompt)).toBe('u1');
});

test.for([
  ['only the marker', `What is ${marker}?`],
  ['only the text', text.replace(marker, '')],
  ["another turn's quotation", `ttzzzzzzzzzzzzzz\nReview this: ${text}`],
])('a message with %s is not ours', ([, prompt]) => {
  expect(find(prompt)).toBeUndefined();
});

test('the message as it was written comes before one that quotes it', () => {
  expect(find(`Look: ${text}`, text)).toBe('u1');
});
