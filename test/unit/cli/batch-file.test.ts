import { join } from 'node:path';
import { expect, test } from 'vitest';
import { checkRows, refuseRows } from '../../../broker/client/batch/plan.js';
import { scratchFolder } from './scratch.js';

async function requestsIn(content, options = {}) {
  const file = join(scratchFolder({ rows: content, 'p.md': 'From a file' }), 'rows');
  const { rows } = await checkRows({ file, out: 'unused', resendRefused: undefined, ...options });
  const refused = rows.filter(({ refusal }) => refusal).map(({ place, refusal }) => ({ place, error: refusal }));
  refuseRows(refused);
  return rows.map(({ id, request }) => ({ id, ...request.params }));
}

const PLAIN = 'id,prompt,priority\na,"Café, ""x""\ny",2\nb,Two,\n';

test.for([
  ['commas', PLAIN],
  [
    'semicolons and a title',
    '\uFEFFPrompt;;\r\n\r\n ID ;PROMPT;Priority\r\na;"Café, ""x""\r\ny";2,0\r\n;;\r\nb;Two\r\n',
  ],
  ['tabs in UTF-16', Buffer.from('\uFEFFid\tprompt\tpriority\na\t"Café, ""x""\ny"\t2\nb\tTwo\t', 'utf16le')],
  ['a named encoding', Buffer.from(PLAIN, 'latin1'), { encoding: 'windows-1252' }],
  ['JSON lines', '{"id":"a","Prompt":"Café, \\"x\\"\\ny","priority":2}\r\n\r\n{"id":"b","prompt":"Two","model":null}'],
])('a file with %s', async ([, content, options]) => {
  expect(await requestsIn(content, options)).toEqual([
    { id: 'a', prompt: 'Café, "x"\ny', priority: 2 },
    { id: 'b', prompt: 'Two' },
  ]);
});

test('one column keeps its commas', async () => {
  expect(await requestsIn('prompt\nOne, two; three')).toEqual([{ prompt: 'One, two; three' }]);
});

test("a template's columns are data, and its other braces are text", async () => {
  const template = 'Sum up {Title} as {"a": {"b": 1}} for {{name}}';
  expect(await requestsIn('title,model\n$& {model},Pro', { template, optionColumns: ['Model'] })).toEqual([
    { prompt: 'Sum up $& {model} as {"a": {"b": 1}} for {name}', model: 'Pro' },
  ]);
});

test("a row's own options come before the batch's", async () => {
  const requests = await requestsIn('prompt file,Model,send-by,no_marker\np.md,Pro,1m,TRUE', {
    model: 'Fast',
    effort: 'High',
  });
  expect(requests).toEqual([{ prompt: 'From a file', model: 'Pro', effort: 'High', sendByMs: 60_000, marker: false }]);
});

test.for([
  ['id,prompt\na,x\n\nA,y', /^Row 4: .*same id.* as row 2/],
  ['id,prompt\na,\n,y', /^Row 2: The prompt is empty.\nRow 3: It has no id/],
  ['id,prompt\na,one, two', /^Row 2: It has more cells/],
  ['id,prompt\na,x\nb,"open\nc,y', /^Row 3: A quotation mark/],
  ['prompt,tool\nx,hammer', /^Row 2: tool must be one of/],
  ['prompt,file\nx,absent.txt', /^Row 2: absent.txt does not exist/],
  ['prompt,Prompt\nx,y', /^Row 1: There are two columns/],
  ['{"prompt":"x"}\n{"prompt":', /^Line 2: It is not JSON/],
  ['{"id":1,"question":"x"}', /^Line 1: It has no prompt, only id, question\..*--template/],
  ['{"custom_id":"a","body":{"messages":[{"role":"user","content":[{"type":"image_url"}]}]}}', /image_url part/],
  ['id,question\na,x', /column named prompt/],
  ['id,prompt\n', /no rows/],
  [Buffer.from(PLAIN, 'latin1'), /cannot be read as UTF-8/],
  [`prompt\n${'x\n'.repeat(10_001)}`, /the limit is 10,000/],
])('a wrong file is refused: %#', async ([content, message]) => {
  await expect(requestsIn(content)).rejects.toMatchObject({
    code: 'batch_invalid',
    message: expect.stringMatching(message),
  });
});

test("beside a template, a column with an option's name must be declared", async () => {
  const [sheet, template] = ['make,model\nToyota,Corolla', 'Describe {make}'];
  await expect(requestsIn(sheet, { template })).rejects.toMatchObject({
    fix: expect.stringContaining('--data-columns model'),
  });
  expect(await requestsIn(sheet, { template, dataColumns: ['model'] })).toEqual([{ prompt: 'Describe Toyota' }]);
});

test("OpenAI's Batch format is taken, and what is not used is named", async () => {
  const messages = [
    { role: 'system', content: 'Be brief.' },
    { role: 'user', content: [{ type: 'text', text: 'A river?' }] },
  ];
  const { rows, ignoredColumns } = await checkRows({
    rows: [{ custom_id: 'r', method: 'POST', body: { model: 'gpt-5', messages } }],
  });
  expect([rows[0].id, rows[0].options.prompt, ignoredColumns]).toEqual(['r', 'Be brief.\n\nA river?', ['body.model']]);
});
