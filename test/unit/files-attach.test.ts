import { randomBytes } from 'node:crypto';
import { truncateSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { dryRun as dryRunAt } from '../../broker/client/dry-run.js';
import { bundleOf } from '../../broker/client/files/bundle.js';
import { sendUpload } from '../../broker/client/files/uploads.js';
import { buildRequest } from '../../broker/client/request.js';
import { FileStore } from '../../broker/daemon/journal/file-store.js';
import { locateHome } from '../../broker/home.js';
import { MAX_FILE_BYTES, MAX_TYPED_CHARACTERS, MAX_UPLOADS } from '../../shared/limits.js';
import { scratchFolder } from './cli/scratch.js';

const scratchChannel = () => ({ home: locateHome(scratchFolder()) });
const dryRun = (options) => dryRunAt(scratchChannel(), options);
const plan = (files) => dryRun({ prompt: 'Review', files: ['.'], cwd: scratchFolder(files) });
const images = (count) => Object.fromEntries(Array.from({ length: count }, (_, at) => [`${at}.png`, 'image']));

test('text files follow the prompt, with paths and line numbers', async () => {
  const { prompt, uploads } = await plan({ 'b/c.py': 'if x:\n\n\tgo()\n', 'a.md': '```\n', 'd.txt': '' });
  expect(prompt).toBe(
    [
      'Review',
      '### File: a.md\n````\n1 | ```\n````',
      '### File: b/c.py\n```\n1 | if x:\n2 |\n3 | \tgo()\n```',
      '### File: d.txt\n(empty)',
    ].join('\n\n'),
  );
  expect(uploads).toEqual([]);
});

test.for(['\uFEFFé\nb\n', 'é\r\nb\r\n', 'é\rb', 'é\nb'])('%j is bundled like clean text', async (text) => {
  expect((await plan({ 'a.txt': text })).prompt).toBe('Review\n\n### File: a.txt\n```\n1 | é\n2 | b\n```');
});

test('the numbers run on through a long file', () => {
  const lines = Array.from({ length: 30_000 }, (_, at) => `line ${at + 1}`);
  const bundled = bundleOf([{ label: 'long', text: lines.join('\n') }]).split('\n');
  expect(bundled.slice(2, -1)).toEqual(lines.map((line, at) => `${String(at + 1).padStart(5)} | ${line}`));
});

test('what is not UTF-8 text is uploaded as it is, under names that differ', async () => {
  const { prompt, uploads } = await plan({
    'a/logo.png': 'image',
    'b/logo.png': 'image',
    'data.bin': Buffer.from([1, 0, 2]),
    'latin.csv': Buffer.from('café;1', 'latin1'),
    'wide.txt': Buffer.from('\uFEFFtext', 'utf16le'),
  });
  expect(prompt).toBe('Review');
  expect(uploads).toEqual([
    { name: 'a-logo.png', mimeType: 'image/png' },
    { name: 'b-logo.png', mimeType: 'image/png' },
    { name: 'data.bin', mimeType: 'application/octet-stream' },
    { name: 'latin.csv', mimeType: 'text/csv' },
    { name: 'wide.txt', mimeType: 'text/plain' },
  ]);
});

test('a bundle too long to type is uploaded', async () => {
  const text = 'x'.repeat(MAX_TYPED_CHARACTERS);
  const options = { prompt: 'Review', files: ['big.txt'], cwd: scratchFolder({ 'big.txt': text }) };
  const request = await buildRequest(options);
  expect(request.params.prompt).toBe('Review');
  expect(request.files).toEqual([{ path: 'big.txt', bytes: text.length, sentAs: 'bundle' }]);
  expect(String(request.uploads[0].content)).toBe(`### File: big.txt\n\`\`\`\n1 | ${text}\n\`\`\``);
});

test('20 uploads pass, and the bundle counts as one', async () => {
  expect((await plan(images(MAX_UPLOADS))).uploads).toHaveLength(MAX_UPLOADS);
  const tooMany = { code: 'too_many_uploads' };
  await expect(plan(images(MAX_UPLOADS + 1))).rejects.toMatchObject(tooMany);
  const long = 'x'.repeat(MAX_TYPED_CHARACTERS);
  await expect(plan({ ...images(MAX_UPLOADS), 'long.txt': long })).rejects.toMatchObject(tooMany);
});

test('a text of 100 MB goes as it is, and one byte more is refused by name', async () => {
  const options = { prompt: 'Look', files: ['big.log'], cwd: scratchFolder({ 'big.log': 'x'.repeat(10_000) }) };
  truncateSync(join(options.cwd, 'big.log'), MAX_FILE_BYTES);
  expect((await dryRun(options)).files).toEqual([{ path: 'big.log', bytes: MAX_FILE_BYTES, sentAs: 'upload' }]);
  truncateSync(join(options.cwd, 'big.log'), MAX_FILE_BYTES + 1);
  await expect(dryRun(options)).rejects.toMatchObject({
    code: 'file_too_large',
    message: expect.stringContaining('big.log'),
  });
});

test('text files that are over the limit only together are refused', async () => {
  const head = 'x'.repeat(10_000);
  const cwd = scratchFolder({ 'a.log': head, 'b.log': head, 'c.log': head });
  for (const name of ['a.log', 'b.log', 'c.log']) truncateSync(join(cwd, name), MAX_FILE_BYTES * 0.4);
  await expect(dryRun({ prompt: 'Look', files: ['*.log'], cwd })).rejects.toMatchObject({ code: 'file_too_large' });
});

test('a text that its line numbers would make too large goes as it is', async () => {
  const { files } = await plan({ 'short.txt': 'a\n'.repeat(9_000_000), 'note.txt': 'b' });
  expect(files.map(({ sentAs }) => sentAs)).toEqual(['prompt', 'upload']);
});

test('an upload that is cut short goes on where it was, and one that the broker has is not sent again', async () => {
  const store = new FileStore(scratchFolder());
  const upload = { name: 'a.bin', mimeType: 'application/zip', content: randomBytes(1_000_000) };
  let [calls, allowed] = [0, 2];
  const call = async (_, piece) =>
    ++calls > allowed ? Promise.reject(new Error('cut')) : { received: await store.receive(piece) };
  await expect(sendUpload({ call }, upload)).rejects.toThrow('cut');
  [calls, allowed] = [0, 3];
  const sent = await sendUpload({ call }, upload);
  expect(await store.storeUpload(await sendUpload({ call }, upload))).toMatchObject({
    digest: sent.sha256,
    size: 1_000_000,
  });
  await expect(store.receive({ sha256: '0'.repeat(64), size: 1, offset: 0, base64: 'QQ==' })).rejects.toThrow('digest');
});

test.for([
  ['empty', '', {}],
  ['UTF-16', Buffer.from('\uFEFF{"defaults":{"model":"Pro"}}', 'utf16le'), { model: 'Pro' }],
])('a dry run has totals, and the defaults of a config.json that is %s', async ([, config, defaults]) => {
  const channel = { home: locateHome(scratchFolder({ 'config.json': config })) };
  const shown = await dryRunAt(channel, { prompt: 'x'.repeat(40), files: ['.'], cwd: scratchFolder(images(2)) });
  expect(shown).toMatchObject({ ...defaults, totals: { files: 2, bytes: 10, estimatedTokens: 10 } });
});
