import { expect, test } from 'vitest';
import { extractPart } from '../../../broker/client/answers/extract.js';

const block = (language, text, fence = '```') => `${fence}${language}\n${text}\n${fence}\n\n`;

test.for([
  ['code', `Here:\n\n${block('py', '\tgo()')}Done.`, '\tgo()'],
  ['code', block('md', '```\na\n```', '````'), '```\na\n```'],
  ['code', '1. Run:\n\n   ```sh\n   ls\n   ```', 'ls'],
  ['code', block('js', 'a') + block('JS', 'b'), 'a\n\nb'],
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
  ['json', 'As the source [1] says.', 'no valid JSON'],
  ['json', block('json', '{"a": {"b": 1},}'), 'no valid JSON'],
  ['json', block('json', '1') + block('json', '2'), '2 JSON blocks'],
])('%s of %j fails', ([part, markdown, cause]) => {
  expect(() => extractPart(markdown, part)).toThrow(cause);
});
